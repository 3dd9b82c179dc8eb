"""Where each agent keeps its logs, and how to tell a repository's own from their first lines."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import platformdirs

from skillbank.compiler.transcripts.log_files import current_rollouts, head
from skillbank.core.places import find_root

# The first is enough for nearly every file; the second gets past a long paste in the first prompt.
_HEADS = (16_000, 4_000_000)
_EDITORS = ("Code", "Code - Insiders", "VSCodium")

Trees = Sequence[Path]
"""The tops of a clone's work trees."""


@dataclass(frozen=True)
class LogFile:
    path: Path
    size: int
    changed: datetime

    @property
    def stamp(self) -> str:
        """Differs once the file has changed."""
        return f"{self.size} {self.changed.timestamp()}"

    @classmethod
    def at(cls, name: Path | str) -> "LogFile | None":
        """None if there is no such file, as when its agent has just deleted it."""
        path = Path(name)
        with suppress(OSError):
            if path.is_file():
                status = path.stat()
                return cls(path.resolve(), status.st_size, datetime.fromtimestamp(status.st_mtime).astimezone())
        return None


def find_logs(trees: Trees) -> dict[LogFile, str]:
    """Each log with the name of its agent, newest first."""
    _root_of.cache_clear()
    found = {log: agent for agent, find in _FINDERS.items() for path in find(trees) if (log := LogFile.at(path))}
    return {log: found[log] for log in sorted(found, key=lambda log: (log.changed, log.path), reverse=True)}


def _claude_code(trees: Trees) -> Iterator[Path]:
    # The folders' names are lossy, and `agent-` files are sub-agents'.
    homes = {_folder("CLAUDE_CONFIG_DIR", ".claude"), _folder("XDG_CONFIG_HOME", ".config") / "claude"}
    files = (file for home in homes for file in home.glob("projects/*/*.jsonl"))
    return (file for file in files if not file.name.startswith("agent-") and _is_in(_field(file, "cwd"), trees))


def _codex(trees: Trees) -> Iterator[Path]:
    home = _folder("CODEX_HOME", ".codex")
    files = [*home.glob("sessions/**/rollout-*"), *home.glob("archived_sessions/**/rollout-*")]
    return (
        file for file in current_rollouts(_with_suffix(files, ".jsonl", ".zst")) if _is_in(_field(file, "cwd"), trees)
    )


def _gemini(trees: Trees) -> Iterator[Path]:
    hashes = {hashlib.sha256(os.fsencode(tree)).hexdigest() for tree in trees}
    home = _folder("GEMINI_CLI_HOME", "")
    for project in [*home.glob(".gemini/tmp/*"), *home.glob(".cache/.gemini/tmp/*")]:  # The second is the sandbox's.
        if project.name in hashes or _is_in(_head(project / ".project_root").strip(), trees):
            yield from _with_suffix(project.glob("chats/session-*"), ".json", ".jsonl")


def _cursor(trees: Trees) -> Iterator[Path]:
    names = {_words(str(tree)) for tree in trees}
    for project in Path.home().glob(".cursor/projects/*"):
        if _words(project.name) in names:
            files = [*project.glob("agent-transcripts/*"), *project.glob("agent-transcripts/*/*")]
            yield from _with_suffix(files, ".jsonl", ".txt")


def _copilot(trees: Trees) -> Iterator[Path]:
    for editor in _EDITORS:
        for workspace in platformdirs.user_config_path(editor, False, roaming=True).glob("User/workspaceStorage/*"):
            address = _field(workspace / "workspace.json", "folder")
            if address.startswith("file:///") and _is_in(url2pathname(urlsplit(address).path), trees):
                yield from _with_suffix(workspace.glob("chatSessions/*"), ".json", ".jsonl")


def _copilot_cli(trees: Trees) -> Iterator[Path]:
    home = _folder("COPILOT_HOME", ".copilot")
    files = [*home.glob("session-state/*/events.jsonl"), *home.glob("session-state/*.jsonl")]
    return (file for file in files if _is_in(_field(file, "cwd"), trees))


def _in_trees(pattern: str) -> Callable[[Trees], Iterable[Path]]:
    # A link may have come with a clone, and lead to anything.
    return lambda trees: (file for tree in trees for file in tree.glob(pattern) if file.resolve() == file)


_FINDERS: dict[str, Callable[[Trees], Iterable[Path]]] = {
    "Claude Code": _claude_code,
    "Codex": _codex,
    "Gemini CLI": _gemini,
    "Cursor": _cursor,
    "Copilot": _copilot,
    "Copilot CLI": _copilot_cli,
    "SpecStory": _in_trees(".specstory/history/*.md"),
    "aider": _in_trees(".aider.chat.history.md"),
}


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def _is_in(directory: str, trees: Trees) -> bool:
    """A subfolder counts, unless it is a repository of its own."""
    return _root_of(directory) in trees


@cache
def _root_of(directory: str) -> Path | None:
    try:
        return find_root(Path(directory)) if Path(directory).is_absolute() else None
    except (OSError, ValueError):
        return None


def _field(file: Path, name: str) -> str:
    """The first string under this JSON key. A key that a message only quotes has escaped quotes, and is passed."""
    for size in _HEADS:
        if found := re.search(rf'"{name}"\s*:\s*("(?:[^"\\]|\\.){{0,4096}}")', _head(file, size)):
            with suppress(ValueError):
                return str(json.loads(found[1]))
    return ""


def _head(file: Path, size: int = _HEADS[0]) -> str:
    return head(file, size).decode(errors="replace")


def _with_suffix(files: Iterable[Path], *suffixes: str) -> Iterator[Path]:
    return (file for file in files if file.suffix in suffixes)


def _words(path: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[a-z0-9]+", path.lower()))
