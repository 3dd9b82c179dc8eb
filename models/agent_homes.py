"""What a preset needs from an agent's own folder, and what it leaves there."""

import os
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

from skillbank.core.places import cache_folder

FOLDER_PREFIX = "drafter-"
"""Starts the name of each folder in the cache that a preset runs in."""


def codex_login_arguments() -> tuple[str, ...]:
    """Where Codex keeps its login is said in the config that the preset has it ignore.

    Always passing `auto` would not do: a token refresh would then move a login from its file to the keyring.
    """
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    try:
        config = tomllib.loads((home / "config.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return ()
    store, features = config.get("cli_auth_credentials_store"), config.get("features")
    if store not in ("keyring", "auto"):
        return ()
    arguments: tuple[str, ...] = ("-c", f"cli_auth_credentials_store={store}")
    if isinstance(features, dict) and isinstance(encrypted := features.get("secret_auth_storage"), bool):
        arguments += ("-c", f"features.secret_auth_storage={str(encrypted).lower()}")
    return arguments


def remove_gemini_sessions() -> None:
    """Gemini CLI saves every prompt, and expires it only when it runs in the same folder again.

    Those of earlier runs go too. A run still under way has its folder, and is spared.
    """
    home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
    for store in (home / ".gemini", home / ".cache/.gemini"):  # the second under macOS's sandbox
        for project in [*store.glob(f"tmp/{FOLDER_PREFIX}*"), *store.glob(f"history/{FOLDER_PREFIX}*")]:
            with suppress(OSError, ValueError):
                if _is_finished_run(Path((project / ".project_root").read_text(encoding="utf-8").strip())):
                    shutil.rmtree(project)


def _is_finished_run(folder: Path) -> bool:
    return folder.name.startswith(FOLDER_PREFIX) and folder.parent.samefile(cache_folder()) and not folder.exists()
