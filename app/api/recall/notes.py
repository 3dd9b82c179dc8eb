"""Notes and checkpoints, as plain data."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from skillbank.api.shapes import Json
from skillbank.bank import notes as stored
from skillbank.bank.notes import Checkpoint, Note, NoteKind
from skillbank.bank.repository import Repository
from skillbank.core.errors import InputError
from skillbank.core.pair import Choose, ask_nobody
from skillbank.core.redaction import redact
from skillbank.core.schemas import schema_problem
from skillbank.core.text import one_line, shorten

if TYPE_CHECKING:
    from skillbank.api.proposal import Proposal
    from skillbank.bank.store import Store
    from skillbank.compiler.analysis import AnalysedConversation
    from skillbank.compiler.transcripts.dialogue import Dialogue

LONGEST_NOTE = 1000
_FOUND_BLOCKER_DAYS = 7


def add_note(
    folder: Path, text: str, kind: NoteKind = "decision", *, expires: date | None = None, typed: bool = True
) -> Json:
    """The note, and whether it is `new`. An agent's note must have `typed=False`: it can never become a lesson."""
    if kind not in get_args(NoteKind):
        raise InputError(f"{kind!r} is no kind of note. Choose from {', '.join(get_args(NoteKind))}.")
    if not any(map(str.isalnum, text)) or len(text) > LONGEST_NOTE:
        raise InputError(f"A note is a few words, and at most {LONGEST_NOTE:,} characters.")
    if expires and expires < date.today():
        raise InputError(f"{expires} is past, so the note would never be recalled.")
    note = replace(_note(kind, text, str(date.today()), typed), expires=str(expires) if expires else None)
    return {**asdict(note), "new": stored.add_note(Repository.containing(folder), note)}


def list_notes(folder: Path) -> list[Json]:
    """Those that still count, newest first."""
    today = date.today()
    return [{**asdict(n), "weight": n.weight(today)} for n in stored.read_notes(Repository.containing(folder), today)]


def close_note(folder: Path, id_: str) -> Json:
    return asdict(stored.close_note(Repository.containing(folder), id_))


def checkpoint(folder: Path, dialogue: "Dialogue") -> Json | None:
    """Save where a conversation stands, in place of its earlier checkpoint. None if the person typed nothing."""
    from skillbank.compiler.checkpoint import episode, opening

    if not dialogue.turns:
        return None
    first, now = dialogue.turns[0], datetime.now(UTC)
    saved = Checkpoint(_id(first.said or Path(dialogue.file).name, first.text), now.isoformat(), opening(dialogue))
    notes = []
    for found in episode(dialogue):
        note = replace(_note(found.kind, found.text, str(date.today()), found.typed), checkpoint=saved.id)
        if found.kind == "blocker":  # nobody may think of closing a blocker that they did not write
            note = replace(note, expires=str(date.today() + timedelta(_FOUND_BLOCKER_DAYS)))
        notes.append(note)
    stored.save_checkpoint(Repository.containing(folder), saved, notes)
    return next(entry for entry in list_checkpoints(folder) if entry["id"] == saved.id)


def checkpoint_compacted(store: "Store", conversations: Sequence["AnalysedConversation"]) -> bool:
    """Checkpoint the newest conversation in which compaction fired, so that its state outlives the context window."""
    fired = [each.dialogue for each in conversations if any(trigger.kind == "compaction" for trigger in each.triggers)]
    has_words = bool(fired and fired[-1].conversation.events)  # What was mined keeps none.
    return has_words and not store.top and bool(checkpoint(store.root, fired[-1]))


def list_checkpoints(folder: Path) -> list[Json]:
    """Newest first."""
    found = stored.read_checkpoints(Repository.containing(folder))
    return [{**asdict(saved), "notes": list(map(asdict, notes))} for saved, notes in found.items()]


def export_checkpoints(folder: Path) -> Json:
    return {"format": 1, "checkpoints": list_checkpoints(folder)}


def import_checkpoints(folder: Path, data: bytes) -> int:
    """Returns how many there were. Nothing proves who typed an imported note, so none counts as the person's."""
    try:
        export = json.loads(data)
        if problem := schema_problem("checkpoints", export):
            raise ValueError(problem)
        found = dict(map(_imported, export["checkpoints"]))
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(f"This is not a file from `smb checkpoint --export`: {shorten(str(error), 200)}") from error
    repository = Repository.containing(folder)
    own = {saved.id: saved.time for saved in stored.read_checkpoints(repository)}
    for saved, notes in found.items():
        if saved.time > own.get(saved.id, ""):
            stored.save_checkpoint(repository, saved, notes)
    return len(found)


def promotion(
    store: "Store",
    id_: str,
    name: str | None = None,
    wording: str | None = None,
    choose: Choose = ask_nobody,
    *,
    dry_run: bool = False,
) -> "Proposal":
    """The change that makes a lesson of a note, for the door. `wording` is the person's, and replaces the note's."""
    from skillbank.api.compile.session import CompileSession
    from skillbank.api.skill_lookup import Banks
    from skillbank.compiler.checkpoint import dictated
    from skillbank.compiler.pipeline import with_guessed_reach

    note = next((note for note in stored.read_notes(store.repository, date.today()) if note.id == id_), None)
    if note is None:
        raise InputError(f"There is no note {id_!r}. `smb note` lists them.")
    if wording is None and not note.typed:
        raise InputError(
            f'You did not type note {id_}, and a lesson needs your own words: `smb promote {id_} --as "..."`.'
        )
    analysis = dictated(note.text if wording is None else wording, "gotcha" if note.kind == "error" else "rule")
    session = CompileSession(store, with_guessed_reach(analysis), Banks(store.root), name, force=True)
    plan = session.plan({lesson: lesson for lesson in session.lessons}, choose)
    if not plan.proposals:
        remedy = " Choose another skill with --name." * bool(plan.withheld)
        raise InputError(f"Note {id_} was not promoted: {plan.skipped[0].why}.{remedy}")
    proposal = plan.proposals[0]
    change = replace(proposal.change, reason="Promoted from a note.")
    return replace(proposal, store=proposal.store if dry_run else session.store_for(proposal), change=change)


def _imported(entry: Json) -> tuple[Checkpoint, list[Note]]:
    time = min(datetime.fromisoformat(entry["time"]).astimezone(UTC), datetime.now(UTC))
    notes = [
        replace(
            _note(note["kind"], note["text"], str(date.fromisoformat(note["day"])), typed=False),
            expires=note.get("expires") and str(date.fromisoformat(note["expires"])),
            checkpoint=entry["id"],
        )
        for note in entry["notes"]
    ]
    return Checkpoint(entry["id"], time.isoformat(), one_line(redact(entry["title"]))), notes


def _note(kind: NoteKind, text: str, day: str, typed: bool) -> Note:
    text = one_line(redact(text))
    return Note(_id(kind, text.casefold().rstrip(".!")), kind, text, day, typed=typed)


def _id(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]
