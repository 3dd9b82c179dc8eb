"""Pass 3: what the text will do once an agent loads it."""

import re
from collections.abc import Iterator

from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Finding
from skillbank.core.text import one_line, shorten, squash
from skillbank.validator.catalogue import finding
from skillbank.validator.passes.markup import pieces
from skillbank.validator.passes.parse import Document
from skillbank.validator.skill import Skill

ADVISED_LINES = 500

_PLACEHOLDER = re.compile(r"\W*(?:(?:TODO|TBD|FIXME)(?:\W*$|:| -)|(?i:lorem ipsum|replace with (?:a )?description))")
_LOAD_TIME_COMMAND = re.compile(r"(?<!\S)!`([^`]+)`")
_ARGUMENT = re.compile(r"(?<!\\)\$\d+(?!\w)")
_PRICE_OR_FIELD = re.compile(r"\$\d(?:\d|[.,]\d)|(?:(?<=print )|(?<=print\())\$\d")
_LINE = re.compile(r".+\n?|\n")
_CONFLICT = re.compile(r"^<{7} \S.*", re.M)


def check_content(skill: Skill, document: Document) -> Iterator[Finding]:
    description, source = document.text_of("description"), document.source
    if description.strip() and (_PLACEHOLDER.match(description) or squash(description) == squash(skill.folder.name)):
        message = f'The description "{shorten(one_line(description), 60)}" does not say when to use the skill.'
        yield finding("placeholder-description", message, document.position_of("description"))
    if document.body and not source.text[document.body :].strip():
        yield finding("empty-body", "The skill has no instructions.", source.position(document.body - 1))
    if (lines := source.text.rstrip().count("\n") + 1) > ADVISED_LINES:
        yield finding("long-body", f"SKILL.md has {lines:,} lines, and the specification advises {ADVISED_LINES}.")
    yield from _broken_blocks(skill, document)
    yield from _accidental_commands(skill, document)
    yield from _substitutions(document)


def _broken_blocks(skill: Skill, document: Document) -> Iterator[Finding]:
    fenced: set[int] = set()
    for token in skill.blocks(SKILL_FILE):
        if token.type == "fence" and token.map:
            lines = range(token.map[0] + 1, token.map[1] + 1)
            fenced.update(lines)
            # Inside a list, a fence ends with its item. Elsewhere it has a line before its content and one after.
            if not token.level and len(lines) < len(_LINE.findall(token.content)) + 2:
                yield finding("unclosed-fence", "This code fence is never closed.", (lines[0], 1))
    for conflict in _CONFLICT.finditer(document.source.text, document.body):
        if (at := document.source.position(conflict.start()))[0] not in fenced:
            yield finding("merge-conflict", "A merge conflict starts here.", at)


def _accidental_commands(skill: Skill, document: Document) -> Iterator[Finding]:
    """Finds !` inside code, where it is probably a mistake. A deliberate !`command` is left to pass 5."""
    source = document.source
    if not _LOAD_TIME_COMMAND.search(source.text, document.body):
        return
    for piece in pieces(skill, SKILL_FILE, source):
        end = piece.offset + len(piece.text)
        if piece.kind == "code" and (command := _LOAD_TIME_COMMAND.match(source.text, end - 1)):
            message = f'Claude Code would run "{shorten(one_line(command[1]), 60)}" as it loads the skill.'
            yield finding("accidental-command", message, source.position(command.start()))
        elif piece.kind != "link":
            for command in _LOAD_TIME_COMMAND.finditer(source.text, piece.offset, end):
                message = f'Claude Code runs "{shorten(one_line(command[1]), 60)}" as it loads the skill, even in code.'
                yield finding("command-in-example", message, source.position(command.start()))


def _substitutions(document: Document) -> Iterator[Finding]:
    text = document.source.text
    takes_arguments = document.get("argument-hint") or document.get("arguments") or "$ARGUMENTS" in text
    found = list((_PRICE_OR_FIELD if takes_arguments else _ARGUMENT).finditer(text, document.body))
    if found := [match for match in found if text[match.start() - 1] != "\\"]:
        first, others = found[0], f", and {len(found) - 1:,} more like it," * (len(found) > 1)
        word = shorten(first[0], 12)
        message = f"Claude Code replaces {word}{others} when the skill is given arguments; \\{word} stays as it is."
        yield finding("argument-substitution", message, document.source.position(first.start()))
