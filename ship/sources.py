"""Read other people's skills into memory from a zip, a folder or a git URL. Nothing is unpacked, followed or run."""

import hashlib
import os
import posixpath
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillbank.bank.git import ask_git, list_tree, run_git
from skillbank.bank.store import read_commit
from skillbank.core.errors import InputError
from skillbank.core.files import SKILLS_FOLDER, File, Files, Mode, is_clutter
from skillbank.ship.manifest import MANIFEST_FILE, Provenance, verify
from skillbank.validator.discovery import is_archived, is_in_skills_folder, names_skill_file, skill_folders

MAX_FILES = 50_000
MAX_BYTES = 200_000_000

_URL = re.compile(r"(?:https?|ssh|git|file)://|\w[\w.-]*@[\w.-]+:", re.I)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@|^[^/\s]*@|\?[^#\s']*")
# A path part such as `..`, or one that Windows or macOS treats as `.git`.
_UNSAFE_PART = re.compile(r"[. ]*|(?:\.git|git~1)[. ]*(?::.*)?|[a-z]:.*|.*[\x00-\x1f\\\ud800-\udfff].*", re.I | re.S)
_VENDORED = {"node_modules", "site-packages"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Source:
    origin: str
    """Fit to commit: a URL without credentials, or a file's bare name."""
    location: str
    """Tells two sources of one name apart, without saying where either is."""
    revision: str | None
    skills: Mapping[str, Files]
    """By their folders in the source. A link is empty, and is never followed."""
    bank: str | None = None
    """Of which a local source is an export, by its manifest."""
    is_zip: bool = False
    archived: Sequence[str] = ()


@dataclass(frozen=True)
class _Tree:
    """What a source lists, so that it can be refused before any content is read."""

    entries: Mapping[str, tuple[int, int]]
    """The mode and size of each file."""
    read: Callable[[list[str]], Mapping[str, bytes]]
    revision: str | None = None


def read_source(given: str) -> Source:
    if _URL.match(given):
        url, _, branch = given.partition("#")
        place, opened = _CREDENTIALS.sub("", url).rstrip("/").removesuffix(".git"), _clone(url, branch)
        origin = posixpath.basename(place) if url.lower().startswith("file:") else place
    else:
        path = Path(os.path.expanduser(given)).resolve()  # noqa: PTH111 (Path's own raises for an unknown user)
        if not given or not (path.is_dir() or path.is_file()):
            raise InputError(f"{_CREDENTIALS.sub('', given)} is no zip, folder or git URL (https, ssh, git or file).")
        place, origin = str(path), "~" if path == Path.home().resolve() else path.name
        opened = _folder(path) if path.is_dir() else _zip(path)
    with opened as tree:
        skills, export = _skills(tree)
    if not skills:
        raise InputError(f"No skill found in {origin}. A skill is a folder with a SKILL.md.")
    return Source(
        origin,
        location=hashlib.sha256(os.fsencode(place)).hexdigest()[:12],
        revision=tree.revision or export.commit,
        skills=skills,
        bank=None if tree.revision else export.bank,
        is_zip=not tree.revision and Path(place).is_file(),
        archived=[folder.name for folder in (Path(path).parent for path in tree.entries) if is_archived(folder)],
    )


def read_upload(name: str, data: bytes, folder: Path) -> Source:
    """A zip with no place of its own. Each of one name gets the same in `folder`, so that it can be known again."""
    file = folder / Path(name).name
    folder.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    try:
        return read_source(str(file))
    finally:
        file.unlink()


def require_no_link(folder: str, files: Files) -> None:
    if link := next((path for path, file in files.items() if file.mode == Mode.LINK), None):
        raise _refusal(f"{posixpath.normpath(f'{folder}/{link}')} is a symbolic link, or else no ordinary file")


def _skills(tree: _Tree) -> tuple[dict[str, Files], Provenance]:
    paths = [path for path in tree.entries if not is_clutter(path)]
    found = [Path(p) for p in paths if names_skill_file(posixpath.basename(p)) and _VENDORED.isdisjoint(p.split("/"))]
    # What lies within a skill of a skills folder is that skill's own, such as an example.
    tops = skill_folders(found)
    in_skills_folder = set(filter(is_in_skills_folder, tops))
    folders = {it.as_posix() for it in tops if not is_archived(it) and in_skills_folder.isdisjoint(it.parents)}
    owners = {path: owner for path in paths if (owner := _owner(path, folders))}
    manifests = [path for path in paths if posixpath.basename(path) == MANIFEST_FILE and SKILLS_FOLDER not in path]
    _check(wanted := {path: tree.entries[path] for path in [*owners, *manifests]})
    content = tree.read([path for path, (mode, _) in wanted.items() if stat.S_IFMT(mode) in (0, stat.S_IFREG)])
    skills: dict[str, dict[str, File]] = {}
    for path, owner in sorted(owners.items()):
        mode = Mode.EXECUTABLE if tree.entries[path][0] & stat.S_IXUSR else Mode.REGULAR
        # macOS takes a name's accents apart, and the links to it have them whole.
        name = unicodedata.normalize("NFC", path.removeprefix(f"{owner}/"))
        skills.setdefault(owner, {})[name] = File(content[path], mode) if path in content else File(b"", Mode.LINK)
    export = Provenance()
    for path in manifests:
        top = path.removesuffix(MANIFEST_FILE)
        covered = [folder for folder in skills if f"{folder}/".startswith(top)]
        for folder in covered:  # An export holds none, so this says more than that a file was added.
            require_no_link(folder, skills[folder])
        named = {it.removeprefix(f"{top}{SKILLS_FOLDER}/"): skills[it] for it in covered}
        export = verify(content.get(path, b""), named)
        export = export if len(covered) == len(skills) else export._replace(bank=None)
    return dict(skills), export


def _owner(path: str, folders: set[str]) -> str | None:
    """The nearest skill above the file."""
    while path:
        path = path.rpartition("/")[0]
        if (path or ".") in folders:
            return path or "."
    return None


def _check(entries: Mapping[str, tuple[int, int]]) -> None:
    if len(entries) > MAX_FILES or sum(size for _, size in entries.values()) > MAX_BYTES:
        raise _refusal(f"The source is past the limit of {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB")
    seen: set[str] = set()
    for path in entries:
        if any(map(_UNSAFE_PART.fullmatch, path.split("/"))):
            raise _refusal(f"The path {path} could escape its folder")
        if (folded := unicodedata.normalize("NFC", path).casefold()) in seen:
            raise _refusal(f"{path} is there twice, if letter case is ignored")
        seen.add(folded)
    if both := next((path for path in seen if _owner(path, seen)), None):
        raise _refusal(f"{both} lies below a file")


def _refusal(reason: str) -> InputError:
    return InputError(f"{reason}, so nothing was imported.")


@contextmanager
def _zip(path: Path) -> Iterator[_Tree]:
    try:
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            # Some Windows tools write backslashes, and tar writes `./`.
            members = [(it.filename.replace("\\", "/").removeprefix("./"), it) for it in archive.infolist()]
            members = [(name, it) for name, it in members if name and not name.endswith("/")]
            if len(named := dict(members)) < len(members):
                raise _refusal(f"{path.name} holds one path twice")
            # Python unpacks the other methods with no bound on memory.
            if any(it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for it in named.values()):
                raise _refusal(f"{path.name} is compressed by another method than deflate")
            entries = {name: (it.external_attr >> 16, it.file_size) for name, it in members}
            _check({name: entry for name, entry in entries.items() if ".." in name.split("/") or not is_clutter(name)})

            def read(name: str) -> bytes:
                with archive.open(named[name]) as member:
                    return member.read(named[name].file_size + 1)  # a header may lie about the size

            yield _Tree(entries, lambda names: {name: read(name) for name in names})
    except UnicodeDecodeError as error:
        raise InputError(
            f"The file names in {path.name} are not UTF-8, and a zip does not say what else they are. "
            "Unpack it, for example with `unzip -O gbk`, and import the folder."
        ) from error
    except _ZIP_ERRORS as error:
        raise InputError(f"{path.name} cannot be read as a zip: {error}. Give a zip, a folder or a git URL.") from error


@contextmanager
def _folder(top: Path) -> Iterator[_Tree]:
    entries = {}
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in folders + names):
            if not stat.S_ISDIR((status := path.lstat()).st_mode):
                entries[path.relative_to(top).as_posix()] = status.st_mode, status.st_size
    yield _Tree(entries, lambda paths: {path: (top / path).read_bytes() for path in paths})


@contextmanager
def _clone(url: str, branch: str) -> Iterator[_Tree]:
    """A bare clone checks nothing out, so no filter runs and no submodule is fetched."""
    with tempfile.TemporaryDirectory(prefix="smb-") as scratch:
        clone = Path(scratch)
        command = ["-c", f"core.hooksPath={os.devnull}", "clone", "--quiet", "--bare", "--template="]
        command += [f"--branch={branch}"] * bool(branch)
        done = run_git(clone, *command, "--depth=1", "--", url, ".git")
        if done.returncode and b"shallow" in done.stderr:  # A server of plain files gives all or nothing.
            done = run_git(clone, *command, "--", url, ".git")
        if done.returncode:
            raise InputError(
                f"git could not clone it: {_CREDENTIALS.sub('', done.stderr.decode(errors='replace').strip())}"
            )
        if not (commit := ask_git(clone, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")):
            raise InputError("That repository has no commit on its default branch. Name another as URL#BRANCH.")
        entries = {entry.path: (entry.mode, entry.size) for entry in list_tree(clone, commit, sizes=True)}

        def read(paths: list[str]) -> dict[str, bytes]:
            return {path: file.data for path, file in read_commit(clone, commit, paths).items()} if paths else {}

        yield _Tree(entries, read, commit)
