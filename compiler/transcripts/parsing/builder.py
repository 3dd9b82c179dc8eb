"""The events of one conversation, gathered as a reader meets them."""

import hashlib
import re
import shlex
from datetime import datetime
from functools import lru_cache
from pathlib import PurePath

from skillbank.compiler.transcripts.conversation import (
    Compaction,
    Conversation,
    Event,
    Interruption,
    Reply,
    ToolCall,
    Typed,
)
from skillbank.compiler.transcripts.parsing.injected import mark_in, typed_part, without_paste_marks
from skillbank.compiler.transcripts.parsing.shapes import Record, embedded, string
from skillbank.core.tokens import estimate_tokens

MAX_OUTPUT = 20_000
"""Characters kept of one tool's output: half from its start, half from its end."""

_SHELL = re.compile(r"bash|shell|terminal|exec|command", re.I)
_WRITER = re.compile(r"edit|write|replace|patch|create_?file", re.I)
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "filepath")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)", re.M)
_EXIT_CODE = re.compile(
    r"^(?:(?:Error: |Process |Command [\w ]{1,30}\(?)?exit(?:ed with)? code:? |<exit_code>)(-?\d+)", re.I | re.M
)
# A slow command gets a handle, by which later calls ask for the rest of its result.
_RUNNING = re.compile(r"^(?:\w+ running (?:with \w+|in background with) ID:? ([\w-]+)|<status>running)", re.M)
_POLLS = ("write_stdin", "wait", "TaskOutput", "BashOutput")
_HANDLE_KEYS = ("session_id", "cell_id", "task_id", "bash_id")
_HEADER = 300  # Characters of an output in which the agent's own lines stand.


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
        self.warnings: list[str] = []
        self.scripted = False
        """Whether the messages now being added came through an interface for programs."""
        self._waiting: dict[str, int] = {}
        self._running: dict[str, int] = {}
        """Commands that have not ended, by handle and by id. The empty key is for one that was the last call."""

    def conversation(self) -> Conversation:
        return Conversation(self.format, tuple(self.events), self.agent, self.directory or None, tuple(self.warnings))

    def user(self, *parts: str, time: datetime | None = None, id: str | None = None) -> None:
        """Add one message in the person's role. Only what they typed becomes a turn."""
        for mark in filter(None, map(mark_in, parts)):
            self.mark(mark)
        text, unpasted = without_paste_marks("\n\n".join(filter(None, map(typed_part, parts))))
        if text:
            self.events.append(Typed(text, time, id or None, self.scripted, unpasted))

    def rewind(self, length: int) -> None:
        """Withdraw all but the first `length` events."""
        del self.events[length:]
        self._waiting.clear()
        self._running.clear()

    def reply(self, text: str) -> None:
        if text := text.strip():
            self.events.append(Reply(text))

    def mark(self, event: Compaction | Interruption) -> None:
        """Agents record one such event in two or three ways, so neighbours count once."""
        if self.events[-1:] != [event]:
            self.events.append(event)

    def call(self, name: str, arguments: object = None, id: str = "") -> None:
        self._waiting[id] = len(self.events)
        if name in _POLLS:
            named = embedded(arguments)
            self.resume(next((str(named[key]) for key in _HANDLE_KEYS if key in named), ""), id)
            self.events.append(ToolCall(name))
            return
        self._running.pop("", None)
        command = _command(embedded(arguments), self.directory) if runs_command(name) else None
        self.events.append(ToolCall(name, command, _edited(arguments) if writes_file(name) else None))

    def resume(self, handle: str, id: str = "") -> bool:
        """Have the result with that id go to the command that `handle` stands for, if that still runs."""
        call = self.events[self._running[handle]] if handle in self._running else None
        if is_running := isinstance(call, ToolCall) and call.running:
            self._waiting[id] = self._running[handle]
        return is_running

    def result(self, output: str, failed: bool | None = None, id: str = "") -> None:
        """Complete the call with that id. Where no flag tells of failure, a command's exit code may."""
        index = self._waiting.pop(id, None)
        if index is None or not isinstance(call := self.events[index], ToolCall):
            return
        running = _RUNNING.search(output, 0, _HEADER) if call.command and "running" in output[:_HEADER] else None
        if running:
            self._running.update(dict.fromkeys([running[1] or "", id, ""], index))
            failed = None
        elif call.command and (failed is None or call.running):  # A poll's flag is about the poll.
            failed = code[1] != "0" if (code := _EXIT_CODE.search(output)) else failed or None
        output = f"{call.output}\n{output}" if call.output else output
        whole = estimate_tokens(output) + call.cut_tokens
        if len(output) > MAX_OUTPUT:
            output = f"{output[: MAX_OUTPUT // 2]}\n…\n{output[-MAX_OUTPUT // 2 :]}"
        cut_tokens = whole - estimate_tokens(output)
        self.events[index] = ToolCall(call.name, call.command, call.edited, output, failed, cut_tokens, bool(running))


def _command(arguments: Record, directory: str) -> str | None:
    command = arguments.get("command") or arguments.get("cmd")
    if isinstance(command, list):
        words = [string(word) for word in command]
        is_wrapped = len(words) > 2 and (words[-2] == "-Command" or words[1:-1] in (["-c"], ["-lc"]))
        command = words[-1] if is_wrapped else shlex.join(words)
    line, folder = string(command).strip(), string(arguments.get("workdir"))
    if line and folder and folder != directory and PurePath(folder).is_relative_to(directory):
        return f"cd {shlex.quote(PurePath(folder).relative_to(directory).as_posix())} && {line}"
    return line or None


def _edited(arguments: object) -> str | None:
    named = embedded(arguments)
    for key in _PATH_KEYS:
        if path := string(named.get(key)):
            return path
    patched = _PATCHED.search(string(named.get("input") or named.get("patchText") or arguments))
    return patched[1].strip() if patched else None
