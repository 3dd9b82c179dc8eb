"""Leave something for the person to decide in `smb review`, and open it again. Nothing here writes a skill."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from skillbank.api.compile.drafting import analyse_for
from skillbank.api.compile.history import current_conversation, logs
from skillbank.api.compile.session import CompileSession
from skillbank.api.proposal import Proposal
from skillbank.api.skill_lookup import Banks
from skillbank.bank.commit import moved_paths
from skillbank.bank.inbox import Entry, HandedIn, Inbox, Noted, Proposed
from skillbank.bank.store import Store
from skillbank.compiler.drafters.model.drafter import AnswerDrafter
from skillbank.compiler.transcripts.current import answered, newest_first
from skillbank.compiler.transcripts.dialogue import Dialogue, to_dialogues
from skillbank.compiler.transcripts.discover import LogFile
from skillbank.compiler.transcripts.log_files import identity
from skillbank.compiler.transcripts.read import read_bytes
from skillbank.core.change import Change
from skillbank.core.errors import InputError
from skillbank.core.lesson import Lesson
from skillbank.core.redaction import redact, redact_transcript
from skillbank.core.text import one_line, shorten

_ORIGIN_CHARACTERS = 200
_ANSWER = "The agent's answer"


def waiting(store: Store) -> list[Entry]:
    return Inbox(store.root).entries()


def propose(store: Store, change: Change, origin: str) -> str:
    """Keep a change, and return the entry's id. `origin` says in a line who asks for it."""
    return Inbox(store.root).propose(_line(origin), change)


def hand_in(
    store: Store, origin: str, transcript: str | None = None, answer: str | None = None, path: str | None = None
) -> str:
    """Keep a transcript's text, a model's answer to its prompt, or both, and return the entry's id.

    With no text it is the log at `path`, else the one that the answer quotes. What could not be used is refused now.
    """
    transcript, answer = transcript and redact_transcript(transcript), answer and redact_transcript(answer)
    if not (transcript or answer or path):
        raise InputError("Hand in a transcript, an answer, or both.")
    if answer and not (transcript or path):
        path = str(current_conversation(store.repository, {_ANSWER: answer})[0].path)
    _unpack(HandedIn("", origin, transcript, answer, path))
    return Inbox(store.root).hand_in(_line(origin), transcript, answer, path)


def open_handed_in(store: Store, entry: HandedIn, gate: Banks | None) -> CompileSession:
    """The entry leaves the inbox once each of its lessons is dealt with."""

    def on_decided(_: Sequence[Lesson], is_done: bool) -> None:
        if is_done:
            drop(store, entry)

    return CompileSession(store, analyse_for(store, *_unpack(entry), force=True), gate, on_decided=on_decided)


def open_proposed(store: Store, entry: Entry) -> Proposal:
    """Raises if the entry cannot be approved."""
    if not isinstance(entry, Proposed):
        raise InputError(f"The inbox entry {entry.id} is damaged, or was written by a newer smb.")
    if moved := moved_paths(entry.change, store):
        raise InputError(f"It is stale and cannot be approved: {min(moved)} has changed since.")
    return Proposal(store, entry.change, [f"Proposed by an agent: {entry.origin}"])


def drop(store: Store, entry: Entry) -> None:
    Inbox(store.root).drop(entry)


def take_out(store: Store, entry: Entry) -> Callable[[], None]:
    """Drop it, and return what undoes that."""
    return Inbox(store.root).take_out(entry)


def _unpack(entry: HandedIn) -> tuple[list[Dialogue], AnswerDrafter | None]:
    """The conversations of an entry, and the drafter that its answer stands for."""
    drafter = AnswerDrafter({_ANSWER: entry.answer}) if entry.answer else None
    answers = drafter.answers() if drafter else []
    if entry.path:
        log = LogFile.at(entry.path)
        if found := log and answered(newest_first([log]), answers):
            return [found[1]], drafter
        raise InputError(f"{entry.path} no longer holds the conversation that the agent answered.")
    transcript = read_bytes((entry.transcript or "").encode(errors="replace"), "The agent's text")
    # The format goes into the skill's `source`, where a reader should learn that no log bears the words out.
    marked = [replace(each, format=f"agent-supplied {each.format}") for each in transcript.conversations]
    return to_dialogues([replace(transcript, conversations=tuple(marked))]), drafter


def source_of(entry: HandedIn) -> str:
    """What the person should know of where the words come from."""
    if entry.transcript:
        return "This text comes from the agent, not from a file. Check that the quotes are your words."
    if entry.answer:
        return "These lessons come from the agent. Their quotes are checked against its log."
    return f"These lessons are drafted from the log {entry.path}."


def noted_logs(store: Store, entries: Sequence[Noted]) -> dict[Noted, LogFile | None]:
    """The file of each as it is now, or None if it is not there."""
    found = {identity(log.path): log for log in logs(store.repository)} if entries else {}

    def log_of(entry: Noted) -> LogFile | None:
        if entry.path:
            return found.get(identity(Path(entry.path))) or LogFile.at(entry.path)
        return next((log for name, log in found.items() if Path(name).stem.endswith(entry.session or "/")), None)

    return {entry: log_of(entry) for entry in entries}


def close_noted(store: Store, logs: Mapping[Noted, LogFile | None], *, dry_run: bool = False) -> list[str]:
    """Drop entries whose logs have been mined. Returns a warning for each log that was not there."""
    for entry in () if dry_run else logs:
        drop(store, entry)
    missing = (entry for entry, log in logs.items() if log is None)
    return [f"The log of a noted conversation is not there: {entry.path or entry.session}" for entry in missing]


def _line(origin: str) -> str:
    return shorten(one_line(redact(origin)), _ORIGIN_CHARACTERS)
