"""The derived index: SQLite with FTS5. It can be deleted at any time."""

import json
import sqlite3
import weakref
import zlib
from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

from skillbank.router.card import NOTES, Card, Contents, handle
from skillbank.router.fts_text import indexed_text

VERSION = 8
"""Raise it with any change to the tables, to `Card` or to what is indexed."""
FIELDS = ("name", "description", "body")
_RULE_TABLES = ("rule_words", "rule_subjects")
_INDEXED_BODY, _EMBEDDED_BODY = 8000, 1500
_DAYS_OF_USE = 30
_TOKENIZER = "content='', tokenize='porter unicode61 remove_diacritics 2'"
_TABLES = (
    # An id is never used again, so a reader cannot take a new card for one that another run has removed.
    "CREATE TABLE cards (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, stamp TEXT, pins INTEGER, packed BLOB)",
    "CREATE TABLE bodies (id INTEGER PRIMARY KEY, packed BLOB)",
    "CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB)",
    "CREATE TABLE handles (handle TEXT, id INTEGER, kind TEXT, PRIMARY KEY (handle, id, kind)) WITHOUT ROWID",
    "CREATE TABLE uses (name TEXT, day TEXT, PRIMARY KEY (name, day)) WITHOUT ROWID",
    "CREATE TABLE recalls (name TEXT PRIMARY KEY, day TEXT) WITHOUT ROWID",
    "CREATE TABLE rules (id INTEGER PRIMARY KEY AUTOINCREMENT, card INTEGER, taught INTEGER, text TEXT, subjects TEXT)",
    "CREATE INDEX rules_by_card ON rules (card, taught)",
    *(f"CREATE VIRTUAL TABLE {table} USING fts5(text, {_TOKENIZER})" for table in _RULE_TABLES),
    # A table for each field, because FTS5 would let a long body weaken the words of the description.
    *(f"CREATE VIRTUAL TABLE {field} USING fts5(text, {_TOKENIZER})" for field in FIELDS),
    f"PRAGMA user_version = {VERSION}",
)


class Index:
    """Cards by id. Each has a key that says where it came from, and a stamp that changes when its source does."""

    def __init__(self, path: Path | None) -> None:
        """With no path the index lives in memory. Raises `sqlite3.DatabaseError` if the file is of no use."""
        self.database = sqlite3.connect(path or ":memory:", timeout=120, check_same_thread=False)
        weakref.finalize(self, self.database.close)
        self.database.execute("PRAGMA synchronous = OFF")
        self.ids: dict[str, int] = {}
        self.card = lru_cache(maxsize=1024)(self._card)

    def refresh(self, stamps: Mapping[str, str], read: Callable[[str, str], Contents]) -> None:
        """Bring the index into step with `stamps`, reading only what is new or changed."""
        if self._version() != VERSION or self._stamps() != stamps:
            with self.database:
                self.database.execute("BEGIN IMMEDIATE")  # another run may have done the work while this one waited
                self._create()
                stored = self._stamps()
                for key, _ in stored.items() - stamps.items():
                    self._remove(key)
                for key, stamp in sorted(stamps.items() - stored.items()):
                    self._add(key, stamp, read(key, stamp))
            self.card.cache_clear()
        self.ids = dict(self.database.execute("SELECT key, id FROM cards"))

    def in_memory(self) -> "Index":
        copy = Index(None)
        self.database.backup(copy.database)
        return copy

    def body(self, id_: int) -> str:
        return self._unpack("bodies", id_)

    def bm25(self, field: str, phrases: Iterable[str]) -> list[tuple[int, float]]:
        """FTS5's score for each card that has any of the phrases in this field."""
        query = f"SELECT rowid, -bm25({field}) FROM {field} WHERE {field} MATCH ?"
        return self.database.execute(query, (" OR ".join(f'"{phrase}"' for phrase in phrases),)).fetchall()

    def rules_with(self, word: str) -> list[int]:
        return self._rules_in("rule_words", word)

    def rules_about(self, subject: str) -> list[int]:
        return self._rules_in("rule_subjects", subject.replace("-", ""))

    def rule_counts(self) -> tuple[int, int]:
        """All of them, and those that were taught."""
        total, taught = self.database.execute(
            "SELECT count(*), total(taught) FROM rules INDEXED BY rules_by_card"
        ).fetchone()
        return total, int(taught)

    def rule(self, id_: int) -> tuple[int, bool, str]:
        """Its card, whether it was taught, and its text."""
        row = self.database.execute("SELECT card, taught, text FROM rules WHERE id = ?", (id_,)).fetchone()
        return row or (0, False, "")

    def named(self, text: str) -> list[tuple[int, str]]:
        """The cards whose name, tag or entity this is, each with the kind of handle that it is to them."""
        return self.database.execute("SELECT id, kind FROM handles WHERE handle = ?", (handle(text),)).fetchall()

    def with_pins(self) -> list[int]:
        return [id_ for (id_,) in self.database.execute("SELECT id FROM cards WHERE pins")]

    def vectors(self, embed: Callable[[str, str], bytes]) -> list[tuple[int, bytes]]:
        """Each card's vector. A missing one is made and saved at once, so that an interrupted run loses nothing."""
        for (id_,) in self.database.execute("SELECT id FROM cards EXCEPT SELECT id FROM vectors").fetchall():
            card = self.card(id_)
            name = "" if card.bank == NOTES else card.name.replace("-", " ")
            vector = embed(name, f"{card.description}\n{self.body(id_)[:_EMBEDDED_BODY]}")
            with self.database:
                self.database.execute("REPLACE INTO vectors SELECT id, ? FROM cards WHERE id = ?", (vector, id_))
        return self.database.execute("SELECT id, vector FROM vectors").fetchall()

    def uses(self, today: date) -> dict[str, int]:
        """On how many of the last days each skill was handed out."""
        counts = "SELECT name, count(*) FROM uses WHERE day > ? AND day < ? GROUP BY name"
        return dict(self.database.execute(counts, (str(today - timedelta(_DAYS_OF_USE)), str(today))))

    def record_use(self, names: Iterable[str], today: date, recalled: Iterable[str] = ()) -> None:
        with self.database:
            self.database.executemany("REPLACE INTO recalls VALUES (?, ?)", [(name, str(today)) for name in recalled])
            self.database.executemany("INSERT OR IGNORE INTO uses VALUES (?, ?)", [(n, str(today)) for n in names])
            self.database.execute("DELETE FROM uses WHERE day <= ?", (str(today - timedelta(_DAYS_OF_USE)),))

    def recalls(self) -> dict[str, str]:
        """The last day on which anything of each skill was handed out."""
        return dict(self.database.execute("SELECT name, day FROM recalls"))

    def _rules_in(self, table: str, word: str) -> list[int]:
        query = f"SELECT rowid FROM {table} WHERE {table} MATCH ?"
        return [id_ for (id_,) in self.database.execute(query, (f'"{word}"',))]

    def _card(self, id_: int) -> Card:
        return Card(**json.loads(self._unpack("cards", id_)))

    def _unpack(self, table: str, id_: int) -> str:
        """zlib's checksum tells of damage that SQLite does not notice."""
        row = self.database.execute(f"SELECT packed FROM {table} WHERE id = ?", (id_,)).fetchone()
        try:
            return zlib.decompress(row[0]).decode()
        except (TypeError, zlib.error) as error:
            raise sqlite3.DatabaseError(f"a row of {table} is missing or damaged") from error

    def _version(self) -> int:
        return int(self.database.execute("PRAGMA user_version").fetchone()[0])

    def _stamps(self) -> dict[str, str]:
        return dict(self.database.execute("SELECT key, stamp FROM cards"))

    def _create(self) -> None:
        if self._version() != VERSION:
            for statement in _TABLES:  # fails on the tables of another version, which are then thrown away
                self.database.execute(statement)

    def _add(self, key: str, stamp: str, contents: Contents) -> None:
        card, body, rules = contents
        row = (key, stamp, bool(card.pinned), zlib.compress(json.dumps(vars(card)).encode()))
        id_ = self.database.execute("INSERT INTO cards VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        self.database.execute("INSERT INTO bodies VALUES (?, ?)", (id_, zlib.compress(body.encode())))
        self.database.executemany("INSERT OR IGNORE INTO handles VALUES (?, ?, ?)", _handles(id_, card))
        for field, text in _texts(card, body):
            self.database.execute(f"INSERT INTO {field}(rowid, text) VALUES (?, ?)", (id_, text))
        for rule in rules:
            subjects = " ".join(rule.subjects).replace("-", "")
            values = (id_, rule.is_taught, rule.text, subjects)
            own = self.database.execute("INSERT INTO rules VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
            for table, text in zip(_RULE_TABLES, (indexed_text(rule.text), subjects), strict=True):
                self.database.execute(f"INSERT INTO {table}(rowid, text) VALUES (?, ?)", (own, text))

    def _remove(self, key: str) -> None:
        (id_,) = self.database.execute("SELECT id FROM cards WHERE key = ?", (key,)).fetchone()
        card = self._card(id_)
        for field, text in _texts(card, self.body(id_)):  # a contentless FTS5 table needs the text to delete it
            self.database.execute(f"INSERT INTO {field}({field}, rowid, text) VALUES ('delete', ?, ?)", (id_, text))
        self.database.executemany("DELETE FROM handles WHERE (handle, id, kind) = (?, ?, ?)", _handles(id_, card))
        for own, text, subjects in self.database.execute(
            "SELECT id, text, subjects FROM rules WHERE card = ?", (id_,)
        ).fetchall():
            for table, old in zip(_RULE_TABLES, (indexed_text(text), subjects), strict=True):
                self.database.execute(f"INSERT INTO {table}({table}, rowid, text) VALUES ('delete', ?, ?)", (own, old))
        self.database.execute("DELETE FROM rules WHERE card = ?", (id_,))
        for table in ("cards", "bodies", "vectors"):
            self.database.execute(f"DELETE FROM {table} WHERE id = ?", (id_,))


def _texts(card: Card, body: str) -> Iterable[tuple[str, str]]:
    texts = ("" if card.bank == NOTES else card.name, " ".join([card.description, *card.tags]), body[:_INDEXED_BODY])
    return zip(FIELDS, map(indexed_text, texts), strict=True)


def _handles(id_: int | None, card: Card) -> list[tuple[str, int | None, str]]:
    names = [] if card.bank == NOTES else [card.name]
    kinds = {
        "name": names,
        "tag": card.tags,
        "entity": card.entities,
        "cause": card.causes,
        "transcript": [digest for digest, _ in card.transcripts],
        "rule": card.rules,
        "replaced": card.replaced,
    }
    return [(handle(name), id_, kind) for kind, names in kinds.items() for name in names]
