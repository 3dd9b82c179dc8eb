"""Skills as git holds them, in the index or in a commit. The work tree is never read."""

import os
import posixpath
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from skillbank.bank.git import BlobReader, git, list_tree
from skillbank.core.errors import RepositoryError
from skillbank.core.files import SKILL_FILE, File, Mode
from skillbank.validator.catalogue import finding
from skillbank.validator.discovery import names_skill_file, skill_folders
from skillbank.validator.inventory import MAX_FILE_BYTES, follow_links, gather, linked_skill_file
from skillbank.validator.skill import Skill

_SUBMODULE = 0o160000


def staged_tree(root: Path) -> str:
    """The tree that a commit would record. The environment is kept: `git commit -a` names its index there."""
    done = subprocess.run(["git", "write-tree"], cwd=root, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise RepositoryError(f"The staged files cannot be read. Git says: {done.stderr.strip()}")
    return done.stdout.strip()


def changed_paths(root: Path, before: str, after: str) -> list[str]:
    """A renamed file counts under both names."""
    return git(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", before, after).split("\0")[:-1]


class Snapshot(ExitStack):
    """One tree of the repository at `root`. Use it in a `with` block."""

    def __init__(self, root: Path, tree: str) -> None:
        super().__init__()
        self.root = root
        self._entries = {entry.path: (entry.mode, entry.id) for entry in list_tree(root, tree)}
        self._blobs = self.enter_context(BlobReader(root))

    @cached_property
    def skills(self) -> list[Path]:
        return skill_folders(self.root / path for path in self._entries if names_skill_file(posixpath.basename(path)))

    def touched_by(self, paths: Collection[str]) -> list[Path]:
        """The skills that hold these paths, that a link among them leads to, or that lost only their SKILL.md."""
        reached = {self.root / real for path in paths for real in (path, self._real(path)) if real is not None}
        above = reached.union(*(path.parents for path in reached))
        lost = [
            self.root / path for path in paths if posixpath.basename(path) == SKILL_FILE and path not in self._entries
        ]
        left = [
            it
            for it in skill_folders([*lost, *(it / SKILL_FILE for it in self.skills)])
            if self._lacks_only_skill_file(it)
        ]
        linked = [it for it in self.skills if self.root / (self._real(self._name(it / SKILL_FILE)) or "") in reached]
        below_link = [it for it in self.skills if it.parent in reached]
        return sorted({*above.intersection(self.skills), *linked, *below_link, *left})

    @cached_property
    def link_targets(self) -> set[Path]:
        links = (path for path, (mode, _) in self._entries.items() if mode == Mode.LINK)
        return {self.root / real for real in map(self._real, links) if real}

    def _lacks_only_skill_file(self, folder: Path) -> bool:
        if folder in self.skills or folder == self.root or self._name(folder) not in self._folders:
            return False
        return not any(folder in skill.parents for skill in self.skills)

    def skill(self, folder: Path) -> Skill:
        prefix = self._name(folder / SKILL_FILE).removesuffix(SKILL_FILE)
        paths = {path.removeprefix(prefix): path for path in self._folders[prefix.rstrip("/")]}
        submodules = [name for name, path in paths.items() if self._entries[path][0] == _SUBMODULE]
        notes = [
            finding("unreadable-file", "This is a submodule, so it was not scanned.", file=it) for it in submodules
        ]
        files = gather((name, self._file(path)) for name, path in paths.items() if name not in submodules)
        link, target = files.get(SKILL_FILE), self._real(prefix + SKILL_FILE)
        if link and link.mode is Mode.LINK and target and target.endswith(".md") and self._is_file(target):
            files[SKILL_FILE] = self._file(target)
            notes.append(linked_skill_file(os.fsdecode(link.data)))
        return Skill(folder, files, tuple(notes))

    def skill_files(self, folders: Collection[Path]) -> Iterator[Skill]:
        """These skills with their SKILL.md alone."""
        for folder in folders:
            if data := self.read(self._name(folder / SKILL_FILE)):
                yield Skill(folder, {SKILL_FILE: File(data)})

    def read(self, path: str) -> bytes | None:
        real = self._real(path)
        return self._file(real).data if real and self._is_file(real) else None

    def exists(self, path: Path) -> bool:
        real = self._real(self._name(path)) if path.is_relative_to(self.root) else None
        return real in self._entries or real in self._folders

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _is_file(self, path: str) -> bool:
        return path in self._entries and self._entries[path][0] != _SUBMODULE

    def _real(self, path: str) -> str | None:
        def link_at(step: str) -> str | None:
            is_link = step in self._entries and self._entries[step][0] == Mode.LINK
            return os.fsdecode(self._file(step).data) if is_link else None

        return follow_links(path, link_at)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """Each folder, with the paths of all that lies below it."""
        folders = defaultdict(list)
        for path in self._entries:
            parent = path
            while parent:
                parent = parent.rpartition("/")[0]
                folders[parent].append(path)
        return dict(folders)

    def _file(self, path: str) -> File:
        mode, blob = self._entries[path]
        return File(self._blobs.read(blob, path, limit=MAX_FILE_BYTES + 1), Mode(mode))
