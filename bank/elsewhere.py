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
    bank, found = top / SKILLS_FOLDER, dict[str, str]()
    if names is None:
        listed = {name for home in SKILL_HOMES[1:] for name in _names_in(top / home)}
        names = sorted(listed - _names_in(bank)) if listed else ()
    names = [name for name in names if not os.path.lexists(bank / name)]
    homes = other_homes(top) if names else []
    for name in names:
        if home := next((home for home in homes if _is_own_skill(top, top / home / name)), None):
            found[name] = f"{home}/{name}"
    return found


def without_private(top: Path, folders: Mapping[str, str]) -> dict[str, str]:
    """Less those that git ignores."""
    real = {name: (top / folder).resolve().relative_to(top).as_posix() for name, folder in folders.items()}
    ignored = set(ignored_paths(top, list(real.values()))) if real else set()
    return {name: folder for name, folder in folders.items() if real[name] not in ignored}


def _is_own_skill(top: Path, folder: Path) -> bool:
    is_plain = (folder / SKILL_FILE).is_file() and not (folder / SKILL_FILE).is_symlink()
    return is_plain and find_root(folder) == top and not folder.resolve().is_relative_to(top / ".agents")


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()
