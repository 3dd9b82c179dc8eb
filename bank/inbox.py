"""What waits for `smb review`. It belongs to one person and is never committed."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from skillbank.bank.inbox_files import inbox_folder, put
from skillbank.bank.ledger import LEDGER_FOLDER
from skillbank.bank.transaction import replace_file
from skillbank.core.change import Change
from skillbank.core.files import File, Files, Mode
from skillbank.core.redaction import redact_again

_REDACTION = 2
"""The version of the redaction that an entry has had."""


@dataclass(frozen=True)
class Noted:
    """A conversation that a hook reported: by its file or, where the agent gave none, by its session's id."""

    id: str
    path: str | None = None
    session: str | None = None


@dataclass(frozen=True)
class Proposed:
    """A change that an agent asks for."""

    id: str
    origin: str
    change: Change


@dataclass(frozen=True)
class HandedIn:
    """A transcript that an agent wrote out, a model's answer to it, or an answer to the log at `path`."""

    id: str
    origin: str
    transcript: str | None = None
    answer: str | None = None
    path: str | None = None


@dataclass(frozen=True)
class Unreadable:
    """A file that is damaged, or was written by a newer smb."""

    id: str


Entry = Noted | Proposed | HandedIn | Unreadable


@dataclass(frozen=True)
class Inbox:
    root: Path

    def entries(self) -> list[Entry]:
        """Oldest first."""
        files = inbox_folder(self.root).glob("*.json")
        return [_entry(file) for file in sorted(files, key=lambda file: file.stat().st_mtime_ns)]

    def propose(self, origin: str, change: Change) -> str:
        return put(self.root, "change", origin=origin, change=_fields_of(change), redaction=_REDACTION)

    def hand_in(self, origin: str, transcript: str | None, answer: str | None, path: str | None) -> str:
        return put(
            self.root, "text", origin=origin, transcript=transcript, answer=answer, path=path, redaction=_REDACTION
        )

    def arrival(self, entry: Entry) -> datetime:
        return datetime.fromtimestamp(self._file(entry).stat().st_mtime).astimezone()

    def drop(self, entry: Entry) -> None:
        self._file(entry).unlink(missing_ok=True)

    def take_out(self, entry: Entry) -> Callable[[], None]:
        """Drop it, and return what puts it back in its place."""
        file = self._file(entry)
        data, status = file.read_bytes(), file.stat()
        self.drop(entry)
        return lambda: _write(file, data, status)

    def _file(self, entry: Entry) -> Path:
        return inbox_folder(self.root) / f"{entry.id}.json"


def _write(file: Path, data: bytes, status: os.stat_result) -> None:
    """With the time in `status`, which is its place in the order."""
    replace_file(file, File(data))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def _entry(file: Path) -> Entry:
    try:
        fields = dict(json.loads(file.read_bytes()))
        if fields["format"] == 1 and "origin" in fields and "redaction" not in fields:
            fields = _redacted_again(file, fields)
        match fields.pop("format"), fields.pop("kind"):
            case 1, "conversation":
                return Noted(file.stem, **_known(Noted, fields))
            case 1, "text":
                return HandedIn(file.stem, **_known(HandedIn, fields))
            case 1, "change":
                return Proposed(file.stem, fields["origin"], _change(fields["change"]))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    return Unreadable(file.stem)


def _redacted_again(file: Path, fields: dict[str, Any]) -> dict[str, Any]:
    """The first release left secrets in. The file keeps its name and its place in the order."""
    texts: dict[str, Any] = {
        key: redact_again(fields[key]) for key in ("origin", "transcript", "answer") if fields.get(key)
    }
    if fields["kind"] == "change":
        texts["change"] = _fields_of(_without_secrets(_change(fields["change"])))
    fields = {**fields, **texts, "redaction": _REDACTION}
    _write(file, json.dumps(fields).encode(), file.stat())
    return fields


def _without_secrets(change: Change) -> Change:
    """An agent's own words are in the reason and the ledger. All else is from the bank's commits."""
    events = {
        path: File(redact_again(file.data.decode()).encode())
        for path, file in change.after.items()
        if path.startswith(LEDGER_FOLDER)
    }
    return replace(change, reason=redact_again(change.reason), after={**change.after, **events})


def _fields_of(change: Change) -> dict[str, Any]:
    return {**vars(change), "before": _encoded(change.before), "after": _encoded(change.after)}


def _known(kind: type, fields: dict[str, Any]) -> dict[str, Any]:
    """A later version may add fields without a new format."""
    return {name: value for name, value in fields.items() if name in kind.__annotations__}


def _encoded(files: Files) -> dict[str, tuple[str, int]]:
    return {path: (b64encode(file.data).decode(), file.mode) for path, file in files.items()}


def _change(fields: dict[str, Any]) -> Change:
    for side in ("before", "after"):
        fields[side] = {path: File(b64decode(data), Mode(mode)) for path, (data, mode) in fields[side].items()}
    return Change(**{**_known(Change, fields), "trailers": tuple(map(tuple, fields["trailers"]))})
