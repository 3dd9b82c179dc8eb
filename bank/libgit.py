"""Commit some paths with pygit2, and leave the user's other staged work out of it.

The usual `index.add(); index.write_tree()` would commit everything that is staged. So the tree is built from the
parent commit, and the same entries are put into a copy of the index, which then takes its place.
"""

import shutil
from collections.abc import Mapping

import pygit2
from pygit2.enums import FileMode

from skillbank.bank.index_lock import index_lock
from skillbank.bank.repository import Repository
from skillbank.core.errors import RepositoryError
from skillbank.core.files import Edits, Mode


def open_if_able(repository: Repository, paths: list[str]) -> pygit2.Repository | None:
    """The repository, unless libgit2 would commit these paths otherwise than git does."""
    needs_git = repository.enabled("commit.gpgsign") or "i18n.commitencoding" in repository.config
    if needs_git or repository.is_partial or repository.has_other_commit_hooks():
        return None
    try:
        repo = pygit2.Repository(repository.root)
        repo.index.read()  # fails on a sparse or split index
    except (pygit2.GitError, OSError):
        return None
    converted = any(repo.get_attr(path, name) for path in paths for name in ("filter", "working-tree-encoding"))
    return None if converted else repo


def commit_work_tree(repo: pygit2.Repository, repository: Repository, edits: Edits, message: str) -> str:
    """Commit `edits`, which are already written to the work tree, on HEAD."""
    index, next_index = repository.git_dir / "index", repository.git_dir / "index.smb"
    with index_lock(repository):
        blobs = {
            # From the work tree, so that line endings are converted as the repository asks.
            path: repo.create_blob(file.data) if file.mode == Mode.LINK else repo.create_blob_fromworkdir(path)
            for path, file in edits.items()
            if file
        }
        try:
            if index.exists():
                shutil.copyfile(index, next_index)
            _apply(pygit2.Index(str(next_index)), edits, blobs).write()
            if index.exists():
                # Git rereads files that are no older than the index. A fresh time would hide a quick edit.
                shutil.copystat(index, next_index)
            parent = None if repo.head_is_unborn else str(repo.head.target)
            commit = _commit(repo, repository, "HEAD", parent, edits, blobs, message)
            next_index.replace(index)
        finally:
            next_index.unlink(missing_ok=True)
    return commit


def commit_branch(
    repo: pygit2.Repository, repository: Repository, branch: str, parent: str | None, edits: Edits, message: str
) -> str:
    """Commit `edits` on a branch that is not checked out."""
    blobs = {path: repo.create_blob(file.data) for path, file in edits.items() if file}
    return _commit(repo, repository, f"refs/heads/{branch}", parent, edits, blobs, message)


def _commit(
    repo: pygit2.Repository,
    repository: Repository,
    reference: str,
    parent: str | None,
    edits: Edits,
    blobs: Mapping[str, pygit2.Oid],
    message: str,
) -> str:
    author, committer = (_signature(repository.identity(role)) for role in ("AUTHOR", "COMMITTER"))
    try:
        entries = pygit2.Index()
        if parent:
            entries.read_tree(repo[parent].peel(pygit2.Tree))
        tree = _apply(entries, edits, blobs).write_tree(repo)
        # This fails, and changes nothing, if the reference has moved since `parent` was read.
        return str(repo.create_commit(reference, author, committer, message, tree, [parent] if parent else []))
    except (pygit2.GitError, OSError) as error:
        raise RepositoryError(f"Could not commit: {error}") from error


def _apply(index: pygit2.Index, edits: Edits, blobs: Mapping[str, pygit2.Oid]) -> pygit2.Index:
    for path, file in edits.items():
        if file:
            index.add(pygit2.IndexEntry(path, blobs[path], FileMode(file.mode)))
        elif path in index:
            index.remove(path)
    return index


def _signature(identity: str) -> pygit2.Signature:
    person, seconds, zone = identity.rsplit(" ", 2)
    name, _, email = person.removesuffix(">").partition(" <")
    minutes = int(f"{zone[0]}1") * (int(zone[1:3]) * 60 + int(zone[3:]))
    return pygit2.Signature(name, email, int(seconds), minutes)
