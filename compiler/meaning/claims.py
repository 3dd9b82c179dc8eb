"""A rule taken apart: what it asks for, what it forbids, where it applies and in what order."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from skillbank.compiler.meaning.clauses import Clause, clauses
from skillbank.compiler.meaning.vocabulary import WEIGHTY, vocabulary
from skillbank.compiler.text.entities import entities, is_literal
from skillbank.core.words import stems

_REASON_WEIGHT = 0.3
_REMOVAL_WEIGHT = 0.5
_CAPITALISED_MIDWAY = re.compile(r"(?<=[a-z] )[A-Z]\w+")

_LEAD_IN = 80
_BEFORE_VALUE = re.compile(
    r"""(?: \b(?:us(?:e|es|ing)|with|via|through|by|by\ running|is|are|be|as|from|prefer|called|named|to\ \w+,\ run)
    | \b(?:put|place|live|belong|go|goe|store|save|write|written|send|sent|define|declare|locate|kept|deploy|log|set
        |default|listen|serve|host|is|are)(?:s|e?d)?\b [^,;]* \b(?:in|into|inside|under|to|at|on)
    | \bkeep\b [^,;]* (?<!ed)\ (?:in|inside|under)
    )\ (?:the\ |an?\ )?[`"']?$""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Claim:
    weights: dict[str, float]
    """Every idea in the rule. Those in a reason weigh little."""
    total: float
    weighty: frozenset[str]
    favoured: frozenset[str]
    forbidden: frozenset[str]
    rejected: frozenset[str]
    """The part of `forbidden` that is only the other side of something favoured: the npm of "pnpm, not npm"."""
    asked: frozenset[str]
    """What it favours or forbids, less the scope."""
    guarded: frozenset[str]
    """What may be done only on a condition."""
    choices: frozenset[str]
    joined: frozenset[str]
    """The later members of its lists."""
    scope: frozenset[str]
    """Where or when the rule applies."""
    sequence: tuple[str, ...]
    """Its weighty ideas as they come."""
    wording: frozenset[tuple[str, str]]
    """Each two words that follow each other."""
    order: frozenset[tuple[str, str]]
    """Pairs of ideas of which the first must come earlier."""
    clauses: tuple[frozenset[str], ...]
    numbers: frozenset[str]
    names: frozenset[str]
    literals: frozenset[str]
    """Its paths, files and commands, which must match to the letter."""
    targets: frozenset[str]
    """The literals that it is about, as against those that it gives as a place, tool or value for something."""
    theme: frozenset[str]
    """The ideas of a literal that opens it."""
    permission: bool
    exclusive: bool
    reach: frozenset[str]
    """Its weighty ideas and their rivals. A rule that has none of them is about something else."""


@lru_cache(maxsize=1 << 16)
def claim_of(text: str) -> Claim:
    known = vocabulary()
    parts, named = clauses(text), entities(text)
    proper = " ".join(named + _CAPITALISED_MIDWAY.findall(text))
    literals = {name: name.casefold().strip("./") for name in named if is_literal(name, text)}
    opening = next((name for name in literals if text.lstrip("` ").startswith(name)), "")
    weights: dict[str, float] = {}
    held: defaultdict[str, set[str]] = defaultdict(set)
    for part, role in zip(parts, _roles(parts), strict=True):
        held[role].update(part.ideas)
        held["choices"].update(part.choices if role == "favoured" else ())
        held["scope"].update(part.scope if part.opener != "contrast" else ())
        for idea in part.ideas + part.removal:
            share = _REASON_WEIGHT if role == "reason" else _REMOVAL_WEIGHT if idea in part.removal else 1
            weights[idea] = max(weights.get(idea, 0), share * known.weight(idea))
    weighty = {idea for idea, weight in weights.items() if weight > WEIGHTY} or set(weights)
    favoured, forbidden = frozenset(held["favoured"]), frozenset(held["forbidden"] - held["favoured"])
    return Claim(
        weights=weights,
        total=math.fsum(weights.values()),
        weighty=frozenset(weighty),
        favoured=favoured,
        forbidden=forbidden,
        rejected=forbidden if favoured & weighty else frozenset(),
        asked=(favoured | forbidden) - held["scope"],
        guarded=frozenset(held["guarded"] - favoured),
        choices=frozenset(held["choices"] & weighty),
        joined=frozenset(idea for part in parts for idea in part.joined),
        scope=frozenset(held["scope"] & weighty),
        sequence=tuple(idea for idea in weights if idea in weighty),
        wording=frozenset(pairwise(["", *filter(str.isalnum, stems(text)), ""])),
        order=frozenset((a, b) for a, b in _order(parts) if a != b and (a in weighty or b in weighty)),
        clauses=tuple(frozenset(part.ideas) for part in parts),
        numbers=frozenset(idea for idea in weights if idea[:1].isdigit()),
        literals=frozenset(literals.values()),
        targets=frozenset(key for name, key in literals.items() if not _is_value(text.partition(name)[0])),
        theme=frozenset(idea for _, _, idea in known.read(opening) if idea in weighty),
        names=frozenset(idea for _, _, idea in known.read(proper) if idea in weighty),
        permission=any(part.permits and not part.negative for part in parts),
        exclusive=any(part.only for part in parts),
        reach=frozenset(weighty.union(*(known.rivals.get(idea, ()) for idea in weighty))),
    )


def _is_value(before: str) -> bool:
    """Whether what follows these words is the place, tool or value that a rule chooses."""
    before = before[-_LEAD_IN:]
    return bool(_BEFORE_VALUE.search(before)) and not any(part.prohibits for part in clauses(f"{before} x")[-1:])


def _roles(parts: list[Clause]) -> list[str]:
    roles: list[str] = []
    for at, part in enumerate(parts):
        if at and _is_condition(part, parts[at - 1]):
            # "Never push without asking" and "push only after asking" both ask for the asking.
            roles[-1] = "guarded"
            roles.append("favoured")
        elif part.opener == "reason" and at:
            roles.append("reason")
        elif part.opener in ("when", "before", "after", "unless") and len(parts) > 1:
            roles.append("guarded" if part.opener == "before" else "scope")
        else:
            roles.append("forbidden" if part.negative != (part.opener == "without") else "favoured")
    return roles


def _is_condition(part: Clause, main: Clause) -> bool:
    if main.prohibits:
        return part.opener in ("without", "unless", "before")
    return main.only and part.opener in ("when", "after")


def _order(parts: list[Clause]) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for at, part in enumerate(parts if len(parts) > 1 else ()):
        main = parts[at - 1 if at else 1]
        if part.opener in ("before", "then", "after"):
            main_first = (part.opener != "after") != main.prohibits
        elif at and _is_condition(part, main):
            main_first = False
        else:
            continue
        earlier, later = (main, part) if main_first else (part, main)
        pairs += [(a, b) for a in earlier.ideas for b in later.ideas]
    return pairs
