"""A bank's git history: its commits, and which of them added each file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from skillbank.bank.git import WHEN_OBJECTS_ARE_MISSING, ask_git, literal
from skillbank.bank.ledger import LEDGER_FOLDER, Event, parse_event
from skillbank.bank.store import Store, read_commit
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, LOCATIONS, is_folder_name
from skillbank.core.errors import RepositoryError
from skillbank.core.evidence import EVIDENCE_FOLDER
from skillbank.core.files import SKILLS_FOLDER, File, Files
from skillbank.core.places import find_root

# These override git settings that would change the output.
_LOG = ("log", "--no-merges", "--no-renames", "--no-show-signature", "--no-follow", "--root", "--name-only", "-z")
SHALLOW = "This is a shallow clone, so the bank's earlier history is missing. `git fetch --unshallow` gets it."
_FORMAT = "--format=%x01%H%x00%P%x00%aI%x00%an%x00%s%x00"


@dataclass(frozen=True)
class Commit:
    hash: str
    parent: str
    time: datetime
    author: str
    subject: str
    paths: Sequence[str]
    """Those of the bank that it changed, as a `Change` names them."""

    @property
    def skills(self) -> list[str]:
        """The names of those that it changed, in the bank or its archive."""
        return sorted({path.split("/")[2] for path in self.paths if path.count("/") > 2})


class History:
    """`.agents/` may be a link, or a repository of its own, so every path is translated on its way to git and back."""

    def __init__(self, store: Store) -> None:
        own, others = (SKILLS_FOLDER, ARCHIVE_FOLDER, LEDGER_FOLDER), store.elsewhere().values()
        self._folders = (*own, *others)
        # Outside the bank, only a commit that taught or forgot something is the bank's business.
        self._own_paths = (*own, *(f"{folder}/{EVIDENCE_FOLDER}" for folder in others))
        located = {folder: store.locate(f"{folder}/*") for folder in self._folders if find_root(store.root / folder)}
        self._repository = located[SKILLS_FOLDER][0] if SKILLS_FOLDER in located else store.repository
        self._prefixes = {f"{f}/": real[:-1] for f, (holder, real) in located.items() if holder == self._repository}

    @cached_property
    def is_cut(self) -> bool:
        """Whether the bank is older than a shallow clone's first commit. No such commit is ever listed."""
        paths = literal(self._real(self._folders))
        return any(ask_git(self._repository.root, "ls-tree", commit, "--", *paths) for commit in self._cut_commits)

    def commits(self, paths: Sequence[str] = (), *, limit: int = -1, start: str = "HEAD") -> list[Commit]:
        """Newest first."""
        return self._log(
            f"--max-count={limit}", "--full-history", start, "--", *literal(self._real(paths or self._own_paths))
        )

    def of_skill(self, name: str, events: Sequence[Event], limit: int = -1) -> list[Commit]:
        """The commits that changed a skill, archived or not, or that recorded one of these events of it."""
        if not is_folder_name(name):
            return []
        own = [event.path for event in events if name in (event.skill, event.into)]
        return self.commits([*(f"{location}/{name}" for location in LOCATIONS), *own], limit=limit)

    def find(self, revision: str) -> Commit | None:
        """The commit that `revision` names, if it changed the bank."""
        found = self._repository.resolve(revision)
        latest = self.commits(self._folders, limit=1, start=found) if found else []
        return latest[0] if latest and latest[0].hash == found else None

    def sides(self, commit: Commit, names: Sequence[str]) -> tuple[dict[str, File], dict[str, File]]:
        """The files of the named skills and the commit's own events, before it and after."""
        events = (path for path in commit.paths if path.startswith(f"{LEDGER_FOLDER}/"))
        paths = [*(f"{location}/{name}" for location in LOCATIONS for name in names), *events]
        return self._read(commit.parent, paths), self._read(commit.hash, paths)

    def arrival(self, evidence_id: str) -> tuple[int, Commit] | None:
        """The commit that first brought a record, wherever it has moved since, and its place in time."""
        return self._arrivals.get(evidence_id)

    def blame(self, path: str, line: int) -> Commit | None:
        """The commit that last wrote a line, counted from 0."""
        said = ask_git(self._repository.root, "blame", "--porcelain", f"-L{line + 1},+1", "--", *self._real([path]))
        if said is None and self._repository.is_partial and self.commits([path], limit=1):
            raise RepositoryError(f"Git cannot read the history of {path}. {WHEN_OBJECTS_ARE_MISSING}")
        return self.find(said.split()[0]) if said else None

    @cached_property
    def _arrivals(self) -> dict[str, tuple[int, Commit]]:
        patterns = [f":(glob){real}**/{EVIDENCE_FOLDER}/*.json" for real in self._prefixes.values()]
        commits = self._log("--diff-filter=A", "--topo-order", "--", *patterns)
        return {PurePosixPath(path).stem: (-age, commit) for age, commit in enumerate(commits) for path in commit.paths}

    @cached_property
    def _cut_commits(self) -> set[str]:
        return self._repository.cut_commits()

    def _log(self, *arguments: str) -> list[Commit]:
        said = ask_git(self._repository.root, *_LOG, _FORMAT, *arguments)
        if said is None and self._repository.resolve("HEAD"):
            raise RepositoryError(f"Git cannot read the bank's history. {WHEN_OBJECTS_ARE_MISSING}")
        fields = (entry.split("\0") for entry in (said or "").split("\x01") if entry.count("\0") > 5)
        return [
            Commit(name, parent, datetime.fromisoformat(time), author, subject, list(self._bank_paths(paths)))
            for name, parent, time, author, subject, *paths in fields
            if name not in self._cut_commits
        ]

    def _read(self, commit: str, paths: Sequence[str]) -> dict[str, File]:
        files = read_commit(self._repository.root, commit, self._real(paths)) if commit and paths else {}
        return {bank_path: file for path, file in files.items() for bank_path in self._bank_paths([path])}

    def _real(self, paths: Sequence[str]) -> list[str]:
        pairs = ((path, *prefixes) for path in paths for prefixes in self._prefixes.items())
        return [real + path[len(own) :] or "." for path, own, real in pairs if f"{path}/".startswith(own)]

    def _bank_paths(self, paths: Sequence[str]) -> Iterator[str]:
        for path in filter(None, (path.lstrip("\n") for path in paths)):
            yield from (own + path[len(real) :] for own, real in self._prefixes.items() if path.startswith(real))


def events_added(before: Files, after: Files) -> list[Event]:
    added = (file for path, file in after.items() if path.startswith(f"{LEDGER_FOLDER}/") and path not in before)
    return [event for file in added if (event := parse_event(file.data))]
