"""Answer for every rule: `why`, `log` and `audit`, as plain data that has passed the scope gate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import date
from typing import TYPE_CHECKING

from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.delta import skill_delta
from skillbank.bank.history import SHALLOW, Commit, History, events_added
from skillbank.bank.ledger import Event, by_skill, read_events, standing, utility
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import LOCATIONS, StoredSkill
from skillbank.compiler.upkeep.rules import Rule, find_rules, rules_of
from skillbank.compiler.upkeep.said_again import hear, occasion, origin, recurrences
from skillbank.compiler.upkeep.staleness import Project
from skillbank.core.change import within
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, StoredSource, evidence_files
from skillbank.core.files import SKILL_FILE, Files
from skillbank.core.settings import load_settings

if TYPE_CHECKING:
    from skillbank.compiler.transcripts.dialogue import Dialogue

_SKILLS_A_COMMIT = 20
_EVENT_FIELDS = ("skill", "kind", "rating", "delta", "into", "note")


def why(banks: Banks, text: str, skill: str | None = None, limit: int = 10) -> Json:
    """`rules` are those that match `text`, each with its evidence; `more` counts those past the limit."""
    rules = find_rules(text, banks.skills(skill, LOCATIONS))
    histories = {store.root: History(store) for store in banks.stores.values()}
    shown = [_why_json(banks, rule, histories[rule.skill.store.root]) for rule in rules[:limit]]
    return {"rules": shown, "more": len(rules) - len(shown), **_gaps(histories.values())}


def log(banks: Banks, name: str | None = None, limit: int = 20) -> Json:
    """`commits`, newest first, each in terms of lessons and ledger events. With a name, also the skill's `utility`."""
    found: list[tuple[Commit, Store, History]] = []
    summary: Json = {}
    histories = [History(store) for store in banks.stores.values()]
    for store, history in zip(banks.stores.values(), histories, strict=True):
        events = read_events(store.root)
        commits = history.commits(limit=limit) if name is None else history.of_skill(name, events, limit)
        found += [(commit, store, history) for commit in commits]
        if name is not None and commits:
            if any(StoredSkill(store, name, location).exists for location in LOCATIONS):
                summary = {"utility": round(utility(by_skill(events).get(name, ()), date.today()), 3)}
            break
    if name is not None and not found:
        banks.locate(name, LOCATIONS)  # raises, unless the skill was only never committed
    found.sort(key=lambda entry: entry[0].time, reverse=True)
    return {**summary, "commits": [_log_json(banks, *entry, name) for entry in found[:limit]], **_gaps(histories)}


def audit(banks: Banks, dialogues: Sequence["Dialogue"] = ()) -> Json:
    """Each rule with what was said `again` after it was committed, and the paths and scripts of it that are `missing`.

    A recurrence that is not yet `assessed` can be recorded: give its `id` to `actions.assess` as one of the `words`.
    """
    rules = [rule for skill in banks.skills() for rule in rules_of(skill) if rule.item]
    heard = {}
    if dialogues:
        from skillbank.compiler.pipeline import analyse

        draft = analyse(dialogues, load_settings(None).triggers, {}, force=True).draft
        heard = hear(rules, dialogues, [*draft.lessons, *draft.candidates])
    entries, histories = [], {bank: History(store) for bank, store in banks.stores.items()}
    for bank, store in banks.stores.items():
        history, project = histories[bank], Project(store.root)
        assessed = {(event.skill, word) for event in standing(read_events(store.root)) for word in event.words}
        for rule in (rule for rule in rules if rule.skill.store is store):
            said = recurrences(origin(rule, history), heard.get(rule, ())) if rule.evidence or rule in heard else []
            again = [
                {**_source_json(s), "id": occasion(s), "assessed": (rule.skill.name, occasion(s)) in assessed}
                for s in said
            ]
            missing = project.missing(rule) if bank == "project" else []
            entries.append(
                {"skill": rule.skill.name, "bank": bank, "text": rule.text, "again": again, "missing": missing}
            )
    return {"rules": entries, **_gaps(histories.values())}


def _gaps(histories: Iterable[History]) -> Json:
    return {"missing_history": SHALLOW} if any(history.is_cut for history in histories) else {}


def _why_json(banks: Banks, rule: Rule, history: History) -> Json:
    skill, start = rule.skill, origin(rule, history)
    gone = "replaced" if rule.replaced_by else "deleted"
    return {
        "skill": skill.name,
        "bank": banks.bank_of(skill.store),
        "text": rule.text,
        "status": gone if rule.item is None else "archived" if skill.archived else "active",
        "replaced_by": rule.replaced_by,
        "file": f"{skill.folder}/{SKILL_FILE}",
        "line": rule.item.lines.start + 1 if rule.item else None,
        "commit": _commit_json(start.commit),
        "evidence": [_evidence_json(record, history) for record in (*start.first, *start.later)],
    }


def _evidence_json(record: Evidence, history: History) -> Json:
    arrival = history.arrival(record.id)
    return {
        **{key: getattr(record, key) for key in ("text", "date", "drafter", "reason", "gotcha", "supersedes")},
        "triggers": list(record.triggers),
        "sources": [_source_json(source) for source in record.sources],
        "commit": _commit_json(arrival[1] if arrival else None),
    }


def _source_json(source: StoredSource) -> Json:
    fields = {"quote": source.quote, "transcript": source.transcript, "turn": source.turn, "said": source.said}
    return {**fields, "ran": source.ran} if source.ran else fields


def _commit_json(commit: Commit | None) -> Json | None:
    if commit is None:
        return None
    return {"hash": commit.hash, "time": commit.time.isoformat(), "author": commit.author, "subject": commit.subject}


def _log_json(banks: Banks, commit: Commit, store: Store, history: History, only: str | None) -> Json:
    changed = [name for name in commit.skills if only in (None, name)]
    old, new = history.sides(commit, changed[:_SKILLS_A_COMMIT])
    events = [event for event in events_added(old, new) if only in (None, event.skill, event.into)]

    def denial(name: str) -> str | None:
        states = _states(store, name, _own_files(name, old), _own_files(name, new))
        return next(filter(None, (banks.denial(store, name, document) for document in states)), None)

    moved = [name for name in changed[:_SKILLS_A_COMMIT] if _own_files(name, old) != _own_files(name, new)]
    denied = {name: reason for name in [*moved, *(event.skill for event in events)] if (reason := denial(name))}
    skills = [
        {"name": name, "withheld": denied[name]}
        if name in denied
        else {"name": name, **_lessons_json(_own_files(name, old), _own_files(name, new))}
        for name in dict.fromkeys([*moved, *denied])
    ]
    if denied:  # A subject may quote a rule.
        commit = replace(commit, subject=f"A change to {', '.join(denied)}")
    told = [_event_json(event) for event in events if event.skill not in denied]
    return {**(_commit_json(commit) or {}), "skills": skills, "more": len(changed[_SKILLS_A_COMMIT:]), "events": told}


def _own_files(name: str, files: Files) -> Files:
    """From the bank or its archive, so that a move between them is not taken for the loss of its lessons."""
    return next(filter(None, (within(f"{location}/{name}", files) for location in LOCATIONS)), {})


def _states(store: Store, name: str, *sides: Files) -> Iterator[SkillDocument]:
    """The gate is asked about a skill as it was and as it is."""
    yield from (SkillDocument.among(files) for files in sides if SKILL_FILE in files)
    yield from (skill.document for location in LOCATIONS if (skill := StoredSkill(store, name, location)).exists)


def _lessons_json(before: Files, after: Files) -> Json:
    held = {item.text for item in SkillDocument.among(before).rules}
    records = [record for path, record in evidence_files(after).items() if path not in before]
    return {
        **asdict(skill_delta(before, after)),
        "confirmed": [record.text for record in records if record.text in held],
        "evidence": [
            {"text": record.text, "reason": record.reason, "sources": list(map(_source_json, record.sources))}
            for record in records
        ],
    }


def _event_json(event: Event) -> Json:
    return {key: value for key in _EVENT_FIELDS if (value := getattr(event, key)) not in (None, "")}
