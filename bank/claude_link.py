"""Claude Code does not read `.agents/skills`, so each skill gets a folder link in `.claude/skills`."""

import os
from pathlib import Path

from skillbank.bank.store import Store
from skillbank.core.change import skill_folder
from skillbank.core.files import CLAUDE_SKILLS_FOLDER, SKILLS_FOLDER, File, Mode
from skillbank.core.settings import LinkSetting
from skillbank.validator.surroundings import Surroundings


def uses_claude_code(store: Store, setting: LinkSetting, *, hinted: bool = False) -> bool:
    """Whether skills get links. `hinted` is any sign of Claude Code that the caller has seen."""
    return (hinted and setting == "auto") or Surroundings().needs_claude_links(store.root, setting)


def claude_link(store: Store, name: str) -> dict[str, File]:
    """The link to add, by its path. Empty if the path exists, the two folders are the same, or links do not work."""
    path, links = f"{CLAUDE_SKILLS_FOLDER}/{name}", (store.root / CLAUDE_SKILLS_FOLDER).resolve()
    if links == (store.root / SKILLS_FOLDER).resolve() or not links.is_relative_to(store.root) or links.is_file():
        return {}
    taken = (store.file(path) or store.folder(path)) if store.branch else os.path.lexists(store.root / path)
    if (
        taken
        or store.folder_of(name) != skill_folder(name)
        or not store.repository.enabled("core.symlinks", default=True)
    ):
        return {}
    target = Path(os.path.relpath(store.root / skill_folder(name), links)).as_posix()
    return {path: File(target.encode(), Mode.LINK)}
