"""The events of one conversation, gathered as a reader meets them."""

import hashlib
import re
import shlex
from datetime import datetime
from functools import lru_cache

from skillbank.compiler.transcripts.conversation import (
    Compaction,
    Conversation,
    Event,
    Interruption,
    Reply,
    ToolCall,
    Typed,
)
from skillbank.compiler.transcripts.parsing.injected import mark_in, typed_part
from skillbank.compiler.transcripts.parsing.shapes import Record, embedded, string
from skillbank.core.tokens import estimate_tokens

MAX_OUTPUT = 20_000
"""Characters kept of one tool's output: half from its start, half from its end."""

_SHELL = re.compile(r"bash|shell|terminal|exec|command", re.I)
_WRITER = re.compile(r"edit|write|replace|patch|create_?file", re.I)
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "filepath")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)", re.M)
_EXIT_CODE = re.compile(r"^(?:Error: |Process |Command [\w ]{1,30}\(?)?exit(?:ed with)? code:? (-?\d+)", re.I | re.M)


def stable_id(*parts: object) -> str:
    """An id for a message that has none, made of what its copies have in common."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@lru_cache
def writes_file(tool: str) -> bool:
    return bool(_WRITER.search(tool))


@lru_cache
def runs_command(tool: str) -> bool:
    return bool(_SHELL.search(tool))


class Log:
    def __init__(self, format: str, agent: str | None = None) -> None:
        self.format = format
        self.agent = agent
        self.directory = ""
        self.events: list[Event] = []
        self._waiting: dict[str, int] = {}

    def conversation(self) -> Conversation:
        return Conversation(self.format, tuple(self.events), self.agent, self.directory or None)

    def user(self, *parts: str, time: datetime | None = None, id: str | None = None) -> None:
        """Add one message in the person's role. Only what they typed becomes a turn."""
        for mark in filter(None, map(mark_in, parts)):
            self.mark(mark)
        if text := "\n\n".join(filter(None, map(typed_part, parts))):
            self.events.append(Typed(text, time, id or None))

    def reply(self, text: str) -> None:
        if text := text.strip():
            self.events.append(Reply(text))

    def mark(self, event: Compaction | Interruption) -> None:
        """Agents record one such event in two or three ways, so neighbours count once."""
        if self.events[-1:] != [event]:
            self.events.append(event)

    def call(self, name: str, arguments: object = None, id: str = "") -> None:
        command = _command(embedded(arguments)) if runs_command(name) else None
        edited = _edited(arguments) if writes_file(name) else None
        self._waiting[id] = len(self.events)
        self.events.append(ToolCall(name, command, edited))

    def result(self, output: str, failed: bool | None = None, id: str = "") -> None:
        """Complete the call with that id. Where no flag tells of failure, a command's exit code may."""
        index = self._waiting.pop(id, None)
        if index is None or not isinstance(call := self.events[index], ToolCall):
            return
        whole = estimate_tokens(output)
        if len(output) > MAX_OUTPUT:
            output = f"{output[: MAX_OUTPUT // 2]}\n…\n{output[-MAX_OUTPUT // 2 :]}"
        if failed is None and call.command and (code := _EXIT_CODE.search(output)):
            failed = code[1] != "0"
        cut_tokens = whole - estimate_tokens(output)
        self.events[index] = ToolCall(call.name, call.command, call.edited, output, failed, cut_tokens)


def _command(arguments: Record) -> str | None:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list):
        words = [string(word) for word in command]
        command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc", "-Command") else shlex.join(words)
    return string(command).strip() or None


def _edited(arguments: object) -> str | None:
    named = embedded(arguments)
    for key in _PATH_KEYS:
        if path := string(named.get(key)):
            return path
    patched = _PATCHED.search(string(named.get("input") or named.get("patchText") or arguments))
    return patched[1].strip() if patched else None
