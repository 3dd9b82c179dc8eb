"""The bytes of a log: Codex compresses old ones, and continues a conversation in a new file."""

import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from skillbank.compiler.transcripts.parsing.shapes import mapping, string

MAX_UNPACKED = 500_000_000

_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_FRAME_HEADER, _FIRST_LINE = 18, 1_000_000
# After an edited prompt the thread's id is followed by one for the new file.
_ROLLOUT = re.compile(r"rollout-[\dT-]{19}-(?P<thread>[\w-]{36})(?:_(?P<own>[\w-]{36}))?\.jsonl(?:\.zst)?")
_ROOTS = ("sessions", "archived_sessions")


def is_compressed(file: BinaryIO) -> bool:
    file.seek(0)
    start = file.read(len(_ZSTANDARD))
    file.seek(0)
    return start == _ZSTANDARD


def first_bytes(file: BinaryIO, size: int) -> bytes:
    """Unpacked, if the file is compressed."""
    if not is_compressed(file):
        return file.read(size)
    import zstandard

    with suppress(zstandard.ZstdError):
        promised = zstandard.frame_content_size(file.read(_FRAME_HEADER))
        file.seek(0)
        data = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False).read(size)
        if len(data) >= min(size, promised):
            return data
    raise OSError(0, "its compressed data is damaged or cut short")


def head(path: Path, size: int) -> bytes:
    """Empty if the file cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return first_bytes(file, size)
    return b""


def earlier_turns(path: Path) -> bytes | None:
    """What a Codex log keeps of the files that it continues. None if one of those is gone."""
    parts: dict[Path, bytes] = {}
    start = head(path, _FIRST_LINE)
    while base := _base(start):
        rollout, size = base
        found = next((file for file in _rollouts_near(path) if _own_id(file) == rollout and file not in parts), None)
        if not found:
            return None
        start = parts[found] = head(found, min(size, MAX_UNPACKED))
    return b"".join(reversed(parts.values()))


def current_rollouts(files: Iterable[Path]) -> list[Path]:
    """Without those that another file continues. Their names start with the time, so the newest sorts last."""
    newest: dict[str, Path] = {}
    for file in sorted(files, key=lambda file: (file.name.removesuffix(".zst"), file.suffix != ".zst")):
        newest[identity(file)] = file
    return list(newest.values())


def identity(file: Path) -> str:
    """What stays the same when Codex compresses, archives or continues a log."""
    return name["thread"] if (name := _ROLLOUT.fullmatch(file.name)) else str(file)


def _base(start: bytes) -> tuple[str, int] | None:
    """The id of the file that is continued, and how many of its bytes are kept."""
    line = io.BytesIO(start).readline(_FIRST_LINE)
    if b'"history_base"' in line:
        with suppress(ValueError, RecursionError):
            base = mapping(json.loads(line), "payload", "history_base")
            if isinstance(size := base.get("end_byte_offset"), int) and size > 0:
                return string(base.get("thread_id")), size
    return None


def _rollouts_near(path: Path) -> list[Path]:
    home = next((folder.parent for folder in path.resolve().parents if folder.name in _ROOTS), None)
    folders = [home / root for root in _ROOTS] if home else []
    return [*path.parent.glob("rollout-*"), *(file for folder in folders for file in folder.glob("**/rollout-*"))]


def _own_id(file: Path) -> str | None:
    return name["own"] or name["thread"] if (name := _ROLLOUT.fullmatch(file.name)) else None
