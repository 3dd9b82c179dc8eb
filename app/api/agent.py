"""What an agent may ask for. Only the person's answer writes to a bank.

A proposal enters the inbox first and leaves it once decided, so a call that the client cuts short loses nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillbank.api.compile import inbox
from skillbank.api.compile.drafts import HeldBack, compilation_for, left_out, screened, study_for
from skillbank.api.compile.history import logs, recent_conversations
from skillbank.api.govern import actions
from skillbank.api.recall import notes
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.door import Outcome, Review, submit
from skillbank.bank.inbox import HandedIn, Inbox, Proposed
from skillbank.bank.store import Store
from skillbank.core.errors import InputError
from skillbank.core.text import plural, printable
from skillbank.validator.reporters import render_text

_WAITS = "waits for the person. Ask them to run `smb review` on a terminal."


@dataclass(frozen=True)
class Agent:
    folder: Path
    name: str
    ask: Callable[[str], bool | None]
    """Shows the person a text and returns their yes or no, or None if they gave neither."""

    def propose(self, prepare: Callable[[Banks], actions.Prepared]) -> str:
        """Returns what became of the change."""
        banks = Banks(self.folder)
        prepared, answers = prepare(banks), dict[str, bool | None]()
        store, bank = prepared.store, banks.bank_of(prepared.store)
        origin = " ".join([f"{self.name}.", *prepared.notes])
        id_ = inbox.propose(store, prepared.change, origin) if bank == "project" else None
        outcome = actions.put(prepared, lambda review: self._decide(review, prepared.notes, answers))
        if id_ and not _is_open(outcome, answers):
            Inbox(store.root).drop(Proposed(id_, origin, prepared.change))
        elif not id_ and _is_open(outcome, answers):
            raise InputError(
                f"{prepared.change.name} is in the {bank} bank, which has no inbox. "
                "Ask the person to run `smb assess`, `smb merge` or `smb archive` themselves."
            )
        return _told(outcome, answers)

    def distil(self, transcript: str, path: str, answer: str | None) -> str:
        """Learn from a text, from one of this repository's logs or, with neither, from its current conversation."""
        if transcript and path:
            raise InputError("Give a transcript or a path, not both.")
        store = Store.open(self.folder)
        log = None if transcript or (answer and not path) else _own_log(store, path)
        id_ = inbox.hand_in(store, self.name, transcript or None, answer, log)
        entry = next(entry for entry in inbox.waiting(store) if isinstance(entry, HandedIn) and entry.id == id_)
        lines, waits = self._compile(store, entry)
        if not waits:
            Inbox(store.root).drop(entry)
        return "\n".join(lines) or "Nothing durable to learn, so nothing was proposed."

    def _compile(self, store: Store, entry: HandedIn) -> tuple[list[str], bool]:
        """What to tell the agent, and whether the person has more to decide."""
        analysis = study_for(store, *inbox.unpack(entry), force=True)
        compilation = compilation_for(store, analysis)
        # The question passes through the agent's client, so a denied skill's diff is for `smb review` alone.
        plan = screened(compilation.plan(analysis.draft.lessons), Banks(self.folder), store)
        shown, answers = [proposal.change for proposal in plan.proposals], dict[str, bool | None]()
        remarks = [inbox.source_of(entry)]
        outcomes = list(submit(shown, store, lambda review: self._decide(review, remarks, answers), strict=True))
        lines = [
            *(_told(outcome, answers) for outcome in outcomes),
            *map(left_out, plan.skipped),
            *(f"Dropped {dropped}." for dropped in analysis.draft.dropped),
        ]
        if held := any(isinstance(skipped, HeldBack) for skipped in plan.skipped):
            lines.append(f"What is withheld {_WAITS}")
        if unsure := compilation.unsettled(analysis.draft.candidates):
            lines.append(f"A list of {plural(len(unsure), 'less certain candidate')} {_WAITS}")
        return lines, bool(held or unsure) or any(_is_open(outcome, answers) for outcome in outcomes)

    def _decide(self, review: Review, remarks: Sequence[str], answers: dict[str, bool | None]) -> bool:
        if review.blocked:
            return False
        change = review.change
        heading = "\n".join([f"An agent ({self.name}) proposes a change to {change.name}.", change.reason, *remarks])
        answers[change.name] = self.ask(printable(f"{heading}\n\n{change.diff()}\n{_findings(review)}"))
        return answers[change.name] is True


def close_own_note(folder: Path, id_: str) -> Json:
    if any(note["id"] == id_ and note["typed"] for note in notes.list_notes(folder)):
        raise InputError(f"The person wrote note {id_}, so only they can close it, with `smb note`.")
    return notes.close_note(folder, id_)


def _own_log(store: Store, path: str) -> str:
    """A path is only compared with the known logs, so the answer tells nothing of any other file."""
    if not path:
        if current := next(recent_conversations(store.repository), None):
            return str(current[0].path)
        raise InputError("No log of this repository's conversations was found. Pass the text as `transcript`.")
    named = (store.root / Path(path).expanduser()).resolve()
    if all(log.path != named for log in logs(store.repository)):
        raise InputError(f"{path} is no agent's log of this repository. The person can run `smb compile` on any file.")
    return str(named)


def _findings(review: Review) -> str:
    return render_text(review.reports, colour=False) if review.reports else ""


def _is_open(outcome: Outcome, answers: dict[str, bool | None]) -> bool:
    return not outcome.review.blocked and answers[outcome.review.change.name] is None


def _told(outcome: Outcome, answers: dict[str, bool | None]) -> str:
    name = outcome.review.change.name
    if outcome.review.blocked:
        return f"The validator blocked the change to {name}, so nothing was written.\n{_findings(outcome.review)}"
    if outcome.written:
        return f"The person approved the change to {name}, and it is committed."
    if _is_open(outcome, answers):
        return f"The change to {name} {_WAITS}"
    return f"The person declined the change to {name}. Do not propose it again."
