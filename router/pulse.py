"""A walk along the edges between skills, weaker at each hop. It never passes through a denied skill."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from skillbank.router.card import Card
from skillbank.router.library import Library
from skillbank.router.matching import LOW, MEDIUM
from skillbank.router.scope import Withheld

_DECAY, _LEAST_SCORE = 0.8, 0.1
_NEIGHBOURS = 4
_SKILL_FOLDERS = ("assets/", "examples/", "references/", "scripts/", "templates/")


@dataclass(frozen=True)
class Step:
    edge: str
    """`match` for the first; then `entity`, `semantic`, `temporal` or `causal`."""
    via: str
    to: str


@dataclass(frozen=True)
class Path:
    card: Card
    score: float
    steps: tuple[Step, ...]


def walk(library: Library, query: str, hops: int, limit: int) -> tuple[list[Path], list[Withheld]]:
    """The strongest path to each skill that is reached, best first."""
    hits, withheld = library.search(query, limit, least=LOW)
    best = {hit.card.name: Path(hit.card, hit.score, (Step("match", hit.why[0], hit.card.name),)) for hit in hits}
    for hop in range(1, hops + 1):
        for path in [path for path in _strongest(best, limit) if len(path.steps) == hop]:
            for card, edge, via, strength in _edges(library, path.card):
                score = path.score * strength * _DECAY
                if score > (best[card.name].score if card.name in best else _LEAST_SCORE):
                    best[card.name] = Path(card, score, (*path.steps, Step(edge, via, card.name)))
    return _strongest(best, limit), withheld


def _strongest(paths: dict[str, Path], limit: int) -> list[Path]:
    return sorted(paths.values(), key=lambda path: (-path.score, path.card.name))[:limit]


def _edges(library: Library, card: Card) -> Iterator[tuple[Card, str, str, float]]:
    transcripts = [digest for digest, _ in card.transcripts]
    # Each row: this skill's handles, their kind in the other skill, the edge, its description and its strength.
    joins = (
        (card.causes, "entity", "causal", "{}", 1.0),
        (card.entities, "cause", "causal", "{}", 1.0),
        (card.entities, "entity", "entity", "{}", 0.9),
        (card.replaced, "rule", "temporal", "superseded a rule of", 0.9),
        (card.rules, "replaced", "temporal", "had a rule superseded by", 0.9),
        (transcripts, "transcript", "temporal", "learned together", 0.6),
    )
    for things, kind, edge, via, strength in joins:
        for thing in (thing for thing in things if not _is_own_file(library, card, thing)):
            others = [other for other in library.naming(thing, kind) if other.name != card.name]
            for other in others:  # an entity that many skills name, such as git, is a weak link
                yield other, edge, via.format(thing), strength / math.sqrt(len(others))
    for hit in library.search(card.abstract, _NEIGHBOURS, least=MEDIUM)[0]:
        if hit.card.name != card.name:
            yield hit.card, "semantic", "close abstracts", 0.7 * hit.score


def _is_own_file(library: Library, card: Card, thing: str) -> bool:
    """Two skills that each have a `scripts/` of their own share nothing."""
    return thing in _SKILL_FOLDERS or (thing.startswith(_SKILL_FOLDERS) and (library.folder(card) / thing).exists())
