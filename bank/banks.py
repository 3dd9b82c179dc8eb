"""The three banks. Each has the same shape, `.agents/skills/`, below a top folder of its own."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from skillbank.bank.git import ask_git, git
from skillbank.bank.repository import Repository
from skillbank.core.places import data_folder, find_root

if TYPE_CHECKING:
    from skillbank.bank.store import Store

BankName = Literal["project", "global", "restricted"]


def bank_tops(folder: Path) -> dict[BankName, Path]:
    """The banks that serve `folder`, nearest first: a project's skill hides a global one of the same name."""
    personal: dict[BankName, Path] = {"global": Path.home(), "restricted": data_folder() / "restricted"}
    root = find_root(folder)
    return {"project": root, **personal} if root else personal


def read_bank(folder: Path, bank: BankName) -> "Store":
    """A store only to read from. It makes nothing, so a personal bank's repository may not be there yet."""
    from skillbank.bank.store import Store

    if bank == "project":
        return Store.open(folder)
    agents = bank_tops(folder)[bank] / ".agents"
    planned = Repository(agents, agents / ".git", agents / ".git", agents / ".git/hooks")
    return Store(Repository.containing(agents) if find_root(agents) else planned, top=agents.parent)


def existing_banks(folder: Path) -> dict[BankName, "Store"]:
    """Those that serve `folder`, nearest first, and only to read from."""
    tops = bank_tops(folder).items()
    return {bank: read_bank(folder, bank) for bank, top in tops if bank == "project" or (top / ".agents").is_dir()}


def open_bank(
    folder: Path, bank: BankName = "project", branch: str | None = None, commit: bool = True, *, dry_run: bool = False
) -> "Store":
    """A store to write to. A personal bank gets its git repository here, in `.agents/`, unless one tracks it."""
    from dataclasses import replace

    from skillbank.bank.store import Store  # loads YAML and Markdown, which a recall does not need

    if bank == "project":
        return Store.open(folder, branch, commit)
    top = bank_tops(folder)[bank]
    if dry_run and not (top / ".agents/.git").exists():
        return read_bank(folder, bank)
    agents = top / ".agents"
    agents.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (agents / ".git").exists() and not ask_git(agents, "ls-files"):
        git(agents, "init", "--quiet")
        _copy_identity(folder, agents)
    return replace(Store.open(agents, branch, commit), top=top)


def is_restricted_bank(store: "Store") -> bool:
    return store.top == bank_tops(store.root)["restricted"]


def _copy_identity(project: Path, bank: Path) -> None:
    """Copy the project's `user.name` and `user.email`, for people who have no global git identity."""
    if find_root(project):
        known = Repository.containing(project).config
        for key in ("user.name", "user.email"):
            if key in known and not ask_git(bank, "config", key):
                git(bank, "config", key, known[key])
