"""The step of `smb init` that gives agents their hooks, beside whatever their settings already hold."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillbank.bank.setup.plan import IF_INSTALLED, FileEdit, Note, Project
from skillbank.core.errors import InputError
from skillbank.core.files import File

NOTE, RECALL = "smb hook", "smb recall --hook"
PURPOSES = {RECALL: "recalls rules for each prompt", NOTE: "notes conversations for `smb review`"}


@dataclass(frozen=True)
class _Agent:
    file: str
    recalls_on: tuple[str, ...] = ("SessionStart", "UserPromptSubmit")
    notes_on: tuple[str, ...] = ("SessionEnd", "PreCompact")
    retired: str | None = None
    """An event from which our hook is taken away."""
    second: int = 1
    """In the unit of its timeouts."""
    grouped: bool = True
    required: dict[str, Any] = field(default_factory=dict)
    note: str | None = None

    def commands(self, recall: bool) -> dict[str, str]:
        return dict.fromkeys(self.recalls_on if recall else (), RECALL) | dict.fromkeys(self.notes_on, NOTE)

    def entry(self, command: str) -> dict[str, Any]:
        # Codex allows three seconds at the end of a session. A recall may have an index to build.
        hook = {"type": "command", "command": _line(command), "timeout": (3 if command == NOTE else 30) * self.second}
        return {"hooks": [hook]} if self.grouped else hook


_AGENTS = {
    "claude": _Agent(".claude/settings.json"),
    "codex": _Agent(".codex/hooks.json", note="Codex runs a hook only after you have trusted it there."),
    # Gemini waits for PreCompress before nearly every request, whether or not it then compresses.
    "gemini": _Agent(".gemini/settings.json", ("SessionStart", "BeforeAgent"), ("SessionEnd",), "PreCompress", 1000),
    # Cursor also runs Claude Code's hooks, except those that it has itself for the same event, in the same words.
    "cursor": _Agent(
        ".cursor/hooks.json",
        ("sessionStart", "beforeSubmitPrompt"),
        ("sessionEnd", "preCompact"),
        grouped=False,
        required={"version": 1},
    ),
    "copilot": _Agent(".github/hooks/smb.json", notes_on=(), grouped=False, required={"version": 1}),
}


def agent_hooks(project: Project) -> Iterator[FileEdit | Note]:
    for agent in (_AGENTS[name] for name in dict.fromkeys(project.agents)):
        commands = agent.commands(project.recall)
        try:
            data = _merged(project.root, agent, commands)
        except InputError as error:
            if project.are_named:
                raise
            yield Note(str(error))
            continue
        if data:
            purpose = ", and ".join(PURPOSES[command] for command in dict.fromkeys(commands.values()))
            yield FileEdit((project.root / agent.file).resolve(), File(data), purpose)
            if agent.note:
                yield Note(agent.note)
    if project.agents and not shutil.which("smb"):
        yield Note("smb is not on your PATH, so the agents' hooks will do nothing. Put it there.")


def hooked_agents(root: Path) -> list[str]:
    """Those that note their conversations."""
    return [name for name in _AGENTS if hooks_of(name, root).get(NOTE)]


def hook_files(root: Path) -> list[str]:
    return [_AGENTS[name].file for name in hooked_agents(root)]


def hooks_of(name: str, root: Path) -> dict[str, bool]:
    """The commands that an agent's hooks could run, each with whether they do."""
    agent, hooks = _AGENTS[name], dict[str, Any]()
    with suppress(InputError):
        hooks = _read(root, agent, {})[1]["hooks"]
    events = {RECALL: agent.recalls_on, NOTE: agent.notes_on}
    return {c: all(_calls(hooks.get(event), c) for event in own) for c, own in events.items() if own}


def _line(command: str) -> str:
    """On Windows most agents use PowerShell, which would not understand the check."""
    return command if os.name == "nt" else IF_INSTALLED + command


def _read(root: Path, agent: _Agent, commands: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    path = root / agent.file
    try:
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        settings = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise _refusal(agent, commands, f"is not plain JSON in UTF-8 ({error})") from error
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.setdefault(e, []), list) for e in commands):
        raise _refusal(agent, commands, "does not hold its hooks as a list for each event")
    return text, settings


def _merged(root: Path, agent: _Agent, commands: Mapping[str, str]) -> bytes | None:
    """The settings with our hooks, in the file's own indent and line endings. None if they are there."""
    text, settings = _read(root, agent, commands)
    hooks, before = settings["hooks"], json.dumps(settings)
    if isinstance(entries := hooks.get(agent.retired), list):
        hooks[agent.retired] = [each for each in entries if [own.get("command") for own in _hooks_in([each])] != [NOTE]]
        if entries and not hooks[agent.retired]:
            del hooks[agent.retired]
    for event, command in commands.items():
        for hook in (hook for hook in _hooks_in(hooks[event]) if hook.get("command") == command):
            hook["command"] = _line(command)
        if not _calls(hooks[event], command):
            hooks[event].append(agent.entry(command))
    indent = re.search(r"^[ \t]+", text, re.M)
    merged = json.dumps(agent.required | settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    merged = merged.replace("\n", "\r\n") if "\r\n" in text else merged
    return merged.encode(errors="backslashreplace") if json.dumps(settings) != before else None


def _hooks_in(entries: list[Any]) -> Iterator[dict[str, Any]]:
    for entry in (entry for entry in entries if isinstance(entry, dict)):
        yield from _hooks_in(entry["hooks"]) if isinstance(entry.get("hooks"), list) else [entry]


def _calls(entries: object, command: str) -> bool:
    return bool(re.search(rf"\bsmb(?:\.exe)?[\\\"']* {command.split()[1]}\b", json.dumps(entries)))


def _refusal(agent: _Agent, commands: Mapping[str, str], cause: str) -> InputError:
    ours = json.dumps({"hooks": {event: [agent.entry(command)] for event, command in commands.items()}})
    return InputError(f"{agent.file} {cause}, so it is left as it is. Mend it, or merge this in by hand:\n{ours}")
