"""The person edits a copy of a `SKILL.md`, which outlives the run unless it is committed."""

import tempfile
from pathlib import Path

import click

from skillbank.bank.repository import Repository
from skillbank.cli.terminal.screen import note
from skillbank.core.errors import ToolError


class EditedCopy:
    def __init__(self, repository: Repository, name: str, data: bytes) -> None:
        (folder := repository.state_dir / "edits").mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(prefix=f"{name}-", suffix=".md", dir=folder, delete=False) as file:
            file.write(data)
        self._name, self._original, self._path = name, data, Path(file.name)

    def edit(self) -> bytes:
        try:
            click.edit(filename=str(self._path))
        except click.ClickException as error:
            raise ToolError(f"{error.message}. Set EDITOR to an editor that waits, such as `code --wait`.") from error
        return self._path.read_bytes()

    def close(self, *, committed: bool) -> None:
        if committed or not self._path.exists() or self._path.read_bytes() == self._original:
            self._path.unlink(missing_ok=True)
        else:
            note(f"Your edit of {self._name} is kept in {self._path}")
