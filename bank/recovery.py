"""Keep other runs from writing, and end the write of one that was killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from skillbank.bank.banks import existing_banks
from skillbank.bank.git import git
from skillbank.bank.repository import Repository
from skillbank.bank.store import Store
from skillbank.bank.transaction import Ending, is_unsettled, settle
from skillbank.core.errors import RepositoryError
from skillbank.core.files import SKILLS_FOLDER

_TOLD = {
    "committed": "had made its commit",
    "undone": "had not committed, so its files are put back",
    "kept": "had not committed, and its files were edited since. They stay as they are, for you to commit",
}


class Recovered(NamedTuple):
    repository: Repository
    ending: Ending

    @property
    def subject(self) -> str:
        """Of the commit that it made, if that is still the latest."""
        is_committed = self.ending == "committed"
        return git(self.repository.root, "log", "-1", "--no-show-signature", "--format=%s") if is_committed else ""

    def __str__(self) -> str:
        return f"A run of smb that was killed in {self.repository.root} {_TOLD[self.ending]}."


def recover(folder: Path) -> list[Recovered]:
    """For each bank that serves `folder`. Whatever may write calls this before it reads, or it would plan on a
    half-made change."""
    recovered = []
    for store in existing_banks(folder).values():
        if any(map(is_unsettled, repositories_of(store))):
            with exclusive(store) as ended:
                recovered += ended
    return recovered


@contextmanager
def exclusive(store: Store) -> Iterator[list[Recovered]]:
    try:
        with store.repository.lock():
            endings = ((each, settle(each)) for each in repositories_of(store) if is_unsettled(each))
            yield [Recovered(each, ending) for each, ending in endings if ending]
    except Timeout as error:
        raise RepositoryError("Another smb is still writing to this repository. Try again when it ends.") from error


def repositories_of(store: Store) -> set[Repository]:
    """The bank may be a repository of its own. Where it is in none, a commit says so."""
    with suppress(RepositoryError):
        return {store.repository, store.locate(f"{SKILLS_FOLDER}/*")[0]}
    return {store.repository}
