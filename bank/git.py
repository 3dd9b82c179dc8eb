"""Run the `git` program."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from skillbank.core.errors import RepositoryError, ToolError

# A git hook inherits these, and they would point git at another repository or index than the one meant.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_CHUNK_BYTES = 1 << 20
WHEN_OBJECTS_ARE_MISSING = "In a partial clone, git must be able to reach its remote. Otherwise run `git fsck`."


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


def run_git(
    folder: Path, *args: str, stdin: bytes = b"", index: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", "--no-optional-locks", *args],
            cwd=folder,
            env=_environment() | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            input=stdin,
            capture_output=True,
        )
    except FileNotFoundError as error:
        raise ToolError("git is not installed, or not on PATH.") from error


def git(folder: Path, *args: str, stdin: bytes = b"", index: Path | None = None) -> str:
    """Git's output without the last line break. A failure is raised with git's own words."""
    done = run_git(folder, *args, stdin=stdin, index=index)
    if done.returncode:
        said = (done.stderr + done.stdout).decode(errors="replace").strip()
        raise RepositoryError(f"git {args[0]} failed: {said or f'exit code {done.returncode}'}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ignored_paths(root: Path, paths: Sequence[str]) -> list[str]:
    done = run_git(root, "check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(paths)))
    return [path for path in os.fsdecode(done.stdout).split("\0") if path]


def ask_git(folder: Path, *args: str) -> str | None:
    """Git's output, or None if it exits with an error."""
    done = run_git(folder, *args)
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")


def merged_lines(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Git's own merge of three texts, unless it has a conflict."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="smb-") as scratch:
        for name, data in {"base": base, "ours": ours, "theirs": theirs}.items():
            Path(scratch, name).write_bytes(data)
        done = run_git(Path(scratch), "merge-file", "--stdout", "ours", "base", "theirs")
    return None if done.returncode else done.stdout


def literal(paths: Sequence[str]) -> list[str]:
    """Pathspecs in which `*` and `[` are ordinary characters."""
    return [f":(literal){path}" for path in paths]


class TreeEntry(NamedTuple):
    path: str
    mode: int
    is_blob: bool
    id: str
    size: int
    """0 for a submodule, and where sizes were not asked for."""


def list_tree(folder: Path, tree: str, paths: Sequence[str] = (), *, sizes: bool = False) -> Iterator[TreeEntry]:
    """What a tree holds at or below `paths`, or all of it. `sizes` makes a partial clone fetch each file."""
    listing = git(folder, "ls-tree", "-r", "-z", "--full-tree", *["-l"] * sizes, tree, "--", *literal(paths))
    for line in listing.split("\0")[:-1]:
        about, _, path = line.partition("\t")
        mode, kind, id, *size = about.split()
        is_blob = kind == "blob"
        yield TreeEntry(path, int(mode, 8), is_blob, id, int(size[0]) if size and is_blob else 0)


class BlobReader(ExitStack):
    """Reads any number of files' content through one `git cat-file --batch`. Use it in a `with` block."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def read(self, id: str, path: str, limit: int | None = None) -> bytes:
        """The blob's content, or its first `limit` bytes. `path` names it in an error."""
        requests, replies = self._pipes
        requests.write(f"{id}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise RepositoryError(f"Git does not have the content of {path}. {WHEN_OBJECTS_ARE_MISSING}")
        size = int(header[2])
        data = replies.read(size if limit is None else min(size, limit))
        for left in range(size - len(data) + 1, 0, -_CHUNK_BYTES):  # the rest of a large file, and a line feed
            replies.read(min(left, _CHUNK_BYTES))
        return data

    @cached_property
    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        process = subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self._folder,
            env=_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.enter_context(process)
        assert process.stdin and process.stdout
        return process.stdin, process.stdout
