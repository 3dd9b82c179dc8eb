"""Text cut into sections at the lines that name a speaker."""

import re
from collections.abc import Iterable, Iterator, Sequence

from skillbank.core.fences import fenced_blocks


def outside(spans: Iterable[tuple[int, int]], pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches that are in none of the spans."""
    found: list[re.Match[str]] = []
    position = 0
    for start, end in spans:
        found += pattern.finditer(text, position, start)
        position = end
    return [*found, *pattern.finditer(text, position)]


def sections(labels: Sequence[re.Match[str]], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each label, with the text up to the next one."""
    ends = [label.start() for label in labels[1:]] + [len(text)]
    for label, end in zip(labels, ends, strict=False):
        yield label, text[label.end() : end]


def code_blocks(text: str) -> Iterator[tuple[int, int]]:
    """A fence left open, as in a reply that was cut short, hides nothing."""
    return ((block.last_opening, block.end) for block in fenced_blocks(text) if block.is_closed)
