"""What a compile session asks of a shell, and the answers that the shell can give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from skillbank.api.proposal import Proposal
from skillbank.bank.review import Outcome, Review
from skillbank.core.lesson import Lesson, Reach
from skillbank.core.pair import Choice, Pair
from skillbank.core.redaction import redact
from skillbank.core.text import one_line, squash

Answer = Literal["yes", "no", "skip", "quit"]
"""Commit the change, reject its lessons for good, leave it for another time, or leave it and all that follows."""

Ticks = Mapping[Lesson, Lesson | None]
"""Each lesson that was shown, with the wording in which it was ticked, or None if it was not."""


@dataclass(frozen=True)
class Move:
    """The person puts a new lesson into another skill, which need not exist yet."""

    lesson: str
    """Its text."""
    skill: str


@dataclass(frozen=True)
class Rescope:
    """The person changes how far a new lesson reaches, or whose it is."""

    lesson: str
    """Its text."""
    reach: Reach
    paths: tuple[str, ...]
    personal: bool


Redirect = Move | Rescope


def reworded(lesson: Lesson, typed: str) -> Lesson:
    """In the person's own wording. With none, it stays as it is."""
    text = one_line(redact(typed)) if typed else ""
    return replace(lesson, text=text, repeats=None, doubt=None) if squash(text) else lesson


class Reviewer:
    """As it stands nobody is there: the sure lessons are planned, and none is approved."""

    waits = False
    """Whether it may wait for a person. Other runs are then not kept waiting too."""

    def tick(self, lessons: Sequence[Lesson], candidates: Sequence[Lesson]) -> Ticks | None:
        """None quits."""
        return {lesson: lesson for lesson in lessons}

    def choose(self, pair: Pair) -> Choice | None:
        return None

    def decide(self, review: Review, proposal: Proposal) -> Answer | Proposal | Redirect:
        """A proposal from `edit` or `only` is validated and comes back here. So does what a redirect changes."""
        return "skip"

    def report(self, outcome: Outcome, proposal: Proposal) -> None:
        pass
