"""Other people's files, read from local clones at the commits that a manifest names."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path


def read_manifest(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


class Clones:
    """A folder with a clone, bare or not, of each GitHub repository at `OWNER/NAME`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def git(self, repo: str, *arguments: str) -> bytes | None:
        """None if git fails, as it does without the clone or the commit."""
        clone = self._folder / repo
        directory = clone / ".git" if (clone / ".git").exists() else clone
        done = subprocess.run(["git", "--git-dir", directory, *arguments], capture_output=True)
        return None if done.returncode else done.stdout

    def file(self, row: dict) -> bytes | None:
        """The row's `path` at its `commit`, if its git object id is the row's `digest`."""
        return self.git(row["repo"], "cat-file", "blob", row["digest"]) if self.holds(row) else None

    def holds(self, row: dict) -> bool:
        found = self.git(row["repo"], "rev-parse", "--verify", f"{row['commit']}:{row['path']}")
        return found is not None and found.decode().strip() == row["digest"]

    def commands_for(self, rows: Iterable[dict]) -> list[str]:
        """The commands that clone what is still missing."""
        missing = sorted({row["repo"] for row in rows if not (self._folder / row["repo"]).exists()})
        return [f"git clone --bare https://github.com/{repo} {self._folder / repo}" for repo in missing]
