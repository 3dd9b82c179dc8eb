"""Pass 1: SKILL.md to frontmatter with positions, and a Markdown body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Edit, Finding
from skillbank.core.frontmatter import Frontmatter, find_frontmatter
from skillbank.validator.catalogue import Position, finding
from skillbank.validator.passes.fields import Fields, quoted, read_fields
from skillbank.validator.skill import Skill, markdown_parser
from skillbank.validator.source import Source

_FREE_TEXT = ("description", "when_to_use", "compatibility", "argument-hint")
_SPACE = re.compile(r"[ \t]+")
_COMMENT = re.compile(r"[ \t]+(#.*\S)")


@dataclass
class Document:
    """SKILL.md, read. `fields` is None where the frontmatter is beyond repair."""

    source: Source
    body: int = 0
    fields: Fields | None = None
    findings: list[Finding] = field(default_factory=list)

    def get(self, key: str) -> Any:
        return self.fields.values.get(key) if self.fields else None

    def text_of(self, key: str) -> str:
        return value if isinstance(value := self.get(key), str) else ""

    def position_of(self, key: str) -> Position:
        span = self.fields and self.fields.spans.get((key,))
        return self.source.position(span.start) if span else (1, 1)


def parse(skill: Skill) -> Document:
    document = read_document(skill)
    document.findings += _deep_nesting(skill)
    return document


def read_document(skill: Skill) -> Document:
    """The frontmatter alone, which is quick."""
    text = skill.text(SKILL_FILE) or ""
    document = Document(Source(text))
    if skill.files[SKILL_FILE].data.startswith(b"\xef\xbb\xbf"):
        message = "The file starts with a byte-order mark (BOM), so several agents do not see its frontmatter."
        # An edited file is written without the mark, so the edit itself is empty.
        document.findings.append(finding("byte-order-mark", message, fix=Edit(0, 0, "")))
    if not (frontmatter := find_frontmatter(text)):
        document.findings.append(_no_frontmatter(document.source))
        return document
    if opening := text.index("---"):
        message = "The frontmatter does not start on the first line."
        document.findings.append(finding("frontmatter-not-first", message, fix=Edit(0, opening, "")))
    document.body = frontmatter.body
    document.fields, problems = read_fields(document.source, frontmatter)
    document.findings += [*_trailing_spaces(document.source, frontmatter), *problems, *_cut_values(document)]
    return document


def missing_skill_file(skill: Skill) -> Finding:
    for path in skill.files:
        if path.lower() == SKILL_FILE.lower():
            return finding("skill-file-missing", f"The file is named {path}, not SKILL.md.", file=path)
    return finding("skill-file-missing", "The folder has no SKILL.md.")


def _no_frontmatter(source: Source) -> Finding:
    if source.text.startswith("---\r"):
        return finding("frontmatter-missing", "Lines end in CR alone, and agents need LF or CRLF.")
    if source.text.lstrip().startswith("---"):
        return finding("frontmatter-missing", "The frontmatter needs --- alone on a line before it and after it.")
    if late := re.search(r"^---[ \t]*\n(?:name|description):", source.text, re.M):
        return finding("frontmatter-missing", "Text stands before the frontmatter.", source.position(late.start()))
    return finding("frontmatter-missing", "The file has no frontmatter." if source.text else "The file is empty.")


def _trailing_spaces(source: Source, frontmatter: Frontmatter) -> Iterator[Finding]:
    for which, mark in (("opening", source.text.index("---")), ("closing", frontmatter.end)):
        if space := _SPACE.match(source.text, mark + len("---")):
            message = f"White space follows the {which} ---."
            yield finding(
                "frontmatter-trailing-space", message, source.position(space.start()), fix=Edit(*space.span(), "")
            )


def _cut_values(document: Document) -> Iterator[Finding]:
    text = document.source.text
    for key in _FREE_TEXT:
        span = document.fields and document.fields.spans.get((key,))
        if not span or not span.plain or not (comment := _COMMENT.match(text, span.end)):
            continue
        kept = text[span.start : span.end]
        # `#ops` is a word of the text. `# note` may be a real comment, and after a full stop it surely is one.
        is_word = not comment[1][1].isspace()
        if is_word or not kept.endswith((".", "!", "?", "。")):
            whole = text[span.start : comment.end()]
            fix = Edit(span.start, comment.end(), ("" if kept else " ") + quoted(whole.strip())) if is_word else None
            message = f'The {key} is cut at the #: agents see only "{kept if len(kept) < 60 else "…" + kept[-59:]}".'
            yield finding("value-cut-by-comment", message, document.source.position(comment.start(1)), fix=fix)


def _deep_nesting(skill: Skill) -> Iterator[Finding]:
    limit = markdown_parser().options["maxNesting"]
    for token in skill.blocks(SKILL_FILE):
        if token.level >= limit - 1 and token.map and token.type in ("blockquote_open", "list_item_open"):
            message = f"Lists and quotations nest {limit} levels deep, past which they are not parsed."
            yield finding("limit-exceeded", message, (token.map[0] + 1, 1))
            return
