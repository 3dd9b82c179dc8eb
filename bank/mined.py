"""Which of the agents' logs have been read, what was found in them, and which findings the person has dealt with."""

from collections.abc import Iterable
from typing import NamedTuple

from skillbank.bank.repository import Repository
from skillbank.bank.state import open_state


class Mined(NamedTuple):
    path: str
    stamp: str
    model: str = ""
    """Empty for the local drafter."""
    messages: str = ""
    """The keys of the messages that were first met in this file, with spaces between."""
    findings: str = "[]"


def mined_logs(repository: Repository) -> dict[str, Mined]:
    query = "SELECT path, stamp, model, messages, json(findings) FROM mined ORDER BY path"  # fails on a damaged row
    with open_state(repository) as database:
        return {row[0]: Mined(*row) for row in database.execute(query)}


def save_mined(repository: Repository, rows: Iterable[Mined]) -> None:
    with open_state(repository) as database:
        database.executemany("INSERT OR REPLACE INTO mined VALUES (?, ?, ?, ?, ?)", rows)


def decided_findings(repository: Repository) -> set[str]:
    with open_state(repository) as database:
        return {key for (key,) in database.execute("SELECT key FROM decided")}


def decide_findings(repository: Repository, keys: Iterable[str]) -> None:
    with open_state(repository) as database:
        database.executemany("INSERT OR IGNORE INTO decided VALUES (?)", [(key,) for key in keys])
