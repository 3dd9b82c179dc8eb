"""The answer to an agent's hook, at the start of a conversation and on each prompt. It gives nothing twice."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from skillbank.api.recall.library import Reader
from skillbank.bank.block.marks import rules_in, skills_in
from skillbank.bank.block.readers import blocks_by_agent
from skillbank.bank.hook_event import HookEvent
from skillbank.bank.inbox_files import state_folder
from skillbank.core.errors import SmbError
from skillbank.core.evidence import digest_of
from skillbank.core.places import cache_folder, find_root
from skillbank.core.text import squash
from skillbank.models.guard import inside_drafter
from skillbank.router.library import Library
from skillbank.router.matching import MEDIUM
from skillbank.router.recall import Request, assemble
from skillbank.router.styles import Entry

_KEPT_SECONDS = 7 * 24 * 3600
_CURSORS_EVENTS = ("sessionStart", "beforeSubmitPrompt")


def answer(data: bytes, options: Mapping[str, Any]) -> dict[str, Any] | None:
    """`options` are those of `smb recall`."""
    if inside_drafter():
        return None
    event = HookEvent(data)
    name, source, prompt = (str(event.fields.get(key) or "") for key in ("hook_event_name", "source", "prompt"))
    if prompt.lstrip().startswith("<task-notification>") or not event.folder.is_dir():
        return None
    if source == "compact" and event.transcript:
        _checkpoint(event.folder, event.transcript)
    root = find_root(event.folder)
    file = event.given_file(state_folder(root) if root else cache_folder())
    given = set(file.read_text().split()) if file and file.exists() and source not in ("compact", "clear") else set()
    text, entries = _recall(event.folder, prompt, given, _block(root) if root else "", options)
    # Cursor may drop what it is given at the start, so the first prompt gives it again.
    if file and name != "sessionStart" and (entries or source):
        _remember(file, given | set(map(_digest, entries)))
    if not text:
        return None
    if name in _CURSORS_EVENTS:
        return {"additional_context": text, **({"continue": True} if prompt else {})}
    name = name or ("UserPromptSubmit" if prompt else "SessionStart")
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def _recall(
    folder: Path, prompt: str, given: set[str], block: str, options: Mapping[str, Any]
) -> tuple[str, list[Entry]]:
    rules, skills = rules_in(block), skills_in(block)

    def is_known(entry: Entry) -> bool:
        if entry.kind == "skill" and (entry.name in skills or (entry.relevance or 0) < MEDIUM):
            return True
        return entry.kind == "withheld" or squash(entry.text) in rules or _digest(entry) in given

    settings = {"style": "summary", "most_hits": 3, **options}
    settings["style"] = settings["style"].replace("detailed", "summary")  # The agent loads whole skills itself.
    reader = Reader(folder, settings.pop("clearance", False), embeds=False)

    def work(library: Library) -> tuple[str, list[Entry]]:
        bundle = assemble(library, Request(prompt, is_known=is_known, **settings)).bundle
        library.record_use(bundle.shown)
        return bundle.text if bundle.shown else "", bundle.entries

    return reader.ask(work)


def _block(root: Path) -> str:
    """An event does not say which agent sent it, so the block counts only if each one in use gets it."""
    return min((next(iter(blocks), "") for blocks in blocks_by_agent(root)), key=len)


def _digest(entry: Entry) -> str:
    return digest_of(entry.text)


def _remember(file: Path, digests: set[str]) -> None:
    with suppress(OSError):  # It is then given again.
        file.parent.mkdir(parents=True, exist_ok=True)
        for old in () if file.exists() else file.parent.iterdir():
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()
        file.write_text("\n".join(digests))


def _checkpoint(folder: Path, transcript: Path) -> None:
    from skillbank.api.compile.inputs import read_inputs
    from skillbank.api.recall.notes import checkpoint

    with suppress(SmbError):  # the rest is worth recalling without it
        for dialogue in read_inputs([transcript]).dialogues:
            checkpoint(folder, dialogue)
