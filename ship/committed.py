"""The bank as HEAD has it, which is all that an export may depend on."""

import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePosixPath

from skillbank.bank.git import git, literal
from skillbank.bank.ledger import LEDGER_FOLDER, utilities
from skillbank.bank.store import Store, read_commit
from skillbank.bank.transaction import write_file
from skillbank.core.change import below, within
from skillbank.core.errors import InputError
from skillbank.core.evidence import digest_of
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER, File, Files, Mode, is_clutter
from skillbank.validator.inventory import locate
from skillbank.validator.policy import WAIVERS_FILE
from skillbank.validator.skill import Skill


@dataclass(frozen=True)
class Committed:
    commit: str
    day: date
    identity: str | None
    """The same in each export of one bank: a digest of its first commit, which a shallow clone cannot tell."""
    skills: dict[str, Files]
    utilities: dict[str, float]
    waivers: bytes
    edited: list[str]
    """The skills whose work tree differs from the commit."""
    linked: list[str]
    """The entries of the skills folder that are only links."""


def read_committed(store: Store) -> Committed:
    holder, inside = store.locate(f"{SKILLS_FOLDER}/*")
    location, commit = str(PurePosixPath(inside).parent), holder.resolve("HEAD")
    if commit is None:
        raise InputError("An export is of the committed skills, and this repository has no commit yet.")
    prefix = "" if location == "." else f"{location}/"
    folders: dict[str, dict[str, File]] = {}
    for path, file in read_commit(holder.root, commit, [location]).items():
        name, _, inner = path.removeprefix(prefix).partition("/")
        if not is_clutter(path):
            folders.setdefault(name, {})[inner] = file
    day = date.fromisoformat(git(holder.root, "log", "-1", "--no-show-signature", "--format=%cs", commit))
    changes = git(holder.root, "rev-list", "--topo-order", commit, "--", *literal([location]))
    head = store.repository.resolve("HEAD")
    beside = read_commit(store.root, head, [LEDGER_FOLDER, WAIVERS_FILE]) if head else {}
    return Committed(
        commit,
        day,
        identity=None if holder.cut_commits() else digest_of(changes.rpartition("\n")[2]),
        skills={name: without_links(files) for name, files in sorted(folders.items()) if SKILL_FILE in files},
        utilities=_utilities(within(LEDGER_FOLDER, beside), day),
        waivers=beside.get(WAIVERS_FILE, File(b"")).data,
        edited=sorted({path.removeprefix(prefix).partition("/")[0] for path in holder.uncommitted([location])}),
        linked=[name for name, files in folders.items() if "" in files and files[""].mode is Mode.LINK],
    )


def _utilities(ledger: Files, day: date) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="smb-") as scratch:
        for path, file in ledger.items():
            write_file(Path(scratch, LEDGER_FOLDER, path), File(file.data))
        return utilities(Path(scratch), day)


def without_links(files: Files) -> Files:
    """A link within the skill becomes a copy, since an import takes no link. The validator refuses any other."""
    skill, copied = Skill(Path(), files), dict(files)
    for path in [path for path, file in files.items() if file.mode is Mode.LINK]:
        if target := locate(skill, path):
            del copied[path]
            copied |= {path: files[target]} if target in files else below(path, within(target, files))
    return copied
