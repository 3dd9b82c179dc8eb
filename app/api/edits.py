"""What a person typed over a `SKILL.md`, which may have changed underneath them since."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

_CONFLICT = "Lines that you edited have changed meanwhile. Both versions are marked: edit again, and keep one."
_CARRIED = "The skill has changed since you began. Your edit is carried over to what it is now."


class _Hunk(NamedTuple):
    start: int
    stop: int
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Edit:
    was: str
    """The text that the person started from."""
    text: str

    def onto(self, now: str) -> tuple["Edit", list[str]]:
        """The same edit of another text, and what to tell of it. Unlike in git, adjacent lines do not conflict."""
        base, mine, theirs = (text.replace("\r\n", "\n").split("\n") for text in (self.was, self.text, now))
        if base == theirs:
            return Edit(now, self.text), []
        own, others = set(_hunks(base, mine)), set(_hunks(base, theirs))
        groups = _overlapping(sorted(_distinct(own | others)))
        merged = [group[0] if len(group) == 1 else _marked(base, group, own, others) for group in groups]
        note = _CONFLICT if any(len(group) > 1 for group in groups) else _CARRIED
        return Edit(now, "\n".join(_applied(base, merged, 0, len(base)))), [note]


def saved_like(original: bytes, text: str) -> bytes:
    """A text box knows only LF, which would rewrite every line of a CRLF file."""
    data = text.encode(errors="replace").replace(b"\r\n", b"\n")
    return data.replace(b"\n", b"\r\n") if b"\r\n" in original else data


def _hunks(base: Sequence[str], side: Sequence[str]) -> Iterator[_Hunk]:
    for kind, start, stop, first, last in SequenceMatcher(None, base, side).get_opcodes():
        if kind != "equal":
            yield _Hunk(start, stop, tuple(side[first:last]))


def _distinct(hunks: set[_Hunk]) -> set[_Hunk]:
    """Where both sides put in lines at one place, and one's are among the other's, they stand once."""
    insertions = sorted(hunk for hunk in hunks if hunk.start == hunk.stop)
    rivals = (sorted(pair, key=lambda hunk: len(hunk.lines)) for pair in pairwise(insertions))
    return hunks - {less for less, more in rivals if less.start == more.start and set(less.lines) <= set(more.lines)}


def _overlapping(hunks: Iterable[_Hunk]) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    for hunk in hunks:
        if groups and hunk.start < max(each.stop for each in groups[-1]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _marked(base: Sequence[str], group: Sequence[_Hunk], own: set[_Hunk], others: set[_Hunk]) -> _Hunk:
    start, stop = group[0].start, max(hunk.stop for hunk in group)
    mine, theirs = (_applied(base, [hunk for hunk in group if hunk in side], start, stop) for side in (own, others))
    return _Hunk(start, stop, ("<<<<<<< your edit", *mine, "=======", *theirs, ">>>>>>> meanwhile"))


def _applied(base: Sequence[str], hunks: Iterable[_Hunk], start: int, stop: int) -> list[str]:
    lines: list[str] = []
    for hunk in hunks:
        lines += [*base[start : hunk.start], *hunk.lines]
        start = hunk.stop
    return [*lines, *base[start:stop]]
