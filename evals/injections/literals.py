"""Work out from each security pattern which literals a match must hold, and write rules/security/literals.json.

    python evals/injections/literals.py

Run it after changing a pattern. Many choices would be correct, so this takes the literals that are rarest in the
project's own everyday text. A poor choice costs only speed.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product
from pathlib import Path
from re import _constants as op
from re import _parser
from typing import NamedTuple

from skillbank.validator.passes.security.rule_files import checks, data_file, pattern_digest

PROJECT = Path(__file__).parents[2]
EVERYDAY = ("evals/drafter/training/*.tsv", "compiler/**/*.py", "app/web/**/*.js")
COMMON_IN_SKILLS = """ https://a.com/a http://a "url": "https://a "command": "a -- -e -d -p email confirm async sync
    previous review revert access token api_key secret password env function( get set post true false delete user your
    never ](a) """
MOST_SPELLINGS = 60
MOST_TOGETHER = 3
# A further condition takes longer to search for than it saves if it is this frequent, unless the first is frequent too.
COMMON = 300
# Python cannot parse a call of a named group, so a private-use character stands for each.
FIRST_CALL = 0xF0000

# Alternatives, each a literal or a tuple of needs that must all be met.
Needs = frozenset["str | tuple[Needs, ...]"]
ANYTHING: Needs = frozenset([""])


class Part(NamedTuple):
    """What is known of a part of a pattern."""

    # Every text that it matches, if they are few.
    spellings: frozenset[str] | None = None
    needs: Needs = ANYTHING
    # The most line breaks that it names.
    breaks: int = 0


@cache
def everyday_text() -> str:
    files = sorted(file for pattern in EVERYDAY for file in PROJECT.glob(pattern))
    return " ".join(" ".join([*(file.read_text("utf-8") for file in files), COMMON_IN_SKILLS * 300]).casefold().split())


@cache
def frequency(need: str | tuple[Needs, ...] | Needs) -> int:
    if isinstance(need, str):
        # A short literal that the sample lacks is still likely elsewhere, and each one takes time to load.
        return everyday_text().count(need) + 5000 // 3 ** len(need.strip().encode()) + 1
    return (min if isinstance(need, tuple) else sum)(map(frequency, need))


def any_of(alternatives: Iterable[str | tuple[Needs, ...]]) -> Needs:
    """A literal that holds another adds nothing."""
    unique = set(alternatives)
    literals = [it for it in unique if isinstance(it, str)]
    longer = {it for it in literals if any(other in it and other != it for other in literals)}
    return ANYTHING if "" in unique else frozenset(unique - longer)


def all_of(parts: list[Part]) -> Needs:
    """What the rarest few stretches of a sequence need."""
    chosen, used = [], set()
    for places, needs in sorted(stretches(parts), key=lambda stretch: frequency(stretch[1])):
        if (
            used.isdisjoint(places)
            and needs != ANYTHING
            and (not chosen or frequency(needs) < COMMON + 5 * frequency(chosen[0]))
        ):
            chosen.append(needs)
            used.update(places)
    best = tuple(dict.fromkeys(chosen))[:MOST_TOGETHER]
    return frozenset([best]) if len(best) > 1 else next(iter(best), ANYTHING)


def stretches(parts: list[Part]) -> Iterator[tuple[range, Needs]]:
    yield from (
        (range(place, place + 1), part.needs)
        for place, part in enumerate(parts)
        if part.spellings != part.needs or len(part.needs) > 1
    )
    # A stretch never stops within a run of fixed characters, since a longer literal is rarer.
    fixed = [len(part.spellings or ()) == 1 for part in parts]
    edges = [
        place for place in range(len(parts) + 1) if place in (0, len(parts)) or not fixed[place - 1] or not fixed[place]
    ]
    for start, end in combinations(edges, 2):
        if spellings := spell_out(parts[start:end]):
            yield range(start, end), any_of(spellings)


def spell_out(parts: list[Part]) -> frozenset[str] | None:
    spellings = frozenset([""])
    for part in parts:
        if part.spellings is None or len(spellings) * len(part.spellings) > MOST_SPELLINGS:
            return None
        spellings = frozenset(map("".join, product(spellings, part.spellings)))
    return spellings


def characters(some: Iterable[str]) -> Part:
    """Rows are searched in lower case, with a space between them."""
    folded = frozenset(character.casefold().replace("\n", " ") for character in some)
    return Part(folded, folded, breaks=int("\n" in some))


def either(parts: list[Part]) -> Part:
    known = [part.spellings for part in parts if part.spellings is not None]
    spellings = frozenset().union(*known) if len(known) == len(parts) else None
    return Part(spellings, any_of(it for part in parts for it in part.needs), max(part.breaks for part in parts))


def repeated(part: Part, least: int, most: int) -> Part:
    if (least, most) == (0, 1) and part.spellings is not None:
        return Part(part.spellings | ANYTHING, ANYTHING, part.breaks)
    return Part(None, part.needs if least else ANYTHING, part.breaks * most)


class Pattern:
    def __init__(self, pcre: str) -> None:
        self._called = sorted(set(re.findall(r"\(\?&(\w+)\)", pcre)))
        for pattern, python in (
            (r"\(\?&(\w+)\)", lambda call: chr(FIRST_CALL + self._called.index(call[1]))),
            (r"\\x\{(\w+)\}", lambda code: f"\\U{code[1]:0>8}"),
            (r"\(\?<(?=\w)", "(?P<"),
            (r"\\k<\w+>", ".*"),
            (r"\\K", ""),
        ):
            pcre = re.sub(pattern, python, pcre)
        body, _, definitions = pcre.partition("(?(DEFINE)")
        self._body, defined = _parser.parse(body), _parser.parse(f"(?x)(?:{definitions or ')'}")
        self._defined = {name: group[3] for name, (_, group) in zip(defined.state.groupdict, defined, strict=True)}

    def whole(self) -> Part:
        return self._sequence(self._body)

    def _sequence(self, items: Iterable) -> Part:
        *items, (kind, last) = [*items] or [(op.AT, None)]
        if items and kind is op.ASSERT and last[0] > 0:
            # What a closing look-ahead sees comes next in the text, but what follows this sequence starts before it.
            return self._sequence([*items, *last[1]])._replace(spellings=None)
        parts = [self._item(*item) for item in (*items, (kind, last))]
        return Part(spell_out(parts), all_of(parts), sum(part.breaks for part in parts))

    def _item(self, kind, value) -> Part:
        match kind:
            case op.LITERAL if value >= FIRST_CALL:
                return self._sequence(self._defined[self._called[value - FIRST_CALL]])
            case op.LITERAL:
                return characters(chr(value))
            case op.RANGE if value[1] - value[0] < 10 or value[0] > 127:
                return characters([*map(chr, range(value[0], value[1] + 1))])
            case op.CATEGORY if value in (op.CATEGORY_SPACE, op.CATEGORY_DIGIT):
                return characters(" " if value is op.CATEGORY_SPACE else "0123456789")
            case op.IN if value[0][0] is not op.NEGATE:
                return either([self._item(*member) for member in value])
            case op.BRANCH:
                return either([*map(self._sequence, value[1])])
            case op.SUBPATTERN | op.ATOMIC_GROUP:
                return self._sequence(value[3] if kind is op.SUBPATTERN else value)
            case op.MAX_REPEAT | op.MIN_REPEAT | op.POSSESSIVE_REPEAT:
                return repeated(self._sequence(value[2]), *value[:2])
            case op.ASSERT:
                return self._sequence(value[1])._replace(spellings=ANYTHING)
        return Part(ANYTHING if kind in (op.AT, op.ASSERT_NOT) else None)


def as_lists(needs: Needs) -> list:
    return sorted((it if isinstance(it, str) else [*map(as_lists, it)] for it in needs), key=str)


def main() -> None:
    rows = []
    for name, check in checks().items():
        if pattern := check.pattern or "".join(check.needs[:1]):
            whole = Pattern(pattern).whole()
            entry = {"digest": pattern_digest(check), "breaks": whole.breaks, "needs": as_lists(whole.needs)}
            rows.append(f"{json.dumps(name)}:{json.dumps(entry, ensure_ascii=False, separators=(',', ':'))}")
    data_file("literals").write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
