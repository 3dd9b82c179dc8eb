"""Write a set of files so that a failure, Ctrl-C or a kill leaves all of them or none.

New content and backups are first laid out in a staging folder, where a full disk does no harm. Only renames touch
the work tree. A journal lists them: if a run finds one, the last run died, and `settle` ends its work.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from skillbank.bank.git import ask_git, git, literal
from skillbank.bank.index_lock import release_abandoned_lock, wait_for_index
from skillbank.bank.repository import Repository
from skillbank.core.errors import RepositoryError
from skillbank.core.files import SKILL_FILE, Edits, File, Mode

_STAGING = ".smb-staging"

Ending = Literal["committed", "undone", "kept"]
"""`kept` means left in the work tree, and not committed."""


class Journal(NamedTuple):
    head: str | None
    committed: list[str]
    files: list[tuple[str, str | None]]
    """Each path, with the digest of its new content."""


@contextmanager
def written(repository: Repository, edits: Edits, *, committed: list[str]) -> Iterator[None]:
    """Write `edits`, and undo them if the block fails before it has committed the paths in `committed`."""
    staging = repository.root / _STAGING
    # SKILL.md goes first and comes last, so that an agent never loads a skill whose other files are missing.
    paths = sorted(edits, key=lambda path: path.endswith(SKILL_FILE) * (1 if edits[path] else -1))
    try:
        staging.mkdir()
        (staging / ".gitignore").write_text("*\n")
        for number, path in enumerate(paths):
            if os.path.lexists(repository.root / path):
                shutil.copy2(repository.root / path, staging / f"{number}.old", follow_symlinks=False)
            if file := edits[path]:
                write_file(staging / f"{number}.new", file)
        journal = {
            "head": repository.resolve("HEAD"),
            "committed": committed,
            "files": [(path, _digest(staging / f"{number}.new")) for number, path in enumerate(paths)],
        }
        unfinished = _journal(repository).with_suffix(".part")
        unfinished.write_text(json.dumps(journal))
        unfinished.replace(_journal(repository))
        for number, path in enumerate(paths):
            _move(staging / f"{number}.new", repository.root / path, repository.root)
        yield
    except BaseException as error:
        # What changed during a commit that then failed is a hook's work, and not the person's.
        _end(repository, keep_edits=not isinstance(error, RepositoryError))
        raise
    if committed:  # The journal goes last, so that the next run knows of any kill.
        shutil.rmtree(staging)
        _journal(repository).unlink()
    else:  # With no commit to show for it, a journal means "undo".
        _journal(repository).unlink()
        shutil.rmtree(staging)


def is_unsettled(repository: Repository) -> bool:
    return _journal(repository).exists() or (repository.root / _STAGING).exists()


def read_journal(repository: Repository) -> Journal | None:
    if not (file := _journal(repository)).exists():
        return None
    try:
        fields = json.loads(file.read_bytes())
        journal = Journal(fields["head"], list(fields["committed"]), [(path, new) for path, new in fields["files"]])
        if all(isinstance(text, str) for text in (journal.head or "", *journal.committed, *dict(journal.files))):
            return journal
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise RepositoryError(
        f"{file} is damaged, so an interrupted write cannot be ended. If `git status` shows a skill that is half "
        f"written, restore it; {_STAGING}/ may hold its old files. Then delete the damaged file."
    )


def settle(repository: Repository) -> Ending | None:
    """End the write of a run that was killed. None if it had not touched the work tree."""
    if read_journal(repository):
        release_abandoned_lock(repository)
        wait_for_index(repository)  # Its git may have outlived it, and may yet commit.
    return _end(repository, keep_edits=True)


def _end(repository: Repository, *, keep_edits: bool) -> Ending | None:
    root, staging, ending = repository.root, repository.root / _STAGING, None
    if journal := read_journal(repository):
        ending = _ending(repository, journal, keep_edits)
        for number, (path, new) in enumerate(journal.files if ending == "undone" else ()):
            now, old = _digest(root / path), staging / f"{number}.old"
            # A file that never arrived may still have left its folders behind.
            if now == new or not keep_edits or (now is None and _digest(old) is None):
                _restore(old, root / path, root)
        if (paths := literal(journal.committed)) and git(root, "diff", "--cached", "--raw", "--", *paths):
            git(root, "reset", "--quiet", "--", *paths)
        _journal(repository).unlink()
    shutil.rmtree(staging, ignore_errors=True)
    return ending


def _ending(repository: Repository, journal: Journal, keep_edits: bool) -> Ending:
    """To undo all but a SKILL.md that was written, and edited since, would leave half a skill."""
    if _was_committed(repository, journal.head, journal.committed):
        return "committed"
    if not (staging := repository.root / _STAGING).exists():  # as after `git clean`
        return "kept"
    for number, (path, new) in enumerate(journal.files if keep_edits else ()):
        was_written = new and path.endswith(SKILL_FILE) and not (staging / f"{number}.new").exists()
        if was_written and _digest(repository.root / path) not in (new, None, _digest(staging / f"{number}.old")):
            return "kept"
    return "undone"


def _restore(old: Path, target: Path, root: Path) -> None:
    """From a copy, so that a second kill finds the old file still there."""
    copy = old.with_suffix(".back")
    copy.unlink(missing_ok=True)
    if os.path.lexists(old):
        shutil.copy2(old, copy, follow_symlinks=False)
    _move(copy, target, root)


def write_file(path: Path, file: File) -> None:
    """Create a file that is not there yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if file.mode == Mode.LINK:
        path.symlink_to(os.fsdecode(file.data), target_is_directory=True)
    else:
        path.touch(0o777 if file.mode == Mode.EXECUTABLE else 0o666)
        path.write_bytes(file.data)


def replace_file(path: Path, file: File | None) -> None:
    """By a rename, so that a failure leaves the old file, and a link is not written through. None deletes."""
    if file is None:
        path.unlink(missing_ok=True)
        return
    new = path.with_name(f".{path.name}.smb-new")
    new.unlink(missing_ok=True)
    write_file(new, file)
    if file.mode == Mode.REGULAR and path.is_file():
        shutil.copymode(path, new)  # Settings may be private.
    new.replace(path)


def _journal(repository: Repository) -> Path:
    # Not in the work tree, where a cloned repository could supply a journal that names any file.
    return repository.git_dir / "smb-journal.json"


def _was_committed(repository: Repository, old_head: str | None, paths: list[str]) -> bool:
    new_commits = f"{old_head}..HEAD" if old_head else "HEAD"
    return bool(paths and ask_git(repository.root, "rev-list", "-1", new_commits, "--", *literal(paths)))


def _digest(path: Path) -> str | None:
    if path.is_symlink():
        return str(path.readlink())
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _move(source: Path, target: Path, root: Path) -> None:
    """Move `source` over `target`. If there is no `source`, delete `target` and the folders that this empties."""
    if os.path.lexists(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
        return
    target.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in target.relative_to(root).parents[:-1]:
            (root / folder).rmdir()
