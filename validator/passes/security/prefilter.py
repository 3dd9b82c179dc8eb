"""Which rows each pattern could match, by the literals that it needs. evals/injections/literals.py works those out."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import TypedDict

from ahocorasick_rs import BytesAhoCorasick, Implementation

from skillbank.validator.passes.security.rule_files import literals_file

# Alternatives, each a literal or a list of needs that must all be met, the rarest first.
Needs = list["str | list[Needs]"]


class Entry(TypedDict):
    digest: str
    # The most line breaks that the pattern names.
    breaks: int
    needs: Needs


@cache
def entries() -> dict[str, Entry]:
    found: dict[str, Entry] = json.loads(literals_file().read_bytes())
    return found


def runs_to_scan(rows: Sequence[str]) -> dict[str, list[range]]:
    """For each pattern, the runs of rows that could hold a match. No match, and so no run, takes in an empty row."""
    index, runs = _Index(rows), {}
    for name, entry in entries().items():
        # A space in a pattern also matches the end of a row, so a match may take one more row than it names.
        numbers = sorted(index.meeting(entry["needs"], entry["breaks"] + 1))
        neighbours = (list(run) for _, run in groupby(enumerate(numbers), lambda it: it[1] - it[0]))
        runs[name] = [range(run[0][1], run[-1][1] + 1) for run in neighbours]
    return runs


class _Index:
    """Where each literal stands in some rows."""

    def __init__(self, rows: Sequence[str]) -> None:
        folded = "\n".join(rows).casefold().encode(errors="replace")
        self._ends = list(accumulate(len(row) + 1 for row in folded.split(b"\n")))
        self._empty = [-1, *(number for number, row in enumerate(rows) if not row), len(rows)]
        self._offsets: dict[str, list[int]] = defaultdict(list)
        literals, searcher = _searcher()
        for index, start, _ in searcher.find_matches_as_indexes(folded.replace(b"\n", b" "), overlapping=True):
            self._offsets[literals[index]].append(start)

    def meeting(self, needs: Needs, reach: int) -> set[int]:
        """The rows that have all that `needs` asks for within `reach` rows of them."""
        found: set[int] = set()
        for need in needs:
            if isinstance(need, list):
                near = self.meeting(need[0], reach)
                for further in need[1:]:
                    near = near and near & self.meeting(further, reach)
                found |= near
            elif need in self._offsets:
                for row in {bisect_right(self._ends, offset) for offset in self._offsets[need]}:
                    after = bisect_right(self._empty, row)
                    found.update(
                        range(max(row - reach, self._empty[after - 1] + 1), min(row + reach + 1, self._empty[after]))
                    )
        return found


@cache
def _searcher() -> tuple[list[str], BytesAhoCorasick]:
    literals = list({literal for entry in entries().values() for literal in _literals(entry["needs"])})
    return literals, BytesAhoCorasick(
        [literal.encode() for literal in literals], implementation=Implementation.ContiguousNFA
    )


def _literals(needs: Needs) -> Iterator[str]:
    for need in needs:
        if isinstance(need, str):
            yield need
        else:
            yield from (literal for each in need for literal in _literals(each))
