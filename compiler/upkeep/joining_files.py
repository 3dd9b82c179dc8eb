"""Put the files of two skills into one folder, so that each still finds those that it names."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import quote

from skillbank.core.errors import InputError
from skillbank.core.evidence import EVIDENCE_FOLDER, SCHEMA_FILE
from skillbank.core.files import SKILL_FILE, File, Files, is_clutter

_TEXTS = (".md", ".txt")
_OF_THE_PROJECT = re.compile(r"""(?i)(?:repo|project|home|workspace|toplevel|pwd)\w*[)}"]*/\Z""")


def made_room_for(name: str, source: Files, target: Files, moved: tuple[str, str]) -> tuple[Files, dict[str, str]]:
    """The source's files at paths that the target does not use, and each path that changed.

    `moved` is the source's folder and the target's. A script's whole folder is renamed, since the files beside it
    may reach it in ways that no search finds.
    """
    own = {path: file for path, file in source.items() if not is_clutter(path)}
    movable = [path for path in own if path not in (SKILL_FILE, SCHEMA_FILE) and not path.startswith(EVIDENCE_FOLDER)]
    renamed: dict[str, str] = {}
    while True:  # A file that both have differs once it names a new path.
        files = {path: _with_new_paths(path, own[path], renamed, moved) for path in (*movable, SKILL_FILE)}
        clashes = [path for path in movable if path not in renamed and target.get(path, files[path]) != files[path]]
        if not clashes:
            _require_no_use_by_name(name, files, renamed)
            return {renamed.get(path, path): files.get(path, file) for path, file in own.items()}, renamed
        renamed |= _new_paths(name, clashes[0], movable, {*target, *own, *renamed.values()})


def _new_paths(name: str, clash: str, movable: list[str], taken: set[str]) -> dict[str, str]:
    top = f"{clash.partition('/')[0]}/"
    beside = [path for path in movable if path.startswith(top)]
    is_program = len(beside) > 1 and not clash.endswith(_TEXTS) and top not in ("evals/", "references/")
    folder = "" if is_program else clash.removesuffix(PurePosixPath(clash).name)
    new = {path: path for path in (beside if is_program else [clash])}
    while not taken.isdisjoint(new.values()):
        new = {old: f"{folder}{name}-{path.removeprefix(folder)}" for old, path in new.items()}
    return new


def _with_new_paths(path: str, file: File, renamed: Mapping[str, str], moved: tuple[str, str]) -> File:
    names = dict(renamed)
    for old, new in ((PurePosixPath(old), PurePosixPath(new)) for old, new in renamed.items()):
        if old.name != new.name and (old.parent == PurePosixPath(path).parent or path == SKILL_FILE):
            names.setdefault(old.name, new.name)

    def with_new_path(found: re.Match[str]) -> str:
        is_the_projects = found[2] in names and _OF_THE_PROJECT.search(text, max(found.start() - 30, 0), found.end(1))
        return found[0] if is_the_projects else found[1] + names.get(found[2], found[2])

    # Only below the skill's own folder, `..` or a variable: `other/scripts/run.sh` is another file.
    mention = rf"(?<![\w./-])((?:\$\w+/|[\w./-]{{0,200}}{re.escape(moved[1])}/|/)?(?:\.\.?/)*)([\w./-]*[\w/-])"
    with suppress(UnicodeDecodeError):
        text = re.sub(rf"{re.escape(moved[0])}(?![\w-])", lambda _: moved[1], file.data.decode())
        spaced = {old: new for old, new in names.items() if " " in old}
        for was, now in (spaced | {quote(old): quote(new) for old, new in spaced.items()}).items():
            text = re.sub(rf"(?<![\w-]){re.escape(was)}", now.replace("\\", r"\\"), text)
        return replace(file, data=re.sub(mention, with_new_path, text).encode())
    return file


def _require_no_use_by_name(name: str, files: Files, renamed: Mapping[str, str]) -> None:
    """A program may import a module, or put a path together from its parts."""
    programs = {path: file.data for path, file in files.items() if not path.endswith((*_TEXTS, ".json"))}
    for old, new in renamed.items():
        part = next(one for one, other in zip(old.split("/"), new.split("/"), strict=True) if one != other)
        word, module = re.escape(part), re.escape(PurePosixPath(part).stem)
        imports = rf"""(?m)^\s*(?:from|import) \.*{module}\b|-m {module}\b|(?:require\(|from )["'][./]+{module}["']|"""
        uses = imports * (not old.endswith(_TEXTS)) + rf"""["'/]{word}/?["']|\bcd \S*(?<![\w-]){word}/?(?![\w./-])"""
        if user := next((path for path, data in programs.items() if re.search(uses.encode(), data)), None):
            raise InputError(f"Both skills have a {part}, and {user} of {name} uses it by name. Rename one first.")
