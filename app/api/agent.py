"""What an agent may ask for. Only the person's answer writes to a bank.

A proposal enters the inbox first and leaves it once decided, so a call that the client cuts short loses nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from skillbank.api.compile import inbox
from skillbank.api.compile.history import logs, recent_conversations
from skillbank.api.compile.reviewer import Answer, Reviewer
from skillbank.api.proposal import Proposal, put
from skillbank.api.recall import notes
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.inbox import HandedIn, Proposed
from skillbank.bank.recovery import recover
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.core.errors import InputError
from skillbank.core.lesson import Lesson
from skillbank.core.text import plural, printable
from skillbank.validator.reporters import render_text

_WAITS = "waits for the person. Ask them to run `smb review` on a terminal."


@dataclass(frozen=True)
class Agent:
    folder: Path
    name: str
    ask: Callable[[str], bool | None]
    """Shows the person a text and returns their yes or no, or None if they gave neither."""
    call_ids: Sequence[str] = ()
    """What its client says of this call, by which its conversation can be found."""

    def propose(self, prepare: Callable[[Banks], Proposal]) -> str:
        """Returns what became of the change."""
        recover(self.folder)
        banks, asker = Banks(self.folder), _Asker(self)
        proposal = prepare(banks)
        store, bank = proposal.store, banks.bank_of(proposal.store)
        origin = " ".join([f"{self.name}.", *proposal.notes, *map(str, proposal.pairs)])
        id_ = inbox.propose(store, proposal.change, origin) if bank == "project" else None
        outcome = put(proposal, lambda review: asker.decide(review, proposal) == "yes")
        if id_ and not asker.is_open(outcome):
            inbox.drop(store, Proposed(id_, origin, proposal.change))
        elif not id_ and asker.is_open(outcome):
            raise InputError(
                f"{proposal.change.name} is in the {bank} bank, which has no inbox. "
                "Ask the person to run `smb assess`, `smb merge` or `smb archive` themselves."
            )
        return asker.told(outcome)

    def distil(self, transcript: str, path: str, answer: str | None) -> str:
        """Learn from a text, from one of this repository's logs or, with neither, from its current conversation."""
        if transcript and path:
            raise InputError("Give a transcript or a path, not both.")
        recover(self.folder)
        store = Store.open(self.folder)
        log = None if transcript or (answer and not path) else _own_log(store, path, self.call_ids)
        id_ = inbox.hand_in(store, self.name, transcript or None, answer, log)
        entry = next(entry for entry in inbox.waiting(store) if isinstance(entry, HandedIn) and entry.id == id_)
        # The question passes through the agent's client, so a denied skill's diff is for `smb review` alone.
        session = inbox.open_handed_in(store, entry, Banks(self.folder))
        result = session.run(asker := _Asker(self, inbox.source_of(entry)))
        lines = [
            *map(asker.told, result.outcomes),
            *map(str, result.skipped),
            *(f"Dropped {dropped}." for dropped in result.analysis.draft.dropped),
        ]
        if result.withheld:
            lines.append(f"What is withheld {_WAITS}")
        if session.candidates:
            lines.append(f"A list of {plural(len(session.candidates), 'less certain candidate')} {_WAITS}")
        return "\n".join(lines) or "Nothing durable to learn, so nothing was proposed."


class _Asker(Reviewer):
    """Puts each change to the person through the agent's client, and words the outcome for the agent."""

    waits = True

    def __init__(self, agent: Agent, *remarks: str) -> None:
        self._agent, self._remarks = agent, remarks
        self._answers: dict[str, bool | None] = {}

    def decide(self, review: Review, proposal: Proposal) -> Answer:
        if review.blocked:
            return "skip"
        change = review.change
        opening = f"An agent ({self._agent.name}) proposes a change to {change.name}."
        learned = (_with_source(each.lesson) for each in proposal.placements)
        told = [*self._remarks, *learned, *proposal.notes, *review.notes, *map(str, proposal.pairs)]
        heading = "\n".join([opening, change.reason, *told])
        answer = self._agent.ask(printable(f"{heading}\n\n{change.diff()}\n{_findings(review)}"))
        self._answers[change.name] = answer
        return "skip" if answer is None else "yes" if answer else "no"

    def is_open(self, outcome: Outcome) -> bool:
        return not outcome.review.blocked and self._answers[outcome.review.change.name] is None

    def told(self, outcome: Outcome) -> str:
        name = outcome.review.change.name
        if outcome.review.blocked:
            return f"The validator blocked the change to {name}, so nothing was written.\n{_findings(outcome.review)}"
        if outcome.written:
            return f"The person approved the change to {name}, and it is committed."
        if self.is_open(outcome):
            return f"The change to {name} {_WAITS}"
        return f"The person declined the change to {name}. Do not propose it again."


def close_own_note(folder: Path, id_: str) -> Json:
    if any(note["id"] == id_ and note["typed"] for note in notes.list_notes(folder)):
        raise InputError(f"The person wrote note {id_}, so only they can close it, with `smb note`.")
    return notes.close_note(folder, id_)


def _own_log(store: Store, path: str, call_ids: Sequence[str]) -> str:
    """A path is only compared with the known logs, so the answer tells nothing of any other file."""
    if not path:
        if current := next(recent_conversations(store.repository, call_ids), None):
            return str(current[0].path)
        raise InputError("No log of this repository's conversations was found. Pass the text as `transcript`.")
    named = (store.root / Path(path).expanduser()).resolve()
    if all(log.path != named for log in logs(store.repository)):
        raise InputError(f"{path} is no agent's log of this repository. The person can run `smb compile` on any file.")
    return str(named)


def _with_source(lesson: Lesson) -> str:
    source = "The agent ran these commands." if lesson.is_observed else f'You said: "{lesson.sources[0].quote}"'
    return f"- {lesson.text} {source}"


def _findings(review: Review) -> str:
    return render_text(review.reports, colour=False) if review.reports else ""
