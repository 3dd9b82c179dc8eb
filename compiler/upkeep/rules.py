"""A skill's rules with the evidence behind each, and ways to find one."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from skillbank.bank.stored_skill import StoredSkill
from skillbank.compiler.meaning.relations import relate
from skillbank.core.document import Item, SkillDocument
from skillbank.core.evidence import Evidence, read_evidence
from skillbank.core.text import squash
from skillbank.core.words import terms, words

_KEPT_IN_REWORDING = 0.5
_RARE_TERMS, _MOST_SCANNED, _MOST_NEAR, _LEAST_LIKENESS = 3, 50, 8, 0.2
_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Rule:
    skill: StoredSkill
    text: str
    item: Item | None
    """None if only its evidence is left: it was replaced, or deleted by hand."""
    evidence: Sequence[Evidence]
    replaced_by: str | None = None


def rules_of(skill: StoredSkill) -> list[Rule]:
    """A gotcha that came with a rule is part of that rule."""
    evidence = read_evidence(skill.files) if skill.is_learned else []
    backing, orphans = attribute(skill.document, evidence)
    gotchas = {squash(record.gotcha or "") for own in backing.values() for record in own}
    successors = {squash(record.supersedes or ""): record.text for record in evidence}
    return [
        *(Rule(skill, i.text, i, own) for i, own in backing.items() if own or squash(i.text) not in gotchas),
        *(Rule(skill, own[0].text, None, own, successors.get(key)) for key, own in orphans.items()),
    ]


def attribute(
    document: SkillDocument, evidence: Sequence[Evidence]
) -> tuple[dict[Item, list[Evidence]], dict[str, list[Evidence]]]:
    """Each item's records, also where it was reworded by hand or in a merge; and the rest, by their squashed text."""
    backing: dict[Item, list[Evidence]] = {item: [] for item in document.rules if item.text}
    by_text = {squash(item.text): item for item in reversed(backing)}
    learned = {squash(text or "") for record in evidence for text in (record.text, record.gotcha)}
    superseded = {squash(record.supersedes or "") for record in evidence}
    unexplained = [item for key, item in by_text.items() if key not in learned]
    orphans: dict[str, list[Evidence]] = defaultdict(list)
    for record in evidence:
        key = squash(record.text)
        if key not in by_text and key not in superseded and (item := _reworded(record.text, backing, unexplained)):
            by_text[key] = item
        (backing[by_text[key]] if key in by_text else orphans[key]).append(record)
    return backing, dict(orphans)


def _reworded(text: str, items: Iterable[Item], unexplained: Sequence[Item]) -> Item | None:
    if same := next((item for item in items if relate(text, item.text) == "same"), None):
        return same
    nearest = max(unexplained, key=lambda item: len(terms(text) & terms(item.text)), default=None)
    is_near = nearest and len(terms(text) & terms(nearest.text)) > _KEPT_IN_REWORDING * len(terms(text))
    return nearest if is_near else None


def find_rules(text: str, skills: Iterable[StoredSkill]) -> list[Rule]:
    """The rules that match in the closest way in which any does: whole, in part, by a quote, or in other words."""
    phrase, wanted = _phrase(text), terms(text)
    if not squash(text):
        return []
    rules = [rule for skill in skills if _may_hold(skill, wanted) for rule in rules_of(skill)]
    ways: list[Callable[[Rule], bool]] = [
        lambda rule: squash(rule.text) == squash(text),
        lambda rule: phrase in _phrase(rule.text),
        lambda rule: any(phrase in _phrase(said) for said in _said_with(rule)),
        lambda rule: bool(wanted) and (wanted <= terms(rule.text) or relate(text, rule.text) == "same"),
    ]
    for matches in ways:
        if found := list(filter(matches, rules)):
            return [rule for rule in found if rule.item] or found
    return []


def _may_hold(skill: StoredSkill, wanted: frozenset[str]) -> bool:
    """Parsing Markdown is the cost of a search, and this spares most of it."""
    body = unicodedata.normalize("NFKD", skill.document.body).encode("ascii", "ignore").decode().lower()
    return skill.is_learned or all(term[:4] in body for term in wanted if term.isascii())


def _said_with(rule: Rule) -> list[str]:
    own = [rule.skill.document.source(rule.item)] if rule.item else []
    learned = [(r.text, r.gotcha, r.reason, *(source.quote for source in r.sources)) for r in rule.evidence]
    return [*own, *(text for texts in learned for text in texts if text)]


def _phrase(text: str) -> str:
    return f" {' '.join(word for word in words(text) if word[0].isalnum())} "


class Lookalikes(Generic[_T]):
    """Things by their text, to find the few that are worth comparing with another text."""

    def __init__(self, entries: Iterable[tuple[str, _T]] = ()) -> None:
        self._by_term: dict[str, list[tuple[frozenset[str], _T]]] = {}
        for text, entry in entries:
            self.add(text, entry)

    def add(self, text: str, entry: _T) -> None:
        for term in terms(text):
            self._by_term.setdefault(term, []).append((terms(text), entry))

    def near(self, text: str) -> list[_T]:
        """The most alike first. They share one of the text's rarest terms, and a fifth of all that the two have."""
        own = terms(text)
        shared = sorted((self._by_term[term] for term in sorted(own) if term in self._by_term), key=len)
        found = (pair for pairs in shared[:_RARE_TERMS] for pair in pairs[:_MOST_SCANNED])
        scored = sorted(((len(own & other) / len(own | other), entry) for other, entry in found), key=lambda s: -s[0])
        return list(dict.fromkeys(entry for likeness, entry in scored if likeness >= _LEAST_LIKENESS))[:_MOST_NEAR]
