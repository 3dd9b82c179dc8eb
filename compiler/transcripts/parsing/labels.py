"""Text cut into sections at the lines that name a speaker."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from skillbank.core.fences import FencedBlock, fenced_blocks

_SPOKEN = re.compile(r"^(?:```|~~~|\W{0,8}(?:user|human|me|you)\W{0,3}(?::|$))", re.I | re.M)
# As in "exit(1)```". Its last character gives way to a line feed, so that no offset moves.
_GLUED_FENCE = re.compile(r"^([^`\n]*)[^`\s>](?=```$)", re.M)
_BARE_FENCE = re.compile(r"[ \t>]*+[`~]++[ \t]*+$", re.M)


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


def opens(mark: re.Match[str] | None, text: str) -> bool:
    """Whether an export's mark stands at the top of the file, and not in a paste into some other chat."""
    return mark is not None and not _SPOKEN.search(text, 0, mark.start())


def line_of(offset: int, text: str) -> int:
    return text.count("\n", 0, offset) + 1


def open_fence_warning(labels: Sequence[re.Match[str]], mistaken: Iterable[tuple[int, int]], text: str) -> list[str]:
    """A warning if one of the labels counts only because its fence was judged to be open."""
    starts = [label.start() for label in labels]
    for start, end in mistaken:
        if (first := bisect_left(starts, start)) < bisect_left(starts, end):
            line = line_of(starts[first], text)
            return [f"a code fence seems left open above line {line}; check who speaks from there on"]
    return []


def quotation_warning(label: re.Match[str], text: str) -> str:
    line = line_of(label.start(), text)
    return f"a tool's output quotes a conversation at line {line}; the rest was not read, as its speakers are in doubt"


def code_spans(
    labels: Sequence[re.Match[str]], is_person: Callable[[re.Match[str]], bool], text: str
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The spans that are code, and those that only look so because a fence was left open.

    Such a fence pairs with the next speaker's opening one, and from there on prose and code change places.
    That shows in a chain of blocks which ends in an open one, or in which the person seems to quote their answer.
    """
    starts = [label.start() for label in labels]
    code, mistaken = [], []
    for chain in _chains(starts, text):
        first, stop = bisect_left(starts, chain[0].start), bisect_left(starts, chain[-1].end)
        speakers = [is_person(label) for label in labels[first - 1 : stop]] if first else []
        last = chain[-1]
        if not last.is_closed or (speakers[:2] == [True, False] and any(speakers[2:])):
            mistaken.append((chain[0].start, last.end))
        elif last.last_opening != last.start:
            mistaken.append((chain[0].start, last.last_opening))
            code.append((last.last_opening, last.end))
        else:
            code += [(block.start, block.end) for block in chain]
    return code, mistaken


def _chains(labels: Sequence[int], text: str) -> Iterator[list[FencedBlock]]:
    """Blocks with no label between them, each opened by a fence that could as well be a closing one."""
    chain: list[FencedBlock] = []
    for block in fenced_blocks(_GLUED_FENCE.sub("\\1\n", text)):
        if chain:
            last = chain[-1]
            is_whole = last.is_closed and last.last_opening == last.start
            is_next = bisect_left(labels, last.end) == bisect_left(labels, block.start)
            if not (is_whole and is_next and _BARE_FENCE.match(text, block.start)):
                yield chain
                chain = []
        chain.append(block)
    if chain:
        yield chain
