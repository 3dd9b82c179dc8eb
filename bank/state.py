"""One person's state, in `<git dir>/smb/state.sqlite`. It is never committed."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from skillbank.bank.repository import Repository
from skillbank.core.errors import RepositoryError
from skillbank.core.text import one_line

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE rejected (text TEXT PRIMARY KEY, date TEXT NOT NULL)",
        "CREATE TABLE notes (id TEXT PRIMARY KEY, kind TEXT NOT NULL, text TEXT NOT NULL, day TEXT NOT NULL,"
        " expires TEXT, typed INTEGER NOT NULL, checkpoint TEXT, done INTEGER NOT NULL DEFAULT 0)",
        "CREATE TABLE checkpoints (id TEXT PRIMARY KEY, time TEXT NOT NULL, title TEXT NOT NULL)",
        "CREATE TABLE mined (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, model TEXT NOT NULL,"
        " messages TEXT NOT NULL, findings TEXT NOT NULL)",
        "CREATE TABLE decided (key TEXT PRIMARY KEY)",
    ),
    (
        "UPDATE OR REPLACE rejected SET text = redact_again(text)",
        "UPDATE notes SET text = redact_again(text)",
        "UPDATE checkpoints SET title = redact_again(title)",
        "UPDATE mined SET findings = redact_again(findings)",
    ),
)
"""The statements that bring each schema version to the next. Released entries never change."""


@contextmanager
def open_state(repository: Repository) -> Iterator[sqlite3.Connection]:
    """A connection inside one transaction, with the schema up to date."""
    path = _path(repository)
    path.parent.mkdir(exist_ok=True)
    with _explained(path), closing(sqlite3.connect(path, timeout=30)) as database:
        if _version(database, path) < len(MIGRATIONS):
            _migrate(database, path)
        with database:
            database.execute("BEGIN IMMEDIATE")
            yield database


def check_state(repository: Repository) -> None:
    """Raises if it is damaged. Nothing is written."""
    if has_state(repository):
        path = _path(repository)
        with _explained(path), closing(sqlite3.connect(path, timeout=30)) as database:
            if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(one_line(verdict))
            if _version(database, path):
                database.execute("SELECT count(json(findings)) FROM mined").fetchone()


def has_state(repository: Repository) -> bool:
    return _path(repository).exists()


def rejected_lessons(repository: Repository) -> list[str]:
    if not has_state(repository):
        return []
    with open_state(repository) as database:
        return [text for (text,) in database.execute("SELECT text FROM rejected")]


def reject_lessons(repository: Repository, texts: Iterable[str]) -> None:
    with open_state(repository) as database:
        rows = [(text, date.today().isoformat()) for text in texts]
        database.executemany("INSERT OR REPLACE INTO rejected VALUES (?, ?)", rows)


def unreject_lessons(repository: Repository, texts: Iterable[str]) -> None:
    with open_state(repository) as database:
        database.executemany("DELETE FROM rejected WHERE text = ?", [(text,) for text in texts])


def kept_pairs(repository: Repository) -> set[str]:
    """The ids of the pairs of rules that the person chose to keep, so that `smb tidy` asks no more."""
    if not has_state(repository):
        return set()
    with open_state(repository) as database:
        return {
            key.removeprefix("pair:") for (key,) in database.execute("SELECT key FROM decided WHERE key GLOB 'pair:*'")
        }


def keep_pairs(repository: Repository, ids: Sequence[str]) -> None:
    if ids:
        with open_state(repository) as database:
            database.executemany("INSERT OR IGNORE INTO decided VALUES (?)", [(f"pair:{id_}",) for id_ in ids])


def is_first_offer(repository: Repository, what: str) -> bool:
    """True once."""
    with open_state(repository) as database:
        return bool(database.execute("INSERT OR IGNORE INTO decided VALUES (?)", (f"offered:{what}",)).rowcount)


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise RepositoryError(f"{path} was written by a newer smb. Upgrade smb to use it.")
    return version


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    database.create_function("redact_again", 1, _redact_again)
    database.execute("PRAGMA secure_delete = ON")
    with database:
        database.execute("BEGIN IMMEDIATE")
        version = _version(database, path)  # Another run may have come first.
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            for statement in (*statements, f"PRAGMA user_version = {number}"):
                database.execute(statement)
    if version:
        database.execute("VACUUM")  # Free pages still hold the rows that an earlier version replaced.


def _redact_again(text: str) -> str:
    from skillbank.core.redaction import redact_again  # A prompt's hook opens the state, and must start quickly.

    return redact_again(text)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise RepositoryError(
            f"Cannot use {path}: {error}. If it is damaged, move it away; no skill is in it."
        ) from error


def _path(repository: Repository) -> Path:
    return repository.state_dir / "state.sqlite"
