"""Commit with `git`, past other people's hooks, which may reformat the files and then fail or stage them again."""

from collections.abc import Callable, Sequence
from pathlib import Path

from skillbank.bank.git import git, literal
from skillbank.bank.review import Written
from skillbank.core.errors import RepositoryError
from skillbank.core.files import SKILL_FILE
from skillbank.validator.discovery import is_archived
from skillbank.validator.disk import read_skill
from skillbank.validator.gate import validate


def commit_past_hooks(root: Path, paths: Sequence[str], attempt: Callable[[], str], top: Path) -> Written:
    """`attempt` commits `paths`. `top` has the gate's settings."""
    approved, staged = _contents(root, paths), _staged(root)

    def rewritten() -> list[str]:
        return [path for path, data in _contents(root, paths).items() if data != approved[path]]

    try:
        commit = attempt()
    except RepositoryError as error:
        if not (edited := rewritten()):
            raise
        if not _passes_the_gate(root, edited, top):
            raise RepositoryError(f"A commit hook rewrote {edited[0]}, and the gate blocks that. {error}") from error
        commit = attempt()  # A formatter fails once, so that its work is staged.
    # The hooks staged into an index of the commit's own, so the real one has not seen their edits.
    changed = git(root, "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit).split("\0")
    if stale := sorted((_staged(root) - staged).intersection(changed)):
        git(root, "reset", "--quiet", "--", *literal(stale))
    if not (edited := rewritten()):
        return Written(commit)
    is_fine = _passes_the_gate(root, edited, top)
    verdict = "It still passes the gate." if is_fine else "It now fails the gate: see `smb validate`, or `smb revert`."
    return Written(commit, (f"A commit hook rewrote {edited[0]}. {verdict}",), is_spoilt=not is_fine)


def _contents(root: Path, paths: Sequence[str]) -> dict[str, bytes | None]:
    return {path: (root / path).read_bytes() if (root / path).is_file() else None for path in paths}


def _staged(root: Path) -> set[str]:
    return set(git(root, "diff", "--cached", "--name-only", "--no-renames", "-z").split("\0")[:-1])


def _passes_the_gate(root: Path, paths: Sequence[str], top: Path) -> bool:
    folders = {root / folder for path in paths for folder in Path(path).parents[:-1]}
    skills = [read_skill(it) for it in sorted(folders) if (it / SKILL_FILE).is_file() and not is_archived(it)]
    return not skills or all(report.ok for report in validate(skills, root=top, use_cache=True))
