"""Put the files of two skills into one folder, so that each still finds those that it names."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from skillbank.core.errors import InputError
from skillbank.core.evidence import EVIDENCE_FOLDER, SCHEMA_FILE
from skillbank.core.files import SKILL_FILE, File, Files, is_clutter

_TEXTS = (".md", ".txt")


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
            _require_no_import(name, own, renamed)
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
        if old.name == new.name:
            names[f"{old.parts[0]}/"] = f"{new.parts[0]}/"
        elif old.parent == PurePosixPath(path).parent or path == SKILL_FILE:
            names.setdefault(old.name, new.name)
    # Only below the skill's own folder, `..` or a variable: `other/scripts/run.sh` is another file.
    mention = rf"(?<![\w./-])((?:\$\w+/|[\w./-]{{0,200}}{re.escape(moved[1])}/|/)?(?:\.\.?/)*)([\w./-]*[\w/-])"
    with suppress(UnicodeDecodeError):
        text = re.sub(rf"{re.escape(moved[0])}(?![\w-])", lambda _: moved[1], file.data.decode())
        text = re.sub(
            r"(?<=\bcd )[\w-]+(?![\w./-])", lambda found: names.get(f"{found[0]}/", found[0]).rstrip("/"), text
        )
        text = re.sub(mention, lambda found: found[1] + names.get(found[2], found[2]), text)
        return replace(file, data=text.encode())
    return file


def _require_no_import(name: str, files: Files, renamed: Mapping[str, str]) -> None:
    """An import names a module otherwise than by its path."""
    for old, new in ((old, new) for old, new in renamed.items() if not old.endswith(_TEXTS)):
        changed = next(one for one, other in zip(old.split("/"), new.split("/"), strict=True) if one != other)
        module = re.escape(PurePosixPath(changed).stem)
        imports = rf"""(?m)^\s*(?:from|import) \.*{module}\b|-m {module}\b|(?:require\(|from )["'][./]+{module}["']"""
        if user := next((path for path, file in files.items() if re.search(imports.encode(), file.data)), None):
            raise InputError(f"Both skills have a {old}, and {user} of {name} imports it. Rename one of them first.")
