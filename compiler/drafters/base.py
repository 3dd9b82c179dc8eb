"""The interface that the local drafter and the model drafters share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.document import SkillDocument
from skillbank.core.lesson import Lesson

LIKELY = 0.3
"""A candidate with this confidence becomes sure by being said again. Chores stay below, however often they come."""


@dataclass(frozen=True)
class Routing:
    """What tells an agent to load a skill."""

    description: str
    when: tuple[str, ...] = ()
    outcome: str | None = None
    """What following the skill achieves."""
    title: str | None = None


@dataclass(frozen=True)
class Draft:
    lessons: tuple[Lesson, ...] = ()
    candidates: tuple[Lesson, ...] = ()
    """The less certain ones, best first, which only a person can tick."""
    routing: Mapping[str, Routing] = field(default_factory=dict)
    """By skill name, where the drafter wrote its own."""
    dropped: tuple[str, ...] = ()
    """For each lesson that was thrown out, which and why."""
    withdrawn: tuple[Lesson, ...] = ()
    """Those that a later lesson of the same conversation plainly withdraws."""


def may_be_untyped(lesson: Lesson, dialogues: Mapping[str, Dialogue]) -> bool:
    """Whether the logs, given by their digests, vouch for none of its quotes as typed by the person."""
    turns = ((dialogues[source.transcript].request(source.turn), source.quote) for source in lesson.sources)
    return all(turn.may_not_have_typed(quote) for turn, quote in turns)


class Drafter(Protocol):
    @property
    def name(self) -> str: ...

    def draft(self, dialogues: Sequence[Dialogue], bank: Mapping[str, SkillDocument]) -> Draft: ...
