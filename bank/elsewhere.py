"""A project's skills that stand in one agent's own folder, such as `.claude/skills`, and not in `.agents/skills`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from skillbank.bank.git import ignored_paths
from skillbank.core.files import SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER
from skillbank.core.places import find_root


def other_homes(top: Path) -> list[str]:
    """Those that the project has, and that lead neither out of it nor into a submodule."""
    return [home for home in SKILL_HOMES[1:] if (top / home).is_dir() and find_root(top / home) == top]


def skills_elsewhere(top: Path, names: Iterable[str] | None = None) -> dict[str, str]:
    """The folder of each, or of the named ones, by name. A link counts if it leads to a folder of the project's own."""
    found: dict[str, str] = {}
    for home in other_homes(top):
        for name in sorted(_names_in(top / home) - _names_in(top / SKILLS_FOLDER)) if names is None else names:
            folder = top / home / name
            is_plain = (folder / SKILL_FILE).is_file() and not (folder / SKILL_FILE).is_symlink()
            if is_plain and not os.path.lexists(top / SKILLS_FOLDER / name):
                is_in_bank = folder.resolve().is_relative_to(top / ".agents")
                if find_root(folder) == top and not is_in_bank:
                    found.setdefault(name, f"{home}/{name}")
    return found


def without_private(top: Path, folders: Mapping[str, str]) -> dict[str, str]:
    """Less those that git ignores."""
    real = {name: (top / folder).resolve().relative_to(top).as_posix() for name, folder in folders.items()}
    ignored = set(ignored_paths(top, list(real.values()))) if real else set()
    return {name: folder for name, folder in folders.items() if real[name] not in ignored}


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()
