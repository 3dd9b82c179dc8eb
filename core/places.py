"""Where things are kept on this machine."""

import os
from pathlib import Path


def find_root(start: Path) -> Path | None:
    """The top of the git work tree that holds `start`, found without loading git."""
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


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
