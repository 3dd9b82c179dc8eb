"""The edits that give every agent the block once: in `AGENTS.md`, and by an import where that is not read."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillbank.bank.block.carry import files_with_block, holding
from skillbank.bank.block.derive import Deriver, folders_after
from skillbank.bank.block.marks import block_in, with_block, with_paragraph, without_block
from skillbank.bank.block.readers import (
    AGENTS_FILE,
    COPIES,
    IMPORTERS,
    TITLES,
    agents_in,
    files_read_by,
    gemini_names,
    is_cut_for_codex,
)
from skillbank.bank.store import Store
from skillbank.bank.transaction import replace_file
from skillbank.core.change import Change
from skillbank.core.errors import InputError
from skillbank.core.fences import has_conflict
from skillbank.core.files import File, Files

_NEW_CURSOR_RULE = "---\ndescription: Pinned rules and skills\nalwaysApply: true\n---\n"
_REASON = "Sync instruction files."


@dataclass(frozen=True)
class Sync:
    change: Change
    """Paths start at the repository's top."""
    warnings: Sequence[str] = ()

    def apply(self, store: Store) -> None:
        for path in self.change.paths:
            if store.file(path) != self.change.before.get(path):
                raise InputError(f"{path} changed after the diff was shown, so nothing was written. Run this again.")
        for path in self.change.paths:
            replace_file(store.root / path, self.change.after.get(path))


def plan_refresh(store: Store) -> Sync:
    """For the blocks that there are."""
    if not (before := files_with_block(store)):
        return Sync(Change("", {}, {}, _REASON))
    block = Deriver(store).block()
    after = {path: holding(file, block, path) for path, file in before.items()}
    return Sync(Change("", before, after, _REASON), block.warnings)


def targets_of(paths: Iterable[str]) -> list[str]:
    """What to name so that `smb sync` refreshes these files, where with no target it would take a copy away."""
    own = {path: next((target for target, name in COPIES.items() if name == path), "agents") for path in paths}
    return sorted(set(own.values())) if set(own.values()) - {"agents"} else []


def usual_sync(store: Store) -> Sync:
    """Where only copies have the block, they are what the person asked for, and nobody gets two."""
    held = targets_of(files_with_block(store))
    return plan_sync(store, () if "agents" in held else held)


def present_block(store: Store) -> str:
    """Empty if there is none."""
    return next((block_in(file.data.decode(errors="replace")) for file in files_with_block(store).values()), "")


def plan_sync(
    store: Store, targets: Sequence[str] = (), agents: Sequence[str] = (), coming: Change | None = None
) -> Sync:
    """With no target it serves `agents` and those in use, and takes copies away. `coming` is about to be written."""
    deriver, texts = Deriver(store), _Texts(store)
    deriver.lay(folders_after(coming, store) if coming else {})
    block = deriver.block()
    warnings, copies = list(block.warnings), [COPIES[target] for target in targets if target in COPIES]
    if len(copies) < len(targets) or not targets:
        served = [agent for agent in IMPORTERS if agent in (targets or [*agents, *agents_in(store.root)])]
        imported = [name for agent in served for name in IMPORTERS[agent]]
        for path in files_with_block(store):
            if path != texts.path(AGENTS_FILE) and (path in imported or not targets):
                texts.put(path, without_block(texts.get(path), path))
        texts.put(AGENTS_FILE, with_block(texts.get(AGENTS_FILE), block.text, AGENTS_FILE))
        for name in filter(None, (_importer(agent, store.root, agent in targets) for agent in served)):
            way = Path(os.path.relpath(AGENTS_FILE, Path(texts.path(name)).parent)).as_posix()
            texts.put(name, with_paragraph(texts.get(name), f"@{way}"))
    for name in copies:
        start = _NEW_CURSOR_RULE if name == COPIES["cursor"] else ""
        texts.put(name, with_block(texts.get(name) or start, block.text, name))
    if copies and (AGENTS_FILE in texts.after or AGENTS_FILE in files_with_block(store)):
        warnings += _twice(target for target in targets if target in COPIES)
    if (shared := texts.after.get(AGENTS_FILE)) and is_cut_for_codex(shared.data):
        warnings.append(
            f"Codex reads only the first 32 KiB of {AGENTS_FILE}. Move the block, with its marks, to the top."
        )
    return Sync(Change("", texts.before, texts.after, _REASON), warnings)


def in_conflict(files: Files) -> list[str]:
    """Those that hold the markers of an unresolved merge, outside code."""
    return [path for path, file in files.items() if has_conflict(file.data.decode(errors="replace"))]


def _importer(agent: str, root: Path, is_named: bool) -> str | None:
    """The file that must import `AGENTS.md` for this agent, if one must."""
    names = gemini_names(root) if agent == "gemini" else IMPORTERS[agent]
    existing = next((name for name in names if (root / name).exists()), None)
    # Older versions of Claude Code need the file, so one who asks for it gets it.
    if (root / AGENTS_FILE).resolve() in files_read_by(agent, root) and (existing or agent != "claude" or not is_named):
        return None
    return existing or next(iter(names), None)


def _twice(agents: Iterable[str]) -> list[str]:
    return [
        f"{TITLES[each]} reads {AGENTS_FILE} too, and so gets the block twice. `smb sync` undoes that."
        for each in agents
    ]


class _Texts:
    """Instruction files as they are edited, by their real paths. One that is left with nothing to say is deleted."""

    def __init__(self, store: Store) -> None:
        self._store, self.before, self.after = store, dict[str, File](), dict[str, File]()

    def path(self, name: str) -> str:
        path = self._store.real_path(name)
        if path is None or (self._store.root / path).is_dir():
            raise InputError(
                f"{name} is a folder, or leads out of the work tree. Name the other targets of `smb sync`."
            )
        return path

    def get(self, name: str) -> str:
        path = self.path(name)
        file = self.after.get(path) or (None if path in self.before else self._store.file(path))
        try:
            return file.data.decode() if file else ""
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8. Save it as UTF-8 and try again.") from error

    def put(self, name: str, text: str) -> None:
        path = self.path(name)
        if old := self._store.file(path):
            self.before[path] = old
        self.after.pop(path, None)
        if text.replace("\r", "") not in ("", _NEW_CURSOR_RULE):
            self.after[path] = File(text.encode(), old.mode) if old else File(text.encode())
