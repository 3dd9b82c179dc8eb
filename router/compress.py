"""Shorten Markdown by leaving out whole blocks. A code block is kept whole or not at all."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from skillbank.core.fences import fenced_blocks
from skillbank.core.sentences import sentence_spans
from skillbank.core.tokens import estimate_tokens
from skillbank.router.fts_text import query_words

if TYPE_CHECKING:
    from skillbank.models.model import Model

SHARES = (1.0, 0.7, 0.5, 0.3, 0.1)
"""How much of a text each level keeps."""
Compress = Callable[[str, int, str], str]
"""From a text, a level and the task at hand to the shorter text."""

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_ITEM = re.compile(r"(?:[-+*]|\d+[.)])\s")
_HEADING = re.compile(r"#{1,6}\s")
_SAME_LINE = re.compile(r" *(?=\S)")
_ORDER = re.compile(r"\b(?:always|never|must|do not|don't|avoid|only|use|run)\b", re.IGNORECASE)
# These sections help to find a skill or link to other files. Pinned rules are loaded anyway.
_NOT_PROCEDURE = re.compile(r"#+\s+(?:when to use(?: this skill)?|key entities|references|pinned)\s*$", re.IGNORECASE)


@dataclass
class _Block:
    text: str
    """With the white space that follows it."""
    is_heading: bool = False


def procedure(body: str) -> str:
    """What an agent needs of a skill's body once the skill is chosen."""
    kept, wanted = [], True
    for number, block in enumerate(_blocks(body)):
        if block.is_heading:
            wanted = not _NOT_PROCEDURE.match(block.text)
        if wanted and not (number == 0 and block.text.startswith("# ")):
            kept.append(block.text)
    return "".join(kept).strip()


def compress(text: str, level: int, task: str = "") -> str:
    """Prefers blocks that share words with the task, then orders and steps, then early ones. Headings stay."""
    blocks, asked = list(_blocks(text)), set(query_words(task))
    heading_of: dict[int, set[int]] = {}
    heading: set[int] = set()
    for number, block in enumerate(blocks):
        if block.is_heading:
            heading = {number}
        else:
            heading_of[number] = heading

    def worth(number: int) -> float:
        words = blocks[number].text
        shared = len(asked.intersection(query_words(words)))
        return 3 * min(shared, 3) + bool(_ORDER.search(words)) + bool(_ITEM.match(words)) - 2 * number / len(blocks)

    kept: set[int] = set()
    room = len(text.encode()) * SHARES[level]
    for number in sorted(heading_of, key=worth, reverse=True):
        added = {number, *heading_of[number]} - kept
        if (cost := sum(len(blocks[n].text.encode()) for n in added)) <= room:
            kept |= added
            room -= cost
    # A sentence whose successor is left out takes over the line break after it.
    for number in range(len(blocks) - 2, -1, -1):
        if number + 1 not in kept and not blocks[number].text.endswith("\n"):
            following = blocks[number + 1].text
            blocks[number].text = blocks[number].text.rstrip() + following[len(following.rstrip()) :]
    return "".join(blocks[number].text for number in sorted(kept)).strip() if level else text


def by_model(model: "Model") -> Compress:
    """Falls back to `compress` if the reply is too long, or holds a code block that the text does not."""

    def shorten(text: str, level: int, task: str) -> str:
        if not level:
            return text
        tokens = int(estimate_tokens(text) * SHARES[level])
        reply = model.complete(
            f"Shorten the instructions below to at most {tokens * 2 // 3} words. Keep the rules that matter for this "
            f"task: {task}\nCopy a code block exactly or leave it out. Add nothing. Reply with the result only."
            f"\n\n{text}"
        ).text.strip()
        faithful = reply and estimate_tokens(reply) <= tokens and _code(reply) <= _code(text)
        return reply if faithful else compress(text, level, task)

    return shorten


def _code(text: str) -> set[str]:
    return {text[block.start : block.end].strip() for block in fenced_blocks(text)}


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line of `text` and whether it is code, where a fenced code block counts as one line."""
    position = 0
    for block in fenced_blocks(text):
        yield from ((line, False) for line in _LINE.findall(text, position, block.start))
        position = block.end + 1
        yield text[block.start : position], True
    yield from ((line, False) for line in _LINE.findall(text, position))


def _blocks(text: str) -> Iterator[_Block]:
    """Headings, list items with what is nested in them, sentences, tables, and code with the line that leads in."""
    groups: list[list[str]] = []
    said = ""
    for line, is_code in _lines(text):
        before = groups[-1][-1] if groups else ""
        if not groups or _HEADING.match(line) or _ITEM.match(line):
            begins = True
        elif not line.strip() or (line[0] in " \t" and not _HEADING.match(said)):
            begins = False
        elif is_code:
            begins = not said.rstrip(" *\n").endswith(":") or bool(_HEADING.match(said))
        else:
            begins = not before.strip() or bool(_HEADING.match(before))
        if begins:
            groups.append([])
        groups[-1].append(line)
        said = line if line.strip() else said
    for block in map("".join, groups):
        if block[0].isalpha() and "`" not in block and "~~~" not in block and "\n    " not in block:
            cuts = [gap.end() for _, end in sentence_spans(block) if (gap := _SAME_LINE.match(block, end))]
            yield from (_Block(block[start:end]) for start, end in pairwise([0, *cuts, len(block)]))
        else:
            yield _Block(block, bool(_HEADING.match(block)))
