"""Assessments of each skill and actions on it, such as archiving, and the utility computed from them.

An event is a file of its own in `.agents/ledger/`, written once, so branches merge without a conflict. Every recall
may load this module: it imports nothing heavy.
"""

import json
import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

LEDGER_FOLDER = ".agents/ledger"
FORMAT = 1
NEUTRAL = 0.5
HALF_LIFE_DAYS = 180
# How much of the way to its score an assessment moves utility. One correction takes any utility below neutral.
PULL = {"accepted": 0.2, "ignored": 0.05, "corrected": 0.5, "rated": 0.3}


class Event(NamedTuple):
    time: str
    """ISO 8601, in UTC."""
    skill: str
    kind: str
    """An assessment (a key of `PULL`), or archived, restored, merged, forgotten or reverted."""
    id: str = ""
    by: str = ""
    note: str = ""
    rating: int | None = None
    delta: float | None = None
    """What it did to the utility that its author saw. Utility is never computed from this."""
    into: str = ""
    """The skill that this one was merged into."""
    words: Sequence[str] = ()
    """Digests of the quotes that were withdrawn, or that a correction rests on."""
    undoes: Sequence[str] = ()
    """The commit that was reverted, and the ids of its events, which no longer count."""
    linked: bool = False
    """Whether the skill lost a link in `.claude/skills`, which it gets back when it returns."""

    @property
    def path(self) -> str:
        return f"{LEDGER_FOLDER}/{self.day}-{self.id}.json"

    @property
    def day(self) -> date:
        return date.fromisoformat(self.time[:10])

    @property
    def score(self) -> float:
        return (self.rating or 0) / 100 if self.kind == "rated" else float(self.kind == "accepted")


def utilities(root: Path, today: date) -> dict[str, float]:
    """From 0 to 1, by skill. A skill that is absent has `NEUTRAL`."""
    return {name: utility(own, today) for name, own in by_skill(read_events(root)).items()}


def utility(events: Sequence[Event], today: date) -> float:
    """Replay one skill's events, oldest first. Between them, and since the last, utility fades toward neutral."""
    value, then = NEUTRAL, today
    for event in events:
        if event.kind in PULL:
            value = _faded(value, then, event.day)
            value, then = value + PULL[event.kind] * (event.score - value), event.day
    return _faded(value, then, today)


def by_skill(events: Sequence[Event]) -> dict[str, list[Event]]:
    """The events that count. A merged skill's assessments go to the skill that it was merged into."""
    found: dict[str, list[Event]] = {}
    for event in standing(events):
        if event.kind == "merged":
            assessments = [old for old in found.pop(event.skill, ()) if old.kind in PULL]
            found[event.into] = _in_order([*found.get(event.into, ()), *assessments])
        else:
            found.setdefault(event.skill, []).append(event)
    return found


def withdrawn(events: Sequence[Event]) -> set[str]:
    """Digests of the quotes that were forgotten or reverted, so that no lesson is made from them again."""
    return {word for event in standing(events) if event.kind not in PULL for word in event.words}


def standing(events: Sequence[Event]) -> list[Event]:
    """Leave out what was reverted, unless that was reverted in turn."""
    undone: set[str] = set()
    for event in reversed(events):
        if event.id not in undone:
            undone.update(event.undoes)
    return [event for event in events if event.id not in undone]


def read_events(root: Path) -> list[Event]:
    """Oldest first. A damaged file is passed over, so that it never stops a recall."""
    if not (root / LEDGER_FOLDER).is_dir():
        return []
    paths = (entry.path for entry in os.scandir(root / LEDGER_FOLDER) if entry.is_file())
    return _in_order(event for path in paths if (event := parse_event(Path(path).read_bytes())))


def parse_event(data: bytes) -> Event | None:
    try:
        record = json.loads(data)
        event = Event(**{key: record[key] for key in Event._fields if key in record})
        texts = (event.skill, event.kind, event.id, event.by, event.note, event.into, *event.words, *event.undoes)
        sound = event.day and 0 <= event.score <= 1 and all(isinstance(text, str) for text in texts)
        return event if sound and record["format"] == FORMAT and abs(event.delta or 0) <= 1 else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.time, event.id))


def _faded(value: float, since: date, until: date) -> float:
    kept: float = 0.5 ** (max(0, (until - since).days) / HALF_LIFE_DAYS)
    return NEUTRAL + (value - NEUTRAL) * kept
