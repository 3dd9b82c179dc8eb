"""The files that Semgrep is given. We name them, so a skill's file names and ignore files have no effect."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from skillbank.core.groups import groups_by_size
from skillbank.validator.passes.security.extract import Program, Rows
from skillbank.validator.passes.security.rule_files import checks

# Rows share targets, since each costs Semgrep time. Targets stay small, since time is quadratic in their matches.
_SHARED_LENGTH = 200_000
# Semgrep's memory grows with all the text of a run.
_RUN_LENGTH = 1_200_000
_SUFFIXES = {"python": ".py", "typescript": ".ts", "bash": ".sh"}


class Piece(NamedTuple):
    skill: int
    content: Rows | Program


@dataclass
class Target:
    """The text that `rules` read. Each piece starts at the line that `starts` gives, counted from 0."""

    rules: list[str]
    text: str
    suffix: str = ".txt"
    pieces: list[Piece] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)

    def piece_at(self, line: int) -> tuple[Piece, int] | None:
        """The piece that holds a line, and the line's number in it. A rule's example belongs to none."""
        after = bisect_right(self.starts, line)
        return (self.pieces[after - 1], line - self.starts[after - 1]) if after else None


def lay_out(pieces: Iterable[Piece], *, share: bool) -> Iterator[Target]:
    """Without `share`, no target holds text of two files."""
    groups: dict[tuple[str, object], list[tuple[Piece, str]]] = defaultdict(list)
    for piece in pieces:
        content = piece.content
        if isinstance(content, Program):
            yield Target(content.rules, content.code.text, _SUFFIXES[content.code.language], [piece], [0])
        else:
            groups[content.rule, share or (piece.skill, content.path)].append((piece, content.text))
    for (rule, _), group in groups.items():
        for some in groups_by_size(group, lambda it: len(it[1]), _SHARED_LENGTH):
            yield _of_rows(rule, some)


def portions(targets: Iterable[Target]) -> list[list[Target]]:
    """The targets of each run of Semgrep. There is always a run."""
    return list(groups_by_size(targets, lambda target: len(target.text), _RUN_LENGTH)) or [[]]


def _of_rows(rule: str, some: list[tuple[Piece, str]]) -> Target:
    """Semgrep drops all of a pattern's matches in a file on which it gives up. The example's match shows it did not."""
    texts = [checks()[rule].example, *(text for _, text in some)]
    starts, line = [], 0
    for text in texts[:-1]:
        line += text.count("\n") + 2
        starts.append(line)
    # No pattern reads across an empty row.
    return Target([rule], "\n\n".join([*texts, ""]), pieces=[piece for piece, _ in some], starts=starts)
