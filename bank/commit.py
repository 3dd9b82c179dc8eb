"""Write and commit an approved change, unless the repository's state makes that unsafe."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from skillbank.bank.git import git, literal
from skillbank.bank.hooked_commit import commit_past_hooks
from skillbank.bank.partial_commit import Versions, commit_in_part, versions_apart
from skillbank.bank.repository import Repository
from skillbank.bank.review import Written
from skillbank.bank.store import Store
from skillbank.bank.transaction import replace_file, write_file, written
from skillbank.core.change import Change, is_claude_link
from skillbank.core.errors import RepositoryError
from skillbank.core.files import SKILL_FILE, Edits, is_clutter
from skillbank.core.places import find_root


def check(change: Change, store: Store, instruction_files: Sequence[str] = ()) -> None:
    """Refuse a change that cannot be committed. Run before the person is asked, and again before writing."""
    store.repository.require_checked_out([] if store.top else change.paths)
    if not store.commit:
        return
    holder = _holder(change, store, instruction_files)
    holder.identity("AUTHOR")
    holder.identity("COMMITTER")
    if store.branch:
        if holder.is_checked_out(store.branch):
            raise RepositoryError(f"Branch {store.branch} is checked out in another work tree. Run smb there.")
        return
    if operation := holder.operation_under_way():
        raise RepositoryError(
            f"A {operation} is under way, and aborting it would lose the skill. Finish it first, or use --branch."
        )
    own = [store.locate(path)[1] for path in _own_paths(change, instruction_files)]
    if (ignored := holder.ignored(own)) and (stuck := sorted(set(ignored) - _travelling(change, store, holder))):
        is_there = (holder.root / stuck[0]).exists()
        remedy = "It would be lost or committed, so move it away first" if is_there else "Take it out of .gitignore"
        raise RepositoryError(f"git ignores {stuck[0]}. {remedy}, or use --no-commit.")
    folders = [Path(store.locate(f"{folder}/{SKILL_FILE}")[1]).parent.as_posix() for folder in change.folders]
    if edited := holder.uncommitted(folders + own):
        raise RepositoryError(f"{edited[0]} has uncommitted edits. Commit or stash them first, or use --no-commit.")
    if absent := [path for path in holder.tracked(folders + own) if not (holder.root / path).exists()]:
        raise RepositoryError(f"{absent[0]} is outside your sparse checkout. Run `git sparse-checkout add .agents`.")


def write_change(change: Change, store: Store, message: str, instruction_files: Sequence[str] = ()) -> Written:
    """Write and commit exactly the change's paths. The caller holds the repository's lock."""
    _check_unchanged(change, store)
    check(change, store, instruction_files)
    holder = _holder(change, store, instruction_files)
    # Where the bank is a repository of its own, Claude Code's links and `AGENTS.md` lie outside it.
    beside = sorted(set(change.paths) - set(_own_paths(change, instruction_files)))
    outside = [path for path in beside if find_root((store.root / path).parent) != holder.root]
    edits = {_path_in(holder, store, path): change.after.get(path) for path in change.paths if path not in outside}
    if store.branch:
        return _commit_on_branch(holder, store.branch, store.tip(holder), edits, message)
    if store.commit:
        versions = versions_apart(change, store, [path for path in instruction_files if path not in outside])
        done = _commit_on_head(holder, edits, versions, message, store.root)
    else:
        with written(holder, edits, committed=[]):
            done = Written(None)
    notes = list(done.notes)
    for path in outside:
        replace_file(store.root / path, change.after.get(path))
        if path in change.after:
            notes.append(f"{store.root / path} is not committed, because it is outside the skill's repository.")
    return replace(done, notes=tuple(notes))


def _path_in(holder: Repository, store: Store, path: str) -> str:
    repository, real = store.locate(path)
    if repository != holder:
        raise RepositoryError(f"{path} is in another repository than the skill, and one commit cannot span two.")
    return real


def _travelling(change: Change, store: Store, holder: Repository) -> set[str]:
    """The files that git ignores and that may move with their skill: caches, and those that it ignores there too."""
    sides = [
        {store.locate(path)[1]: file for path, file in one.items() if path not in other and path.count("/") > 2}
        for one, other in ((change.before, change.after), (change.after, change.before))
    ]
    ignored = set(holder.ignored([*sides[0], *sides[1]])) if sides[0] else set()
    old, new = ({file for path, file in side.items() if path in ignored} for side in sides)
    files = sides[0] | sides[1]
    return {path for path in ignored if is_clutter(path) or files[path] in old & new}


def _commit_on_head(
    repository: Repository, edits: Edits, versions: Mapping[str, Versions], message: str, top: Path
) -> Written:
    from skillbank.bank import libgit  # slow to import, and most commands commit nothing

    ignored = repository.ignored(list(edits))
    if any(map(is_clutter, ignored)):  # The `.gitignore` that says so may be among the files that move.
        ignored += filter(is_clutter, edits)
    notes = [f"{path} is not committed, because git ignores it." for path in ignored if not is_clutter(path)]
    committed = {path: file for path, file in edits.items() if path not in ignored}
    versions = {path: own for path, own in versions.items() if path in committed}
    whole = [path for path in committed if path not in versions]
    with written(repository, edits, committed=whole):
        if not versions and (repo := libgit.open_if_able(repository, whole)):
            done = Written(libgit.commit_work_tree(repo, repository, committed, message))
        else:
            in_part = partial(commit_in_part, repository, whole, versions, message)
            attempt = in_part if versions else partial(_commit_with_git, repository.root, whole, message)
            done = commit_past_hooks(repository.root, list(committed), attempt, top)
    if repository.current_branch() is None:
        notes.append("HEAD is detached, so the commit is on no branch. Keep it with `git switch -c NAME`.")
    return replace(done, notes=(*done.notes, *notes))


def _own_paths(change: Change, instruction_files: Sequence[str]) -> list[str]:
    """Those in the bank, as opposed to the links and instruction files that go with them."""
    return [path for path in change.paths if not is_claude_link(path) and path not in instruction_files]


def _holder(change: Change, store: Store, instruction_files: Sequence[str]) -> Repository:
    return store.locate(next(iter(_own_paths(change, instruction_files)), change.skill_file))[0]


def moved_paths(change: Change, store: Store) -> list[str]:
    """The files that were edited, added or removed since the change was made."""
    now = {path: file for folder in change.folders for path, file in store.folder(folder).items()}
    return [path for path in {*now, *change.paths} if (now.get(path) or store.file(path)) != change.before.get(path)]


def _check_unchanged(change: Change, store: Store) -> None:
    """An approval holds only for the diff that was shown."""
    if moved := moved_paths(change, store):
        raise RepositoryError(f"{min(moved)} changed after the diff was made. Nothing was written; run this again.")


def _commit_with_git(root: Path, paths: list[str], message: str) -> str:
    # Only what is there: on a second attempt, git no longer knows a file that the first removed.
    if present := [path for path in paths if os.path.lexists(root / path)]:
        git(root, "add", "--sparse", "--force", "--", *literal(present))
    git(root, "commit", "--quiet", "--only", "--file=-", "--", *literal(paths), stdin=message.encode())
    return git(root, "rev-parse", "HEAD")


def _commit_on_branch(repository: Repository, branch: str, tip: str | None, edits: Edits, message: str) -> Written:
    from skillbank.bank import libgit

    if repo := libgit.open_if_able(repository, list(edits)):
        return Written(libgit.commit_branch(repo, repository, branch, tip, edits, message))
    if tip is None:
        raise RepositoryError("This repository has no commit to branch from. Make one first, or leave out --branch.")
    reference = f"refs/heads/{branch}"
    expected = tip if repository.resolve(reference) else ""
    # Hooks and filters need a work tree, so they get one of their own.
    with tempfile.TemporaryDirectory(prefix="smb-") as scratch:
        tree = Path(scratch, repository.root.name)
        git(repository.root, "worktree", "add", "--quiet", "--detach", str(tree), tip)
        try:
            for path, file in edits.items():
                (tree / path).unlink(missing_ok=True)
                if file:
                    write_file(tree / path, file)
            attempt = partial(_commit_with_git, tree, list(edits), message)
            done = commit_past_hooks(tree, list(edits), attempt, tree)
        finally:
            git(repository.root, "worktree", "remove", "--force", str(tree))
    git(repository.root, "update-ref", reference, str(done.commit), expected)
    return done
