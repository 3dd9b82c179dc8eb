"""Where things are kept on this machine."""

import os
from pathlib import Path

from skillbank.core.files import SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER


def find_root(start: Path) -> Path | None:
    """The top of the git work tree that holds `start`, found without loading git."""
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def skill_home(top: Path, name: str) -> str:
    """The folder of a project that holds the named skill itself, rather than a link to it, or else is to hold it."""
    for home in () if os.path.lexists(top / SKILLS_FOLDER / name) else SKILL_HOMES[1:]:
        folder = top / home / name
        if not folder.is_symlink() and (folder / SKILL_FILE).is_file() and folder.resolve().is_relative_to(top):
            return home
    return SKILLS_FOLDER


def skills_elsewhere(top: Path) -> dict[str, str]:
    """The folder of each skill of a project that does not stand in `.agents/skills`, by its name."""
    found: dict[str, str] = {}
    for home in (home for home in SKILL_HOMES[1:] if (top / home).is_dir()):
        with os.scandir(top / home) as entries:
            names = sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
        found |= {name: f"{home}/{name}" for name in names if skill_home(top, name) == home}
    return found


def cache_folder() -> Path:
    """The user's caches, which may be deleted at any time."""
    import platformdirs

    return Path(os.environ.get("SMB_CACHE_DIR") or platformdirs.user_cache_path("smb"))


def config_folder() -> Path:
    """The user's own settings."""
    import platformdirs

    return Path(os.environ.get("SMB_CONFIG_DIR") or platformdirs.user_config_path("smb"))


def data_folder() -> Path:
    """The user's own data, which nothing can rebuild."""
    import platformdirs

    return Path(os.environ.get("SMB_DATA_DIR") or platformdirs.user_data_path("smb"))
