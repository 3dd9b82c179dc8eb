"""Questions about a git repository. They go to `git`, which opens every kind that libgit2 cannot."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillbank.bank.git import ask_git, git, ignored_paths, literal
from skillbank.core.errors import RepositoryError
from skillbank.core.places import find_root

OUR_HOOK = b"# smb-managed-hook"
_COMMIT_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "reference-transaction")
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
_LOCK_SECONDS = 120


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path
    common_dir: Path
    hooks_dir: Path

    @classmethod
    def containing(cls, folder: Path) -> "Repository":
        root = find_root(folder)
        if root is None:
            raise RepositoryError(f"{folder} is not in a git repository. Go to your project, or run `git init`.")
        paths = git(root, "rev-parse", "--git-dir", "--git-common-dir", "--git-path", "hooks").split("\n")
        return cls(root, *(root / path for path in paths))

    @property
    def state_dir(self) -> Path:
        """One person's state, shared by the clone's work trees and never committed."""
        return self.common_dir.resolve() / "smb"

    @property
    def name(self) -> str:
        """The project's name, which is the same in every clone and work tree."""
        origin = self.config.get("remote.origin.url", "").rstrip("/").removesuffix(".git")
        common = self.common_dir.resolve()
        main_tree = common.parent if common.name == ".git" else self.root
        return origin.replace(":", "/").rpartition("/")[2].strip(".") or main_tree.name

    @cached_property
    def config(self) -> dict[str, str]:
        folder = next(filter(Path.is_dir, (self.root, *self.root.parents)))  # A personal bank may not be there yet.
        entries = (entry.partition("\n") for entry in git(folder, "config", "-z", "--list").split("\0"))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    def enabled(self, key: str, default: bool = False) -> bool:
        return self.config.get(key, str(default)).lower() not in ("false", "no", "off", "0", "")

    def lock(self) -> AbstractContextManager[object]:
        """Keeps other `smb` runs from writing. It is re-entrant, and is released when the process ends."""
        from filelock import FileLock  # slow to import, and reading takes no lock

        return FileLock(self.state_dir / "lock", timeout=_LOCK_SECONDS, is_singleton=True)

    @property
    def is_partial(self) -> bool:
        """Whether it fetches files only as they are needed."""
        return any(key.endswith(".promisor") or key == "extensions.partialclone" for key in self.config)

    def cut_commits(self) -> set[str]:
        """In a shallow clone, those whose parents were not fetched. Git shows each as if it added every file."""
        listed = (self.common_dir / "shallow").read_text().split() if (self.common_dir / "shallow").exists() else []
        headers = ((commit, git(self.root, "cat-file", "commit", commit).partition("\n\n")[0]) for commit in listed)
        return {commit for commit, header in headers if "\nparent " in header}

    def require_checked_out(self, paths: Iterable[str]) -> None:
        """Refuse a path in a submodule that is not there. Writing to it would replace the submodule by a folder."""
        folders = {folder for path in paths for folder in Path(path).parents[:-1]}
        plain = {folder.as_posix() for folder in folders if not (self.root / folder / ".git").exists()}
        tops = sorted({folder.partition("/")[0] for folder in plain})
        listed = git(self.root, "ls-files", "--stage", "-z", "--", *literal(tops)) if tops else ""
        for about, _, path in (entry.partition("\t") for entry in listed.split("\0")):
            if about.startswith("160000") and path in plain:
                raise RepositoryError(
                    f"{path} is a submodule that is not checked out. Run `git submodule update --init {path}`."
                )

    def resolve(self, revision: str) -> str | None:
        return ask_git(self.root, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def current_branch(self) -> str | None:
        head = ask_git(self.root, "symbolic-ref", "--quiet", "HEAD")
        return head and head.removeprefix("refs/heads/")

    def is_checked_out(self, branch: str) -> bool:
        return f"branch refs/heads/{branch}" in git(self.root, "worktree", "list", "--porcelain").split("\n")

    def work_trees(self) -> list[Path]:
        lines = git(self.root, "worktree", "list", "--porcelain").split("\n")
        others = (Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree "))
        return list(dict.fromkeys([self.root, *others]))

    def operation_under_way(self) -> str | None:
        return next((name for mark, name in _OPERATIONS.items() if (self.git_dir / mark).exists()), None)

    def identity(self, role: str) -> str:
        """`Name <email> time zone` of the AUTHOR or the COMMITTER, with `GIT_*` variables honoured."""
        identity = ask_git(self.root, "var", f"GIT_{role}_IDENT")
        if identity is None:
            raise RepositoryError(
                "git does not know who you are. "
                'Run `git config user.name "Your Name"` and `git config user.email you@example.com`.'
            )
        return identity

    def uncommitted(self, paths: list[str]) -> list[str]:
        """The files at or below `paths` that differ from HEAD, staged or not."""
        status = git(self.root, "status", "--porcelain", "-z", "--no-renames", "-uall", "--", *literal(paths))
        return [entry[3:] for entry in status.split("\0") if entry]

    def tracked(self, paths: list[str]) -> list[str]:
        return [path for path in git(self.root, "ls-files", "-z", "--", *literal(paths)).split("\0") if path]

    def ignored(self, paths: list[str]) -> list[str]:
        return ignored_paths(self.root, paths)

    def has_other_commit_hooks(self) -> bool:
        """Whether a commit must run a hook besides ours. Ours would only validate the change a second time."""
        hooks = (hook for name in _COMMIT_HOOKS for hook in self.hooks_dir.glob(f"{name}*"))
        return any(key.startswith("hook.") for key in self.config) or any(
            hook.suffix != ".sample"
            and os.access(hook, os.X_OK)
            and (hook.is_dir() or OUR_HOOK not in hook.read_bytes())
            for hook in hooks
        )
