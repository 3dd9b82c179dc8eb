"""Chooses the skills to validate, on disk or in git, and the settings that judge them."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from skillbank.bank.git import ask_git, git
from skillbank.bank.snapshots import Snapshot, changed_paths, staged_tree
from skillbank.bank.unarchiving import excused
from skillbank.core.errors import InputError, RepositoryError
from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Target
from skillbank.core.places import find_root
from skillbank.validator import discovery
from skillbank.validator.disk import read_skill
from skillbank.validator.gate import validate
from skillbank.validator.policy import Policy
from skillbank.validator.report import Report
from skillbank.validator.surroundings import Surroundings

Paths = Iterable[str | os.PathLike[str]]


def validate_paths(
    paths: Paths = (), *, targets: Sequence[Target] = (), strict: bool = False, use_cache: bool = True, workers: int = 1
) -> list[Report]:
    """Run all five passes. A path is a skill, a file inside one, or a tree; none means this repository's skills.

    Settings and waivers come from the repository of the current folder, never from the one being validated.
    """
    policy = Policy(find_root(Path.cwd()), targets, strict)
    skills = map(read_skill, find_skills(paths, policy))
    return validate(skills, policy=policy, surroundings=Surroundings(), use_cache=use_cache, workers=workers)


def fix_paths(paths: Paths = ()) -> Iterator[Path]:
    """Make the safe edits, and yield each file that changed."""
    from skillbank.validator.fixes import fixed_files

    policy = Policy(find_root(Path.cwd()))
    for folder in find_skills(paths, policy):
        for path, data in fixed_files(read_skill(folder), policy).items():
            (folder / path).write_bytes(data)
            yield folder / path


def validate_staged(
    paths: Paths, *, targets: Sequence[Target], strict: bool, use_cache: bool, workers: int
) -> list[Report]:
    """The skills that the next commit changes, and those that hold `paths`, as they are in the index."""
    root = repository_root()
    tree = staged_tree(root)
    before = ask_git(root, "rev-parse", "-q", "--verify", "HEAD") or git(root, "mktree")
    named = [Path(os.path.relpath(path, root)).as_posix() for path in paths]
    with Snapshot(root, tree) as staged:
        policy = Policy(root, targets, strict, staged.read)
        changed = changed_paths(root, before, tree)
        reports = _validate_changed(staged, [*changed, *named], policy, use_cache, workers)

    def is_unarchived(folder: Path) -> bool:
        path = folder.relative_to(root)
        archived = (path.parent.with_name("archive") / path.name).as_posix() if path.parent.name else ""
        if f"{archived}/{SKILL_FILE}" not in changed:
            return False
        old, new = (ask_git(root, "rev-parse", name) for name in (f"{before}:{archived}", f"{tree}:{path.as_posix()}"))
        return old == new

    return [excused(report) if not report.ok and is_unarchived(report.path) else report for report in reports]


def validate_since(ref: str, *, targets: Sequence[Target], strict: bool, use_cache: bool, workers: int) -> list[Report]:
    """The skills that HEAD changed since it parted from `ref`, judged by the settings and waivers of `ref`."""
    root = repository_root()
    trusted = ask_git(root, "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    parted = trusted and ask_git(root, "merge-base", trusted, "HEAD")
    if not trusted or not parted:
        is_shallow = ask_git(root, "rev-parse", "--is-shallow-repository") == "true"
        remedy = "This is a shallow clone: run `git fetch --unshallow`" if is_shallow else "Check the name, or fetch it"
        raise RepositoryError(
            f"{ref} is not a commit that shares history with HEAD. {remedy}. "
            "In GitHub Actions, check out with `fetch-depth: 0`."
        )
    with Snapshot(root, trusted) as base, Snapshot(root, "HEAD") as head:
        policy = Policy(root, targets, strict, base.read)
        return _validate_changed(head, changed_paths(root, parted, "HEAD"), policy, use_cache, workers)


def repository_root() -> Path:
    if (root := find_root(Path.cwd())) is None:
        raise RepositoryError("This folder is not in a git repository. Run `git init`, or change to one that is.")
    return root


def _validate_changed(
    snapshot: Snapshot, changed: Collection[str], policy: Policy, use_cache: bool, workers: int
) -> list[Report]:
    if not (touched := _wanted(snapshot.touched_by(changed), policy, snapshot)):
        return []
    others = snapshot.skill_files(_wanted(sorted(set(snapshot.skills) - set(touched)), policy, snapshot))
    surroundings = Surroundings(snapshot.exists, others=others)
    return validate(
        map(snapshot.skill, touched), policy=policy, surroundings=surroundings, use_cache=use_cache, workers=workers
    )


def _wanted(folders: Iterable[Path], policy: Policy, snapshot: Snapshot | None = None) -> list[Path]:
    """An archived skill counts only if a link leads to it. On disk, it is then found under the link's name."""

    def is_reachable(folder: Path) -> bool:
        return not discovery.is_archived(folder) or bool(snapshot and snapshot.link_targets & {folder, folder.parent})

    def is_excluded(folder: Path) -> bool:
        return policy.excludes(folder) or (not snapshot and policy.excludes(Path(os.path.realpath(folder))))

    return [folder for folder in folders if is_reachable(folder) and not is_excluded(folder)]


def find_skills(paths: Paths, policy: Policy) -> list[Path]:
    given = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
    if given:
        return discovery.distinct(folder for path in given for folder in _skills_at(path, policy))
    if policy.root is None:
        return discovery.distinct(_wanted(discovery.skill_folders(discovery.search(Path.cwd())), policy))
    # Ignored files are skipped, except in the agents' skill folders, which agents read regardless.
    listed = git(policy.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":(icase)*SKILL.md")
    files = [policy.root / path for path in listed.split("\0")[:-1] if os.path.lexists(policy.root / path)]
    files += [file for home in policy.root.glob(".*/skills/") for file in discovery.search(home)]
    return discovery.distinct(_wanted(discovery.skill_folders(files), policy))


def _skills_at(path: Path, policy: Policy) -> list[Path]:
    if not os.path.lexists(path):
        raise InputError(f"{path} does not exist.")
    inside = discovery.skill_folders(discovery.search(path)) if path.is_dir() else []
    if discovery.holds_skill_file(path):
        return [path, *_wanted((folder for folder in inside if folder != path), policy)]
    if inside:
        return _wanted(inside, policy) or inside
    if around := next(filter(discovery.holds_skill_file, path.parents), None):
        return [around]
    if path.is_dir() and discovery.is_in_skills_folder(path):
        return [path]
    if path.is_dir() and path.name == "skills" and not any(it.name != ".gitkeep" for it in path.iterdir()):
        return []
    raise InputError(f"No skill found at {path}. A skill is a folder with a SKILL.md.")
