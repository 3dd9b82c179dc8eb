"""Outcomes by content hash. Settings and waivers apply afterwards, so a change to them shows at once."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from skillbank.core.finding import Edit, Finding
from skillbank.core.places import cache_folder
from skillbank.validator.passes import security
from skillbank.validator.report import Outcome
from skillbank.validator.skill import Skill

KEPT = 20_000


@cache
def _version() -> bytes:
    """Changes with the rules, Semgrep, and the code that applies them."""
    digest = hashlib.sha256(security.fingerprint().encode())
    for package in ("core", "rules", "validator"):
        for path in sorted(Path(str(files(f"skillbank.{package}"))).rglob("*")):
            if path.suffix in (".py", ".json", ".toml"):
                digest.update(path.read_bytes())
    return digest.digest()


def key_of(skill: Skill) -> str:
    listing = [(path, file.mode, hashlib.sha256(file.data).digest()) for path, file in sorted(skill.files.items())]
    return hashlib.sha256(ascii((_version(), skill.folder.name, skill.notes, listing)).encode()).hexdigest()


def _connect() -> sqlite3.Connection:
    cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    connection = sqlite3.connect(cache_folder() / "outcomes.sqlite", timeout=1)
    connection.execute("PRAGMA synchronous = OFF")
    connection.execute("CREATE TABLE IF NOT EXISTS outcomes (key TEXT PRIMARY KEY, outcome TEXT)")
    return connection


def load(keys: list[str]) -> dict[str, Outcome]:
    """A cache that is locked, damaged or read-only is treated as empty."""
    with suppress(OSError, ValueError, sqlite3.Error), closing(_connect()) as connection:
        rows = connection.execute(f"SELECT * FROM outcomes WHERE key IN ({','.join('?' * len(keys))})", keys)
        return {key: _decode(text) for key, text in rows}
    return {}


def store(outcomes: Mapping[str, Outcome]) -> None:
    rows = [(key, json.dumps(outcome, default=vars)) for key, outcome in outcomes.items()]
    with suppress(OSError, sqlite3.Error), closing(_connect()) as connection, connection:
        connection.executemany("REPLACE INTO outcomes VALUES (?, ?)", rows)
        connection.execute("DELETE FROM outcomes WHERE rowid <= (SELECT max(rowid) FROM outcomes) - ?", [KEPT])


def _decode(text: str) -> Outcome:
    fields = json.loads(text)
    findings = [
        Finding(**{**found, "fix": found["fix"] and Edit(**found["fix"]), "unless": tuple(found["unless"])})
        for found in fields["findings"]
    ]
    return Outcome(**{**fields, "findings": findings})
