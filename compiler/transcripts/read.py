"""From a file to a transcript: the format is told by content, never by name."""

import io
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TextIO

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption, Transcript, Typed
from skillbank.compiler.transcripts.formats.table import FORMATS, JSON_READERS, TEXT_READERS
from skillbank.compiler.transcripts.log_files import (
    MAX_UNPACKED,
    current_rollouts,
    earlier_turns,
    first_bytes,
    is_compressed,
)
from skillbank.compiler.transcripts.parsing.records import MAX_CHARACTERS, STARTS_JSON, Records, TooLargeError, rest_of
from skillbank.core.errors import InputError
from skillbank.core.text import plural

MAX_BYTES = 2_000_000_000

_HEAD = 4096  # Characters that tell text from JSON and from binary data.
_MAX_UNKNOWN_RECORDS = 200  # Before the first that tells the format.
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}m")  # Left in a capture of a terminal.
_SUFFIXES = (".json", ".jsonl", ".jsonl.zst", ".log", ".markdown", ".md", ".ndjson", ".txt")
# `subagents` holds no person's words, and `history.jsonl` only repeats the sessions beside it.
_SKIPPED = {".git", ".venv", "node_modules", "subagents", "history.jsonl"}
_CONTINUES = "continues a Codex log that is not beside it, so the turns before the edited prompt are missing"

_Found = tuple[list[Conversation], list[str]]


def read_file(path: Path, name: str | None = None) -> Transcript:
    name = name or str(path)
    try:
        with path.open("rb") as file:
            if not file.seekable():
                return read_bytes(file.read(MAX_BYTES + 1), name)
            earlier, own = earlier_turns(path), _unpacked(file, name)
            transcript = _read(io.BytesIO(earlier + own.read(MAX_BYTES)) if earlier else own, name)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    if earlier is None:
        return replace(transcript, warnings=(*transcript.warnings, f"{name}: {_CONTINUES}"))
    return transcript


def read_bytes(data: bytes, name: str) -> Transcript:
    return _read(_unpacked(io.BytesIO(data), name), name)


def transcript_files(folder: Path) -> list[Path]:
    """The files under a folder that may be transcripts, hidden ones included."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = set(folders) - _SKIPPED
        found += [Path(parent, name) for name in set(names) - _SKIPPED]
    return sorted(current_rollouts(path for path in found if path.name.lower().endswith(_SUFFIXES) and path.is_file()))


def _unpacked(file: BinaryIO, name: str) -> BinaryIO:
    if not is_compressed(file):
        return file
    try:
        data = first_bytes(file, MAX_UNPACKED + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    if len(data) > MAX_UNPACKED:
        raise InputError(f"Cannot read {name}: it unpacks to over {MAX_UNPACKED // 10**6} MB. Unpack it with zstd.")
    return io.BytesIO(data)


def _read(file: BinaryIO, name: str) -> Transcript:
    encoding = json.detect_encoding(file.read(4))
    if file.seek(0, os.SEEK_END) > MAX_BYTES:
        raise InputError(f"Cannot read {name}: it is larger than {MAX_BYTES // 10**9} GB. Split it.")
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, errors="replace") as stream:
            conversations, warnings = _recognise(stream, name)
    except TooLargeError:
        limit = f"{MAX_CHARACTERS:,} characters"
        raise InputError(f"Cannot read {name}: a text, document or line is over {limit}. Split it.") from None
    warnings += _doubts(conversations)
    kept = [conversation for conversation in conversations if conversation.events] or conversations[:1]
    return Transcript(name, tuple(kept), tuple(f"{name}: {warning}" for warning in warnings))


def _recognise(stream: TextIO, name: str) -> _Found:
    head = stream.read(_HEAD)
    records = Records(stream)
    starts_json = bool(head.strip() and STARTS_JSON.match(head))
    if starts_json:
        found = _read_json(stream, records) or _read_text(stream)
    else:
        found = None if "\0\0" in head else _read_text(stream) or _read_json(stream, records)
    if found:
        return found
    if not head.strip():
        cause = "it is empty"
    elif "\0" in head:
        cause = "it is a binary file"
    elif records.too_deep:
        cause = "its JSON is nested too deeply"
    elif starts_json and records.broken:
        cause = f"its JSON is broken at line {records.broken[0]}"
    else:
        cause = "its JSON is of no known layout" if starts_json else "no label says which words are the person's"
    raise InputError(f"Cannot read {name}: {cause}. These formats are read: {FORMATS}.")


def _read_json(stream: TextIO, records: Records) -> _Found | None:
    stream.seek(0)
    remaining = iter(records)
    for record in islice(remaining, _MAX_UNKNOWN_RECORDS):
        for reader in JSON_READERS:
            if reader.recognises(record):
                conversations = list(reader.read(chain([record], remaining)))
                return conversations, [_skipped(records.broken)] if records.broken else []
    return None


def _read_text(stream: TextIO) -> _Found | None:
    stream.seek(0)
    text = _COLOUR.sub("", rest_of(stream)).replace("\xa0", " ")
    for reader in TEXT_READERS:
        if reader.recognises(text):
            conversations = list(reader.read(text))
            lossy = any(isinstance(event, Compaction | Interruption) for c in conversations for event in c.events)
            return conversations, [reader.caveat] if reader.caveat and lossy else []
    return None


def _skipped(lines: list[int]) -> str:
    numbers = ", ".join(map(str, lines[:5])) + (", …" if len(lines) > 5 else "")
    return f"skipped {plural(len(lines), 'line')} of broken JSON (at line {numbers})"


def _doubts(conversations: list[Conversation]) -> Iterator[str]:
    yield from dict.fromkeys(warning for c in conversations for warning in c.warnings)
    typed = [event.text for c in conversations for event in c.events if isinstance(event, Typed)]
    if not typed:
        yield "holds nothing that the person typed"
    if damaged := sum("\ufffd" in text for text in typed):
        yield f"unreadable characters in {plural(damaged, 'turn')}; if you saved the file, save it as UTF-8"
