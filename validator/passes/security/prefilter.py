"""Which rows each pattern could match, by the literals that it needs. evals/injections/literals.py works those out."""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import NamedTuple, TypedDict

from ahocorasick_rs import BytesAhoCorasick, Implementation

from skillbank.core.errors import ToolError
from skillbank.validator.passes.security.rule_files import CANARY, checks, data_file, pattern_digest

# Alternatives, each a literal or a list of needs that must all be met, the rarest first.
Needs = list["str | list[Needs]"]

_SHORT_ROW, _SHORT_ROWS = 16, 10
LONGEST_LITERAL = 200
# A list of matches takes many times the memory of its text.
_SEARCHED_AT_ONCE = 100_000


class Entry(TypedDict):
    digest: str
    # The most line breaks that the pattern names.
    breaks: int
    needs: Needs


class _Lead(NamedTuple):
    """What a literal is a sign of: `rule` could match within `reach` rows, if they also meet the `further` needs."""

    rule: str
    reach: int
    further: list[Needs]


@cache
def entries() -> dict[str, Entry]:
    found: dict[str, Entry] = json.loads(data_file("literals").read_bytes())
    digests = {rule: pattern_digest(check) for rule, check in checks().items() if rule != CANARY}
    if {rule: entry["digest"] for rule, entry in found.items()} != digests:
        raise ToolError(
            "The security rules have changed since literals.json was made. Run evals/injections/literals.py."
        )
    return found


def runs_to_scan(rows: Sequence[str]) -> dict[str, list[range]]:
    """For each pattern, the runs of rows that could hold a match. No match, and so no run, takes in an empty row."""
    folded = list(map(str.casefold, rows))
    empty = [-1, *(number for number, row in enumerate(rows) if not row), len(rows)]
    # A phrase may be spread over many short rows, so they do not use up a pattern's reach.
    long_before = [0, *accumulate(len(row) > _SHORT_ROW for row in rows)]
    chosen: dict[str, set[int]] = defaultdict(set)
    for row, leads in _leads_in(folded):
        after = bisect_right(empty, row)
        for rule, reach, further in leads:
            lowest = max(row - reach - _SHORT_ROWS, empty[after - 1] + 1)
            highest = min(row + reach + _SHORT_ROWS + 1, empty[after])
            start = bisect_left(long_before, long_before[row] - reach, lowest, row)
            stop = bisect_left(long_before, long_before[row + 1] + reach, row + 1, highest)
            near = range(start, stop)
            if not chosen[rule].issuperset(near) and _meets_all(further, " ".join(folded[start:stop])):
                chosen[rule].update(near)
    return {rule: list(_runs(sorted(numbers))) for rule, numbers in chosen.items() if numbers}


def _leads_in(rows: list[str]) -> Iterator[tuple[int, list[_Lead]]]:
    encoded = [row.encode(errors="replace") for row in rows]
    text, ends = b" ".join(encoded), list(accumulate(len(row) + 1 for row in encoded))
    del encoded
    searcher, leads = _searcher()
    for offset in range(0, len(text), _SEARCHED_AT_ONCE):
        part = text[offset : offset + _SEARCHED_AT_ONCE + LONGEST_LITERAL]
        found = searcher.find_matches_as_indexes(part, overlapping=True)
        for row, index in {(bisect_right(ends, offset + start), index) for index, start, _ in found}:
            yield row, leads[index]


def _meets_all(all_needs: list[Needs], text: str) -> bool:
    for needs in all_needs:
        for need in needs:
            if need in text if isinstance(need, str) else _meets_all(need, text):
                break
        else:
            return False
    return True


def _runs(numbers: list[int]) -> Iterator[range]:
    for _, neighbours in groupby(enumerate(numbers), lambda it: it[1] - it[0]):
        run = [number for _, number in neighbours]
        yield range(run[0], run[-1] + 1)


@cache
def _searcher() -> tuple[BytesAhoCorasick, list[list[_Lead]]]:
    """Finds the rarest literal of each way to match, and has the leads of each."""
    leads = defaultdict(list)

    def add(needs: Needs, lead: _Lead) -> None:
        for need in needs:
            if isinstance(need, str):
                leads[need.encode()].append(lead)
            else:
                add(need[0], lead._replace(further=[*need[1:], *lead.further]))

    for rule, entry in entries().items():
        # A space in a pattern also matches the end of a row, so a match may reach one row further than it names.
        add(entry["needs"], _Lead(rule, entry["breaks"] + 1, []))
    return BytesAhoCorasick(list(leads), implementation=Implementation.ContiguousNFA), list(leads.values())
