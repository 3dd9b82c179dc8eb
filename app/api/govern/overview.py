"""The bank at a glance, and one skill in full, as plain data that has passed the scope gate."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from functools import partial

from skillbank.api.govern import provenance
from skillbank.api.recall import queries
from skillbank.api.recall.addresses import PARTS, addressed_skills
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.block.marks import skills_in
from skillbank.bank.history import History
from skillbank.bank.ledger import PULL, by_skill, read_events, utility
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, StoredSkill, active_skill, stored_skills
from skillbank.compiler.upkeep.rules import rules_of
from skillbank.core.evidence import Evidence, evidence_for
from skillbank.core.files import SKILL_HOMES
from skillbank.core.trace import abstract, trace
from skillbank.router.card import Card
from skillbank.router.library import Library
from skillbank.router.matching import LOW
from skillbank.router.scope import Withheld

CARDS = 48
_TRACED_COMMITS = 50


def cards(banks: Banks, query: str = "", start: int = 0, count: int = CARDS, *, clearance: bool = False) -> Json:
    """Some of the skills, and their `total`."""
    skills = {skill["name"]: skill for skill in queries.list_skills(banks.folder, clearance=clearance)}
    names = banks.reader.ask(partial(_matching, query.strip())) if query.strip() else list(skills)
    return {"total": len(names), "cards": [_typed(banks, skills[name]) for name in names[start : start + count]]}


def usage(banks: Banks, block: str) -> list[Json]:
    """What each skill costs `always` and loaded whole, and how it reaches an agent. The unused come first."""

    def work(library: Library) -> list[Json]:
        recalls, listed = library.last_recalls(), skills_in(block)
        return [
            {
                "name": card.name,
                "always": card.listed_tokens,
                "tokens": card.tokens,
                "recalled": recalls.get(card.name),
                "in_block": card.name in listed,
            }
            for card in library.skills()
            if isinstance(card, Card)
        ]

    return sorted(banks.reader.ask(work), key=lambda skill: (skill["recalled"] or "", -skill["tokens"]))


def details(banks: Banks, name: str, *, clearance: bool = False) -> Json:
    """As `queries.show_skill`, with the skill's source, trace, quotes and MCP addresses."""
    skill = banks.locate(name)
    shown = _typed(banks, queries.show_skill(banks.folder, name, clearance=clearance))
    if "withheld" in shown:
        return shown
    address = next(address for address, each in addressed_skills(banks.folder).items() if each["name"] == name)
    return {
        **shown,
        "text": skill.document.text,
        "trace": [asdict(level) for level in trace(name, skill.document)],
        "rules": _rules_json(banks, skill) if skill.is_learned else [],
        "addresses": [f"{address}/{part}" for part in PARTS],
    }


def archived(banks: Banks) -> list[Json]:
    skills = [skill for store in banks.stores.values() for skill in stored_skills(store, ARCHIVE_FOLDER)]
    return [_withheld(banks, skill) or {"name": skill.name, "abstract": abstract(skill.document)} for skill in skills]


def utility_over_time(banks: Banks) -> list[Json]:
    """Each assessed skill with its `utility` today, lowest first, and the `points` at which that moved."""
    found = []
    for store in banks.stores.values():
        for name, events in by_skill(read_events(store.root)).items():
            points = [
                {"time": event.time, "kind": event.kind, "utility": utility(events[:count], event.day)}
                for count, event in enumerate(events, 1)
                if event.kind in PULL
            ]
            if points and (skill := active_skill(store, name)).exists and not _withheld(banks, skill):
                found.append({"name": name, "utility": utility(events, date.today()), "points": points})
    return sorted(found, key=lambda skill: skill["utility"])


def repeated(banks: Banks, *, clearance: bool = False) -> list[Json]:
    """The rules of `provenance.audit` that were said again."""
    return [rule for rule in provenance.audit(_Learned(banks.folder, clearance=clearance))["rules"] if rule["again"]]


class _Learned(Banks):
    """Only evidence shows that a rule was repeated, and parsing all the other skills takes seconds."""

    def skills(self, name: str | None = None, locations: Sequence[str] = SKILL_HOMES) -> list[StoredSkill]:
        return [skill for skill in super().skills(name, locations) if skill.is_learned]


def _matching(query: str, library: Library) -> list[str]:
    """What a search finds, then the skills that have the query in their name or a word that begins with each word."""
    skills = library.skills()
    hits, withheld = library.search(query, len(skills), least=LOW)
    beginnings = [re.compile(rf"(?<![^\W_]){re.escape(word)}", re.IGNORECASE) for word in query.split()]

    def has_words(card: Card) -> bool:
        text = f"{card.name} {card.description} {library.body(card)}"
        return all(beginning.search(text) for beginning in beginnings)

    named = [skill for skill in skills if query.casefold() in skill.name.casefold()]
    begun = [skill for skill in skills if isinstance(skill, Card) and has_words(skill)]
    found: list[Card | Withheld] = [*(hit.card for hit in hits), *withheld, *named, *begun]
    return list(dict.fromkeys(skill.name for skill in found))


def _rules_json(banks: Banks, skill: StoredSkill) -> list[Json]:
    """Each rule with its quotes, who committed each and when, and the wording that it `was` learned in."""
    rules, history = rules_of(skill), History(skill.store)
    orphans = [rule for rule in rules if not (rule.item or rule.replaced_by)]
    commits = provenance.log(banks, skill.name, _TRACED_COMMITS)["commits"] if orphans else ()
    rewordings = [pair for commit in commits for each in commit["skills"] for pair in each.get("replaced", ())]

    def former_evidence(text: str) -> Sequence[Evidence]:
        """Only git can tell which rule was put in wholly other words."""
        for old, new in rewordings:  # newest first
            text = old if new == text else text
        return next((rule.evidence for rule in orphans if text.startswith(rule.text.rstrip("."))), ())

    def quotes(record: Evidence) -> list[Json]:
        arrival = history.arrival(record.id)
        return [{**vars(s), "added": record.date, "by": arrival and arrival[1].author} for s in record.sources]

    shown = []
    for rule in rules:
        if rule.item:
            evidence = rule.evidence or former_evidence(skill.document.whole_text(rule.item))
            was = evidence[-1].text if evidence and not evidence_for(rule.text, evidence) else None
            shown.append({"text": rule.text, "was": was, "sources": [q for each in evidence for q in quotes(each)]})
    return shown


def _withheld(banks: Banks, skill: StoredSkill) -> Json | None:
    reason = banks.denial(skill.store, skill.name, skill.document)
    return {"name": skill.name, "withheld": reason} if reason else None


def _typed(banks: Banks, skill: Json) -> Json:
    if "withheld" in skill:
        return skill
    return {**skill, "memory_type": banks.locate(skill["name"]).document.metadata.get("memory-type")}
