"""How alike two rules look. This is a guess: it picks and orders what a person is shown, and removes nothing."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from skillbank.compiler.subjects.choose import GENERAL, named_subject
from skillbank.compiler.text.english import PROHIBITION
from skillbank.core.rule_key import rule_key
from skillbank.core.words import terms

ALIKE = 0.4
"""From this likeness on, a pair is worth a person's look."""
_RARE_TERMS, _MOST_SCANNED, _MOST_NEAR = 4, 50, 8
_ASIDE = re.compile(r"(?<!\bdo) (?:not|never|instead of|rather than|because|since) |[;,] (?=\S+ \S+ \S)")
_T = TypeVar("_T")


def likeness(one: str, other: str) -> float:
    """The share of their terms that the two have in common, from 0 to 1 (Dice's coefficient)."""
    ours, theirs = _traits(one), _traits(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


class Shaped(Protocol):
    @property
    def whole(self) -> str: ...
    @property
    def has_steps(self) -> bool: ...


def is_comparable(one: Shaped, other: Shaped) -> bool:
    """A procedure's few words of purpose look like any line on its subject, so against a line its steps count too."""
    return one.has_steps == other.has_steps or likeness(one.whole, other.whole) >= ALIKE


def reads_like(one: str, other: str) -> bool:
    """Whether one probably says the other again. Good enough to count repetitions, and for nothing more."""
    if bool(PROHIBITION.match(one)) != bool(PROHIBITION.match(other)):
        return False
    fewer, more = sorted(map(_main_terms, (one, other)), key=len)
    return rule_key(one) == rule_key(other) or (bool(fewer) and fewer <= more and 2 * len(fewer) >= len(more))


def match_reworded(gone: Iterable[str], come: Iterable[str]) -> dict[str, str]:
    """After an edit, the new wording of each rule that seems to live on, by its old key. The closest match first."""
    index, found = Lookalikes((text, text) for text in come), dict[str, str]()
    alike = [(old, new) for old in gone for new in index.near(old)]
    for old, new in sorted(alike, key=lambda pair: -likeness(*pair)):
        if rule_key(old) not in found and new not in found.values() and not terms(old).isdisjoint(terms(new)):
            found[rule_key(old)] = new
    return found


def _main_terms(text: str) -> frozenset[str]:
    """Those of the rule itself: "Use pnpm, not npm" is about pnpm."""
    return next(filter(None, map(terms, _ASIDE.split(text))), frozenset())


@lru_cache(maxsize=1 << 15)
def _traits(text: str) -> frozenset[str]:
    """The subject counts as one more term, so that "Use tabs" meets "Use spaces"."""
    subject = named_subject(text)
    return terms(text) if subject == GENERAL else terms(text) | {f"subject:{subject}"}


class Lookalikes(Generic[_T]):
    """Things by their text, to find those that look like another text without comparing it with each."""

    def __init__(self, entries: Iterable[tuple[str, _T]] = ()) -> None:
        self._by_trait: dict[str, list[tuple[str, _T]]] = {}
        for text, entry in entries:
            self.add(text, entry)

    def add(self, text: str, entry: _T) -> None:
        for trait in _traits(text):
            self._by_trait.setdefault(trait, []).append((text, entry))

    def near(self, text: str) -> list[_T]:
        """The most alike first. Only those that share one of the text's rarest terms are looked at."""
        shared = sorted((self._by_trait[trait] for trait in sorted(_traits(text)) if trait in self._by_trait), key=len)
        found = (pair for pairs in shared[:_RARE_TERMS] for pair in pairs[-_MOST_SCANNED:])
        scored = sorted(((likeness(text, other), entry) for other, entry in found), key=lambda pair: -pair[0])
        return list(dict.fromkeys(entry for score, entry in scored if score >= ALIKE))[:_MOST_NEAR]
