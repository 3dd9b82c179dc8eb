"""What a step of `smb init` proposes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from skillbank.bank.git import git
from skillbank.bank.store import Store
from skillbank.bank.transaction import replace_file
from skillbank.core.change import Change
from skillbank.core.files import File

IF_INSTALLED = "! command -v smb >/dev/null || "
"""Goes before `smb` in a file that teammates get. Unlike `|| true`, it leaves a failure and a here-document alone."""


@dataclass(frozen=True)
class Project:
    """`source` is what pip installs `smb` from in CI, if the user named it."""

    store: Store
    source: str | None = None
    agents: tuple[str, ...] = ()
    """Those that are to get hooks."""
    are_named: bool = False
    """Whether the user asked for those agents, who were otherwise only found."""
    recall: bool = True
    """Whether their hooks also recall."""
    skill: Change | None = None
    """One that is added together with the edits."""

    @property
    def root(self) -> Path:
        return self.store.root


@dataclass(frozen=True)
class FileEdit:
    path: Path
    file: File | None
    """None deletes."""
    purpose: str

    @property
    def real_path(self) -> Path:
        """Where a folder is a link, the place that is really written to."""
        return self.path.parent.resolve() / self.path.name

    def apply(self) -> None:
        replace_file(self.path, self.file)


@dataclass(frozen=True)
class GitSetting:
    root: Path
    key: str
    value: str
    purpose: str

    def apply(self) -> None:
        git(self.root, "config", "--local", self.key, self.value)


@dataclass(frozen=True)
class Note:
    """Something that the user must know, or do by hand."""

    text: str


Edit = FileEdit | GitSetting
Step = Callable[[Project], Iterable[Edit | Note]]
"""A step only reads, and yields no edit where its work is already done."""
