"""The bank at a glance, and one skill in full, as plain data that has passed the scope gate."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from skillbank.api.govern import provenance
from skillbank.api.recall import queries
from skillbank.api.recall.addresses import PARTS, addressed_skills
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.ledger import PULL, by_skill, read_events, utility
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, StoredSkill, active_skill, stored_skills
from skillbank.compiler.upkeep.rules import rules_of
from skillbank.core.files import SKILL_HOMES
from skillbank.core.trace import abstract, trace

_CARDS = 48


def cards(banks: Banks, query: str = "", start: int = 0, *, clearance: bool = False) -> Json:
    """Some of the skills, and their `total`. A query keeps what a search finds, then the names that hold it."""
    skills = {skill["name"]: skill for skill in queries.list_skills(banks.folder, clearance=clearance)}
    names = [name for name in skills if query.strip().casefold() in name.casefold()]
    if query.strip():
        found = queries.search(banks.folder, query, limit=_CARDS, clearance=clearance)
        hits = [hit for hit in found["hits"] if hit["level"] != "noise"]
        names = list(dict.fromkeys([*(skill["name"] for skill in (*hits, *found["withheld"])), *names]))
    return {"total": len(names), "cards": [_typed(banks, skills[name]) for name in names[start : start + _CARDS]]}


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
        "rules": [
            {"text": rule.text, "sources": [vars(source) for record in rule.evidence for source in record.sources]}
            for rule in rules_of(skill)
            if rule.item and skill.is_learned
        ],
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


def _withheld(banks: Banks, skill: StoredSkill) -> Json | None:
    reason = banks.denial(skill.store, skill.name, skill.document)
    return {"name": skill.name, "withheld": reason} if reason else None


def _typed(banks: Banks, skill: Json) -> Json:
    if "withheld" in skill:
        return skill
    return {**skill, "memory_type": banks.locate(skill["name"]).document.metadata.get("memory-type")}
