"""Everything that one person can recall in one folder, under one ranking and behind the scope gate."""

import math
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from skillbank.bank.ledger import NEUTRAL
from skillbank.bank.notes import Note
from skillbank.bank.origins import ORIGINS_FOLDER, unadmitted
from skillbank.core.evidence import rule_digest
from skillbank.core.files import File
from skillbank.core.text import one_line, plural
from skillbank.router.card import NOTES, Card, handle
from skillbank.router.index import Index
from skillbank.router.matching import LOW, Match, Matcher, marked
from skillbank.router.rules import RuleMatch, matching_rules
from skillbank.router.scope import Scope, Withheld
from skillbank.router.sources import Sources

if TYPE_CHECKING:
    from skillbank.models.encoder import Encoder
    from skillbank.router.styles import Entry

_LONGEST_QUERY = 5000
_OF_A_SKILL = ("pinned", "rule", "skill", "procedure")
_CANDIDATES = 10
"""How many more matches than were asked for get the chance of a boost."""


@dataclass(frozen=True)
class Hit:
    card: Card
    score: float
    why: Sequence[str]
    note: Note | None = None


@dataclass(frozen=True)
class Priors:
    """What affects the ranking apart from the query."""

    today: date
    stack: Sequence[str] = ()
    utilities: Mapping[str, float] = field(default_factory=dict)


class Library:
    """Every card and body is read through this class, so that the scope gate is always applied."""

    def __init__(self, index: Index, sources: Sources, scope: Scope, priors: Priors, encoder: "Encoder | None") -> None:
        self._index, self._scope, self.sources, self.priors = index, scope, sources, priors
        self._matcher = Matcher(index, encoder)
        self._notes = {index.ids.get(f"{NOTES}/{note.id}", 0): note for note in sources.notes}
        self._uses = index.uses(priors.today)
        self._stack = {
            name: {id_ for field in ("name", "description") for id_, _ in index.bm25(field, [name])}
            for name in priors.stack
        }
        self._nearest = {
            key.removeprefix(f"{bank}/"): id_
            for bank in reversed(list(sources.tops))
            for key, id_ in index.ids.items()
            if key.startswith(f"{bank}/")
        }
        self._nearest_ids = set(self._nearest.values())

    def skills(self, bank: str | None = None) -> list[Card | Withheld]:
        """By name. Those that a nearer bank hides are listed only with their own bank."""
        own = [id_ for key, id_ in self._index.ids.items() if key.startswith(f"{bank}/")]
        return sorted(map(self._gated, own if bank else self._nearest.values()), key=lambda skill: skill.name)

    def skill(self, name: str) -> Card | Withheld | None:
        return self._gated(self._nearest[name]) if name in self._nearest else None

    def body(self, card: Card) -> str:
        return self._index.body(self._id(card))

    def folder(self, card: Card) -> Path:
        return self.sources.folder(card.bank, card.name)

    def utility(self, card: Card) -> float:
        return self.priors.utilities.get(card.name, NEUTRAL)

    def pinned_rules(self) -> list[tuple[Card, str]]:
        """Less those that came with an import, and that nobody has admitted."""
        cards = sorted(self._allowed(self._index.with_pins()), key=lambda card: card.name)
        return [(card, rule) for card in cards for rule in _admitted(card, self.sources.tops[card.bank])]

    def rules(self, query: str) -> Iterator[tuple[Card, RuleMatch]]:
        """The single rules and procedures that a task needs, the best first."""
        for match in matching_rules(self._index, one_line(query[:_LONGEST_QUERY]), self.sources.language):
            yield from ((card, match) for card in self._allowed([match.card]))

    def naming(self, thing: str, kind: str) -> list[Card]:
        """The skills that have `thing` as this kind of handle."""
        return self._allowed(id_ for id_, found in self._index.named(thing) if found == kind)

    def record_use(self, entries: Iterable["Entry"]) -> None:
        """Of what an agent was given. Only a whole procedure counts towards its skill's rank."""
        given = {(entry.name, entry.kind) for entry in entries if entry.name and entry.kind in _OF_A_SKILL}
        with suppress(sqlite3.OperationalError):  # a read-only index answers all the same
            if given:
                whole = [name for name, kind in given if kind == "procedure"]
                self._index.record_use(whole, self.priors.today, {name for name, _ in given})

    def last_recalls(self) -> dict[str, str]:
        return self._index.recalls()

    def search(
        self, query: str, limit: int, tags: Sequence[str] = (), *, least: float = 0.0, notes: Collection[Note] = ()
    ) -> tuple[list[Hit], list[Withheld]]:
        """The best first, and the denied skills that would have stood among them.

        Of the notes, only `notes` are ranked. No boost lifts a match above `least`.
        """
        query = one_line(query[:_LONGEST_QUERY])
        asked = {handle(tag) for tag in (*tags, *(word for word in marked(query) if word.startswith("#")))}
        wanted = self._nearest_ids | {id_ for id_, note in self._notes.items() if note in notes}
        matches = self._matcher.match(query, wanted, limit + _CANDIDATES)
        boosts = {id_: self._boosts(id_, asked) for id_, match in matches.items() if match.relevance >= least}
        scores = {id_: _boosted(matches[id_].relevance, factors.values()) for id_, factors in boosts.items()}
        allowed: dict[int, Match] = {}
        withheld = []
        for id_ in sorted(scores, key=lambda id_: (-scores[id_], self._index.card(id_).name)):
            if len(allowed) == limit or scores[id_] < least:
                break
            if isinstance(skill := self._gated(id_), Withheld):
                withheld += [skill] if scores[id_] >= LOW else []
            else:
                allowed[id_] = matches[id_]
        hits = []
        for id_, why in self._matcher.why(query, allowed).items():
            why += [f"{reason} (odds ×{factor:.2g})" for reason, factor in boosts[id_].items()]
            hits.append(Hit(self._index.card(id_), scores[id_], why, self._notes.get(id_)))
        return hits, withheld[:limit]

    def _boosts(self, id_: int, asked: set[str]) -> dict[str, float]:
        """What the odds of a match are multiplied by, and why."""
        card, boosts = self._index.card(id_), {}
        if note := self._notes.get(id_):
            weight = note.weight(self.priors.today)
            return {f"noted {note.day}": weight} if weight < 1 else {}
        if stack := [name for name, ids in self._stack.items() if id_ in ids]:
            boosts[f"stack {', '.join(stack)}"] = 1.3
        if asked and (tags := sorted(asked.intersection([*card.tags, handle(card.domain)]))):
            boosts[f"asked for {', '.join(tags)}"] = 2.0
        if abs((utility := self.utility(card)) - NEUTRAL) > 0.01:
            boosts[f"utility {utility:.2f}"] = 4 ** (utility - NEUTRAL)
        if days := self._uses.get(card.name):
            boosts[f"recalled on {plural(days, 'day')}"] = 1 + min(days, 2) * 0.05
        if card.learned and card.learned >= str(self.priors.today - timedelta(7)):
            boosts["learned this week"] = 1.1
        return boosts

    def _id(self, card: Card) -> int:
        return self._index.ids[f"{card.bank}/{card.name}"]

    def _gated(self, id_: int) -> Card | Withheld:
        card = self._index.card(id_)
        reason = self._scope.denial(card)
        return Withheld(card.name, reason) if reason else card

    def _allowed(self, ids: Iterable[int]) -> list[Card]:
        return [
            card for card in (self._gated(id_) for id_ in ids if id_ in self._nearest_ids) if isinstance(card, Card)
        ]


def _boosted(relevance: float, factors: Iterable[float]) -> float:
    raised = relevance * math.prod(factors)
    return raised / (raised + 1 - relevance)


def _admitted(card: Card, top: Path) -> Sequence[str]:
    if not (records := list((top / ORIGINS_FOLDER / card.name).glob("*.json"))):
        return card.pinned
    rules = {rule_digest(rule): rule not in card.pinned_by_hand for rule in card.pinned}
    held = unadmitted(rules, {str(path): File(path.read_bytes()) for path in records})
    return [rule for rule in card.pinned if rule_digest(rule) not in held]
