"""Working memory: one person's notes and checkpoints, kept in their state and never committed."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from typing import Literal

from skillbank.bank.repository import Repository
from skillbank.bank.state import has_state, open_state
from skillbank.core.errors import InputError

NoteKind = Literal["blocker", "status", "decision", "error", "pattern"]
OPEN_WORK: tuple[NoteKind, ...] = ("blocker", "status")
"""The kinds that recall never filters out."""
KEPT_CHECKPOINTS = 50
_FADING = ((0, 1.0), (7, 0.8), (30, 0.5))
_FADED = 0.3
_NEWEST_FIRST = "SELECT id FROM checkpoints ORDER BY time DESC"
_COLUMNS = "id, kind, text, day, expires, typed, checkpoint"


@dataclass(frozen=True)
class Note:
    id: str
    """A hash of the kind and the text, so that the same note is not stored twice."""
    kind: NoteKind
    text: str
    day: str
    expires: str | None = None
    """The last day on which it counts."""
    typed: bool = True
    """Whether these are the person's own words. No others may become a lesson."""
    checkpoint: str | None = None

    def weight(self, today: date) -> float:
        age = (today - date.fromisoformat(self.day)).days
        return next((weight for days, weight in _FADING if age <= days), _FADED)


@dataclass(frozen=True)
class Checkpoint:
    id: str
    """The same for one conversation, however far it has grown."""
    time: str
    title: str


def read_notes(repository: Repository, today: date) -> list[Note]:
    """Those that still count, newest first. A checkpoint's status counts until a later checkpoint is made."""
    if not has_state(repository):
        return []
    live = f"""SELECT {_COLUMNS} FROM notes WHERE NOT done AND (expires IS NULL OR expires >= ?)
        AND (kind != 'status' OR checkpoint IS NULL OR checkpoint = ({_NEWEST_FIRST}))
        ORDER BY day DESC, rowid DESC"""
    with open_state(repository) as database:
        return [_note(row) for row in database.execute(live, (str(today),))]


def last_checkpoint(repository: Repository) -> str | None:
    if not has_state(repository):
        return None
    with open_state(repository) as database:
        return next((id_ for (id_,) in database.execute(_NEWEST_FIRST)), None)


def add_note(repository: Repository, note: Note) -> bool:
    """Whether it is new. Saying a note again renews it, but an agent cannot take over the person's own."""
    with open_state(repository) as database:
        known = database.execute("SELECT typed FROM notes WHERE id = ? AND NOT done", (note.id,)).fetchone()
        if not known or note.typed or not known[0]:
            _insert(database, "REPLACE", [note])
    return not known


def close_note(repository: Repository, id_: str) -> Note:
    """The row stays, so that the next checkpoint of the same conversation does not bring the note back."""
    with open_state(repository) as database:
        query = f"SELECT {_COLUMNS} FROM notes WHERE id = ? AND NOT done"
        # Ids are hexadecimal, and SQLite cannot be asked for an argument that was not valid UTF-8.
        row = database.execute(query, (id_,)).fetchone() if id_.isascii() else None
        if row is None:
            raise InputError(f"There is no note {id_!r}. `smb note` lists them.")
        database.execute("UPDATE notes SET done = 1 WHERE id = ?", (id_,))
    return _note(row)


def save_checkpoint(repository: Repository, checkpoint: Checkpoint, notes: Sequence[Note]) -> None:
    """Replaces an earlier one of the same conversation. The oldest are deleted, but not their lasting notes."""
    with open_state(repository) as database:
        database.execute("DELETE FROM notes WHERE checkpoint = ? AND NOT done", (checkpoint.id,))
        database.execute("REPLACE INTO checkpoints VALUES (?, ?, ?)", astuple(checkpoint))
        _insert(database, "INSERT OR IGNORE", notes[::-1])  # they are read newest first
        newest = f"{_NEWEST_FIRST} LIMIT {KEPT_CHECKPOINTS}"
        database.execute(f"DELETE FROM checkpoints WHERE id NOT IN ({newest})")
        database.execute(f"DELETE FROM notes WHERE (done OR kind = 'status') AND checkpoint NOT IN ({newest})")


def read_checkpoints(repository: Repository) -> dict[Checkpoint, list[Note]]:
    """Newest first, each with its notes."""
    if not has_state(repository):
        return {}
    own = f"SELECT {_COLUMNS} FROM notes WHERE checkpoint = ? AND NOT done ORDER BY rowid DESC"
    with open_state(repository) as database:
        rows = database.execute("SELECT id, time, title FROM checkpoints ORDER BY time DESC").fetchall()
        return {Checkpoint(*row): list(map(_note, database.execute(own, row[:1]))) for row in rows}


def _insert(database: sqlite3.Connection, verb: str, notes: Iterable[Note]) -> None:
    database.executemany(f"{verb} INTO notes ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", map(astuple, notes))


def _note(row: tuple[str, NoteKind, str, str, str | None, int, str | None]) -> Note:
    return Note(*row[:5], typed=bool(row[5]), checkpoint=row[6])
