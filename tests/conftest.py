import os

import pytest
from hypothesis import settings

from support import Repo

pytest.register_assert_rewrite("scanning")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an empty HOME, and none of this machine's settings or keys."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(
            ("GIT_", "XDG_", "SMB_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX_", "COPILOT_", "GEMINI_")
        ):
            monkeypatch.delenv(name)
    for name in ("EDITOR", "VISUAL", "FORCE_COLOR", "NO_COLOR", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("SMB_SEMANTIC", "0")
    # Shared, because the secret scanner takes seconds to compile its rules.
    monkeypatch.setenv("SMB_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    return folder


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty git repository, which is also the current directory."""
    made = Repo.create(tmp_path / "project")
    monkeypatch.chdir(made.root)
    return made
