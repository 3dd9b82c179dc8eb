"""The bank's files as they stand: in the work tree, or on a branch that is not checked out."""

import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skillbank.bank.elsewhere import other_homes, skills_elsewhere, without_private
from skillbank.bank.git import BlobReader, ask_git, list_tree
from skillbank.bank.repository import Repository
from skillbank.core.change import below, skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError, RepositoryError
from skillbank.core.evidence import EVIDENCE_FOLDER, Evidence, read_evidence
from skillbank.core.files import SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER, File, Files, Mode
from skillbank.core.places import find_root


@dataclass(frozen=True)
class Store:
    repository: Repository
    branch: str | None = None
    commit: bool = True
    """False if changes are only to be written."""
    top: Path | None = None
    """The folder that holds `.agents/`, where that is not the repository's top."""

    @classmethod
    def open(cls, folder: Path, branch: str | None = None, commit: bool = True) -> "Store":
        repository = Repository.containing(folder)
        skills = (repository.root / SKILLS_FOLDER).resolve()
        if skills.is_relative_to(repository.root) and not any(skills.glob("*")):
            repository.require_checked_out([f"{skills.relative_to(repository.root)}/*"])
        if branch is not None and not commit:
            raise InputError("--branch commits and --no-commit does not. Choose one.")
        if branch is not None and ask_git(repository.root, "check-ref-format", "--branch", branch) != branch:
            raise InputError(f"{branch!r} is not a valid branch name.")
        return cls(repository, None if branch and branch == repository.current_branch() else branch, commit)

    @property
    def root(self) -> Path:
        return self.top or self.repository.root

    def locate(self, path: str) -> tuple[Repository, str]:
        """Where `path` really is. Committing through a linked folder or a submodule would replace it by a tree."""
        real = (self.root / path).parent.resolve() / Path(path).name
        root = find_root(real.parent)
        if root is None:
            raise RepositoryError(f"{path} leads to {real}, which is in no git repository.")
        holder = self.repository if root == self.repository.root else Repository.containing(root)
        return holder, real.relative_to(root).as_posix()

    def tip(self, repository: Repository) -> str | None:
        """The commit that a change on the branch builds on. A new branch starts from HEAD."""
        return repository.resolve(f"refs/heads/{self.branch}") or repository.resolve("HEAD")

    def file(self, path: str) -> File | None:
        if self.branch:
            folder, _, name = path.rpartition("/")
            return self._read_branch(folder or ".", name).get(name)
        return self._read_disk(self.root / path) if os.path.lexists(self.root / path) else None

    def real_path(self, name: str) -> str | None:
        """`CLAUDE.md` is often a link to `AGENTS.md`. None if it leads out of the work tree."""
        with suppress(ValueError, RuntimeError):
            path = (self.root / name).resolve().relative_to(self.root)
            return None if ".git" in path.parts else path.as_posix()
        return None

    def real_files(self, names: Iterable[str]) -> dict[str, File]:
        """Those of them that are files of the work tree, by their real paths."""
        paths = (path for path in dict.fromkeys(map(self.real_path, names)) if path and not (self.root / path).is_dir())
        return {path: file for path in paths if (file := self.file(path))}

    def folder(self, folder: str) -> dict[str, File]:
        """Every file below `folder`, by its path from the repository's top."""
        if self.branch:
            return below(folder, self._read_branch(folder, ""))
        paths = (
            Path(parent, name) for parent, folders, names in os.walk(self.root / folder) for name in folders + names
        )
        return {
            path.relative_to(self.root).as_posix(): self._read_disk(path)
            for path in sorted(paths)
            if path.is_symlink() or path.is_file()
        }

    def skill(self, name: str) -> dict[str, File]:
        """The files of the one in `.agents/skills`."""
        return self.folder(skill_folder(name))

    def folder_of(self, name: str) -> str:
        """Where the skill stands, which need not be in `.agents/skills`, or else where it would."""
        return self.elsewhere([name]).get(name) or skill_folder(name)

    def elsewhere(self, names: Sequence[str] | None = None) -> dict[str, str]:
        """The folders of the team's skills outside `.agents/skills`, by name."""
        if self.top:
            return {}
        if not self.branch:
            return without_private(self.root, skills_elsewhere(self.root, names))
        homes = [home for home in SKILL_HOMES[1:] if home in other_homes(self.root) or not (self.root / home).exists()]
        found = {name: f"{home}/{name}" for home in reversed(homes) for name in self._matching(home, SKILL_FILE)}
        own = self._matching(SKILLS_FOLDER, SKILL_FILE) if found else {}
        return {name: folder for name, folder in found.items() if name not in own}

    def documents(self, *, elsewhere: bool = False) -> dict[str, SkillDocument]:
        """Each skill's `SKILL.md`, by the name of its folder. `elsewhere` adds those outside `.agents/skills`."""
        files = {skill_folder(name): own[SKILL_FILE] for name, own in self._matching(SKILLS_FOLDER, SKILL_FILE).items()}
        others = self.elsewhere().values() if elsewhere else ()
        files |= {folder: file for folder in others if (file := self.file(f"{folder}/{SKILL_FILE}"))}
        return {
            Path(folder).name: SkillDocument.of(file, partial(self.evidence_in, folder))
            for folder, file in files.items()
        }

    def evidence(self, location: str = SKILLS_FOLDER) -> dict[str, list[Evidence]]:
        """By skill. That of the bank includes the skills elsewhere."""
        found = {
            name: read_evidence(own) for name, own in self._matching(location, f"{EVIDENCE_FOLDER}/*.json").items()
        }
        others = self.elsewhere() if location == SKILLS_FOLDER else {}
        return found | {name: self.evidence_in(folder) for name, folder in others.items()}

    def evidence_in(self, folder: str) -> list[Evidence]:
        return read_evidence(within(folder, self.folder(f"{folder}/{EVIDENCE_FOLDER}")))

    def count_evidence(self, folder: str) -> int:
        """The records of one skill, unread where that is possible."""
        place = f"{folder}/{EVIDENCE_FOLDER}"
        paths = self.folder(place) if self.branch else map(str, (self.root / place).glob("*"))
        return sum(path.endswith(".json") for path in paths)

    def _matching(self, location: str, pattern: str) -> dict[str, Files]:
        if self.branch:
            files = self._read_branch(location, "")
            files = {p: f for p, f in files.items() if Path("/", p).match(f"/*/{pattern}")}
        else:
            top = self.root / location
            paths = filter(Path.is_file, sorted(top.glob(f"*/{pattern}")))
            files = {path.relative_to(top).as_posix(): File(path.read_bytes()) for path in paths}
        skills: dict[str, dict[str, File]] = {}
        for path, file in files.items():
            name, _, inner = path.partition("/")
            skills.setdefault(name, {})[inner] = file
        return dict(skills)

    def _read_disk(self, path: Path) -> File:
        if path.is_symlink():
            return File(os.fsencode(path.readlink()), Mode.LINK)
        executable = path.stat().st_mode & stat.S_IXUSR and self.repository.enabled("core.filemode", default=True)
        return File(path.read_bytes(), Mode.EXECUTABLE if executable else Mode.REGULAR)

    def _read_branch(self, folder: str, name: str) -> dict[str, File]:
        holder, inside = self.locate(f"{folder}/{SKILL_FILE}")
        real_folder, tip = Path(inside).parent.as_posix(), self.tip(holder)
        files = read_commit(holder.root, tip, [Path(real_folder, name).as_posix()]) if tip else {}
        return files if real_folder == "." else within(real_folder, files)


def read_commit(root: Path, commit: str, paths: list[str]) -> dict[str, File]:
    """The files at or below `paths` in a commit."""
    with BlobReader(root) as blobs:
        return {
            entry.path: File(blobs.read(entry.id, entry.path), Mode(entry.mode))
            for entry in list_tree(root, commit, paths)
            if entry.is_blob
        }
