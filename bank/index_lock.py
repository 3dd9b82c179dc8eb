"""Git's lock on the index, marked so that a killed run's can be told from git's own."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skillbank.bank.repository import Repository
from skillbank.core.errors import RepositoryError

_LOCK_MARK = b"held by smb\n"
_LOCK_TRIES = 10


def release_abandoned_lock(repository: Repository) -> None:
    """Remove the locks of a killed run, but never git's own. The caller holds the `smb` lock."""
    lock = repository.git_dir / "index.lock"
    with suppress(FileNotFoundError):
        if lock.read_bytes() == _LOCK_MARK:
            if branch := repository.current_branch():  # which libgit2 locks while it commits
                (repository.common_dir / f"refs/heads/{branch}.lock").unlink(missing_ok=True)
            lock.unlink()
    for leftover in repository.git_dir.glob("index.smb*"):
        leftover.unlink()


def wait_for_index(repository: Repository) -> None:
    with index_lock(repository):
        pass


@contextmanager
def index_lock(repository: Repository) -> Iterator[None]:
    lock = repository.git_dir / "index.lock"
    descriptor = _create(lock)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(_LOCK_MARK)
        yield
    finally:
        lock.unlink()


def _create(lock: Path) -> int:
    for _ in range(_LOCK_TRIES):
        with suppress(FileExistsError):
            return os.open(lock, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666)
        time.sleep(0.1)  # an editor's `git status` holds it for a moment
    raise RepositoryError(f"Another git process holds {lock}. Let it finish, or delete that file if none is running.")
