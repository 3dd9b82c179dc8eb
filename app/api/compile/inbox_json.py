"""The inbox as a list in which a person can tell the entries apart."""

from contextlib import suppress
from pathlib import Path

from skillbank.api.compile.mining import backlog, open_backlog
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.inbox import Entry, HandedIn, Inbox, Noted, Proposed
from skillbank.bank.store import Store
from skillbank.compiler.drafters.model.answer import parse_answer
from skillbank.core.errors import InputError
from skillbank.core.text import one_line, shorten

_SUMMARY_CHARACTERS = 140


def inbox_json(store: Store, banks: Banks) -> Json:
    """`lessons` counts those of earlier conversations that a review would offer."""
    inbox, mined = Inbox(store.root), open_backlog(store, backlog(store), banks)
    entries = inbox.entries()
    return {
        "noted": sum(isinstance(entry, Noted) for entry in entries),
        "lessons": len(mined.lessons) + len(mined.candidates),
        "entries": [
            {
                "id": entry.id,
                "kind": type(entry).__name__,
                "origin": getattr(entry, "origin", ""),
                "summary": shorten(one_line(_summary(entry, store, banks)), _SUMMARY_CHARACTERS),
                "time": inbox.arrival(entry).isoformat(timespec="minutes"),
            }
            for entry in entries
            if not isinstance(entry, Noted)
        ],
    }


def _summary(entry: Entry, store: Store, banks: Banks) -> str:
    if isinstance(entry, Proposed):
        change = entry.change
        if banks.change_denial(store, change):
            return f"Change {change.name}"
        action = (change.subject or f"{change.action} {change.name}").split(": ", 1)[-1]
        return action[:1].upper() + action[1:]
    if not isinstance(entry, HandedIn):
        return "A damaged entry"
    with suppress(InputError):
        if entry.answer and (lessons := parse_answer(entry.answer)["lessons"]):
            skills = ", ".join(dict.fromkeys(each["skill"] for each in lessons if each.get("skill")))
            return f"Learn{f' for {skills}' * bool(skills)}: {' '.join(each['text'] for each in lessons)}"
    return f"Learn from: {entry.transcript or Path(entry.path or '').name}"
