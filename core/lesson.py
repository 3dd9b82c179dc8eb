"""A thing that a person taught, and the words that prove it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["rule", "gotcha", "fact", "procedure", "template"]
Reach = Literal["always", "task"]
"""Whether a rule goes into every conversation, or only where a task calls for it."""

# The usual values of `Lesson.doubt`.
REWORDED = "smb reworded it"
INCOMPLETE = "it does not stand alone"
NO_ORDER = "it may be a complaint or a description, not an order"
QUALIFIED = "the words around it may limit or reverse it"
NOT_TYPED = "it was pasted, or a program may have sent it"
SEEMS_PASTED = "it reads as pasted, not as typed"
PASSAGE = "it takes more than one sentence"
FOR_THE_MOMENT = "it may hold only for the moment"
FOR_THE_TASK = "it may hold only for the task at hand"


@dataclass(frozen=True)
class Source:
    """Whole sentences from a turn that the person typed, verbatim but for secrets and insults."""

    quote: str
    transcript: str
    """The digest of the conversation."""
    turn: int
    said: str | None = None
    ran: str | None = None
    """For a procedure that was observed: its commands, a line each. The turn is then the request that they served,
    or 0 with no quote if they came before any."""


@dataclass(frozen=True)
class Step:
    text: str
    command: str | None = None
    observed: bool = False
    """Whether the transcript shows the command succeeding."""


@dataclass(frozen=True)
class Lesson:
    text: str
    sources: tuple[Source, ...]
    confidence: float
    kind: Kind = "rule"
    reason: str | None = None
    """Why. It stands on the rule's line."""
    steps: tuple[Step, ...] = ()
    gotcha: str | None = None
    """The traps on the way, a line each: a symptom, and what to do."""
    template: str | None = None
    """A format that the person dictated."""
    task: str | None = None
    """The request that the agent was working on, from which an eval case is drawn."""
    doubt: str | None = None
    """Why it goes into a skill only if a person ticks it."""
    has_context: bool = False
    """Whether its message said more, which may narrow it, as "the docs are different" would."""

    reach: Reach = "task"
    paths: tuple[str, ...] = ()
    """Globs for the files that it is limited to."""
    personal: bool = False
    """Whether it is about the person and not the project, and so stays out of the team's bank."""

    # Where a model thinks that the lesson belongs. Placement checks these against the bank.
    skill: str | None = None
    section: str | None = None
    """One of the author's headings, in a hand-written skill."""
    repeats: str | None = None
    supersedes: str | None = None

    @property
    def is_observed(self) -> bool:
        """Whether it rests on what the agent ran, and not on what the person said."""
        return bool(self.sources and self.sources[0].ran)

    @property
    def is_one_line(self) -> bool:
        return not (self.steps or self.template)

    @property
    def is_sure_if_repeated(self) -> bool:
        """Repetition lifts only one doubt: a limit that comes with request after request is a rule."""
        return self.doubt in (None, FOR_THE_TASK)


def gotchas_in(gotcha: str | None) -> list[str]:
    """Each becomes an item of its own."""
    return gotcha.split("\n") if gotcha else []
