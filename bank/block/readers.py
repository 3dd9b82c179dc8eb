"""Which agents a repository uses, and which of its instruction files each of them reads."""

import json
import re
from contextlib import suppress
from pathlib import Path

from skillbank.bank.block.marks import END, block_in

AGENTS_FILE = "AGENTS.md"
COPIES = {"cursor": ".cursor/rules/smb.mdc", "copilot": ".github/copilot-instructions.md"}
IMPORTERS = {"claude": ("CLAUDE.md", ".claude/CLAUDE.md"), "gemini": ("GEMINI.md",)}
"""The team's files from which an agent can import `AGENTS.md`."""
BLOCK_FILES = (AGENTS_FILE, *IMPORTERS["claude"], *IMPORTERS["gemini"], *COPIES.values())
TITLES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor", "copilot": "Copilot"}

_SIGNS = {
    "claude": (".claude", "CLAUDE.md", "CLAUDE.local.md"),
    "codex": (".codex", "AGENTS.override.md"),
    "gemini": (".gemini", "GEMINI.md"),
    "cursor": (".cursor", ".cursorrules"),
    "copilot": (COPIES["copilot"], ".github/instructions", ".github/hooks"),
}
_READ_BY_CODEX = 32 * 1024
_IMPORT = re.compile(r"(?s)<!--.*?-->|(`+).*?\1|(?<![^\s\ufeff])@(\S+)")


def agents_in(root: Path) -> list[str]:
    return [agent for agent, signs in _SIGNS.items() if any((root / sign).exists() for sign in signs)]


def files_read_by(agent: str, root: Path) -> list[Path]:
    """As a conversation starts at the repository's top. Links are resolved, and `AGENTS.md` need not exist yet."""
    names = _names_read_by(agent, root)
    if agent in IMPORTERS and any(_imports_agents_file(root, name) for name in names):
        names.append(AGENTS_FILE)
    return list(dict.fromkeys((root / name).resolve() for name in names))


def blocks_read_by(agent: str, root: Path) -> dict[Path, str]:
    return {path: block for path in files_read_by(agent, root) if (block := block_in(_text(path)))}


def blocks_by_agent(root: Path) -> list[list[str]]:
    """The blocks that each agent in use reads. With no sign of any, those of one that reads `AGENTS.md`."""
    return [list(blocks_read_by(agent, root).values()) for agent in agents_in(root) or ["codex"]]


def is_cut_for_codex(data: bytes) -> bool:
    return data.rfind(END.encode()) > _READ_BY_CODEX


def gemini_names(root: Path) -> list[str]:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        names = json.loads(_text(root / ".gemini/settings.json"))["context"]["fileName"]
        return [names] if isinstance(names, str) else list(map(str, names))
    return list(IMPORTERS["gemini"])


def _names_read_by(agent: str, root: Path) -> list[str]:
    if agent == "claude":
        return _existing(root, *IMPORTERS["claude"], "CLAUDE.local.md") or [AGENTS_FILE]
    if agent == "codex":
        return _existing(root, "AGENTS.override.md") or [AGENTS_FILE]
    if agent == "gemini":
        return gemini_names(root)
    return [AGENTS_FILE, "CLAUDE.md", COPIES[agent]] if agent == "copilot" else [AGENTS_FILE, COPIES[agent]]


def _imports_agents_file(root: Path, name: str) -> bool:
    path, shared = root / name, (root / AGENTS_FILE).resolve()
    imported = (found[2] for found in _IMPORT.finditer(_text(path)) if found[2] and found[2].endswith(".md"))
    return any((path.parent / each).resolve() == shared for each in imported)


def _existing(root: Path, *names: str) -> list[str]:
    return [name for name in names if (root / name).exists()]


def _text(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "replace") if path.is_file() else ""
