"""Links and code in a Markdown file, with exact offsets.

markdown-it finds the blocks. Its inline tokens carry no positions, so spans and links are found here.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it.common.utils import unescapeAll

from skillbank.validator.skill import Skill
from skillbank.validator.source import Source

_TICKS = re.compile(r"\\[\\`]|`+")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_BRACKET = re.compile(r"\\.|[\[\]]")
_DESTINATION = re.compile(
    r"""\(\s*+(?:<([^<>\n]{1,1000})>|((?:[^\s()]|\([^\s()]{0,100}+\)){1,1000}+))"""
    r"""(?:\s++(?:"[^"]{0,1000}+"|'[^']{0,1000}+'))?\s*+\)"""
)
_DEFINITION = re.compile(r"\]:\s*+(?:<([^<>\n]+)>|(\S+))")
_ATTRIBUTE = re.compile(r"""<(?:a|img)\s[^<>]{0,500}?\b(?:href|src)=["']([^"'\n]{1,1000})["']""", re.I)


@dataclass(frozen=True)
class Piece:
    """`text` is as written at `offset`: a link's destination, a code span's content, or a whole fence."""

    kind: Literal["link", "code", "fence"]
    offset: int
    text: str

    @property
    def unescaped(self) -> str:
        return unescapeAll(self.text)


def pieces(skill: Skill, path: str, source: Source) -> Iterator[Piece]:
    seen = None
    for token in skill.blocks(path):
        if token.type not in ("inline", "html_block", "fence") or not token.map or token.map == seen:
            continue
        seen, start = token.map, source.offset(token.map[0] + 1)
        text = source.text[start : source.offset(token.map[1] + 1)]
        if token.type == "fence":
            yield Piece("fence", start, text)
            continue
        prose, position = [], 0
        for opening, closing in code_spans(text):
            yield Piece("code", start + opening, text[opening:closing])
            prose += [text[position:opening], " " * (closing - opening)]
            position = closing
        visible = _COMMENT.sub(lambda comment: " " * len(comment[0]), "".join(prose) + text[position:])
        yield from (_link(match, start) for match in (*_links(visible), *_ATTRIBUTE.finditer(visible)))
    for line in skill.definition_lines(path):
        if match := _DEFINITION.search(source.text, source.offset(line)):
            yield _link(match, 0)


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the content of each code span starts and ends. A run of backticks is closed by the next as long."""
    if "`" not in text:
        return
    runs: defaultdict[int, deque[int]] = defaultdict(deque)
    for run in re.finditer("`+", text):
        runs[len(run[0])].append(run.start())
    position = 0
    while opening := _TICKS.search(text, position):
        position = opening.end()
        if opening[0].startswith("`"):
            closers = runs[len(opening[0])]
            while closers and closers[0] < position:
                closers.popleft()
            if closers:
                yield position, closers[0]
                position = closers[0] + len(opening[0])


def _links(text: str) -> Iterator[re.Match[str]]:
    depth = 0
    for bracket in _BRACKET.finditer(text if "](" in text else ""):
        if bracket[0] == "[":
            depth += 1
        elif bracket[0] == "]" and depth:
            depth -= 1
            if destination := _DESTINATION.match(text, bracket.end()):
                yield destination


def _link(match: re.Match[str], start: int) -> Piece:
    group = match.lastindex or 0
    return Piece("link", start + match.start(group), match[group])
