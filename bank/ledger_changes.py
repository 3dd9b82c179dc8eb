"""Write the ledger. An event is added to the change that it describes, so both are in one commit."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from skillbank.bank.claude_link import claude_link, uses_claude_code
from skillbank.bank.ledger import FORMAT, Event, by_skill, read_events, utility
from skillbank.bank.store import Store
from skillbank.core.change import Change, skill_folder
from skillbank.core.evidence import Evidence, evidence_files
from skillbank.core.files import CLAUDE_SKILLS_FOLDER, SKILL_FILE, SKILLS_FOLDER, File, Files
from skillbank.core.redaction import redact
from skillbank.core.settings import load_settings
from skillbank.core.text import one_line


def assessment(
    store: Store, name: str, kind: str, rating: int | None = None, note: str = "", words: Sequence[str] = ()
) -> Change:
    event = _event(store, name, kind, rating=rating, note=note, words=words)
    earlier = by_skill(read_events(store.root)).get(name, [])
    old, new = utility(earlier, event.day), utility([*earlier, event], event.day)
    verdict = f"rate {name} {rating}" if kind == "rated" else f"assess {name} as {kind}"
    files = _file(event._replace(delta=round(new - old, 3)))
    return Change(name, {}, files, f"Utility {old:.2f} -> {new:.2f}.", f"chore(skills): {verdict}")


def recorded(change: Change, store: Store, kind: str, **details: Any) -> Change:
    """The change with its event, and with the links in `.claude/skills` of the skills that it adds or removes."""
    lost, gained = _links(change, store)
    words = sorted(_words(change.before) - _words(change.after))
    event = _event(store, kind=kind, **{"name": change.name, "words": words, "linked": bool(lost), **details})
    return replace(change, before={**change.before, **lost}, after={**change.after, **gained, **_file(event)})


def evidence_among(files: Files) -> list[Evidence]:
    """The records of whichever skills the files belong to. Paths start at the repository's top."""
    own = ({"/".join(path.split("/")[3:]): file} for path, file in files.items())
    return [record for file in own for record in evidence_files(file).values()]


def _words(files: Files) -> set[str]:
    return {source.digest for record in evidence_among(files) for source in record.sources}


def _links(change: Change, store: Store) -> tuple[dict[str, File], dict[str, File]]:
    lost: dict[str, File] = {}
    gained: dict[str, File] = {}
    for name in (folder.rpartition("/")[2] for folder in change.folders if folder.startswith(f"{SKILLS_FOLDER}/")):
        path, skill_file = f"{CLAUDE_SKILLS_FOLDER}/{name}", f"{skill_folder(name)}/{SKILL_FILE}"
        if skill_file not in change.after:
            leads_here = (store.root / path).resolve() == (store.root / skill_folder(name)).resolve()
            if leads_here and (store.root / path).is_symlink() and (link := store.file(path)):
                lost[path] = link
        elif skill_file not in change.before and _wants_link(store, name):
            gained |= claude_link(store, name)
    return lost, gained


def _wants_link(store: Store, name: str) -> bool:
    had_one = any(event.linked for event in read_events(store.root) if event.skill == name)
    return uses_claude_code(store, load_settings(store.root).compile.claude_link, hinted=had_one)


def _event(store: Store, name: str, kind: str, note: str = "", **details: Any) -> Event:
    time, by = datetime.now(UTC).isoformat(timespec="microseconds"), store.repository.config.get("user.name", "")
    return Event(time, name, kind, secrets.token_hex(6), by, note and redact(one_line(note)), **details)


def _file(event: Event) -> dict[str, File]:
    fields = {key: value for key, value in event._asdict().items() if value or type(value) in (int, float)}
    return {event.path: File(f"{json.dumps({'format': FORMAT, **fields}, indent=2, ensure_ascii=False)}\n".encode())}
