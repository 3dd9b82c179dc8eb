"""What was found in conversations, before any of it is compared with a bank."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from skillbank.compiler.drafters.base import Draft
from skillbank.compiler.text.insults import mask_insults
from skillbank.compiler.text.prose import sentences
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import Lesson
from skillbank.core.text import one_line, shorten
from skillbank.core.words import terms

_TASK_REACH, _TASK_TERMS, _TASK_CHARACTERS = 4, 3, 240
_STANDING_ORDER = re.compile(r"\W*(?:please )?(?:always|never|from now on)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Trigger:
    """Why a conversation is worth a draft."""

    kind: Literal["repetition", "correction", "compaction", "directive"]
    turns: tuple[int, ...]
    detail: str


@dataclass(frozen=True)
class AnalysedConversation:
    """One conversation, and what stood out in it."""

    dialogue: Dialogue
    triggers: Sequence[Trigger]
    corrections: frozenset[int]
    changed: datetime | None = None
    """When a mined log was last written. It dates the turns that have no time of their own."""

    def own(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons that were said in this conversation, with its sources alone."""
        return [
            replace(lesson, sources=sources)
            for lesson in lessons
            if (sources := tuple(source for source in lesson.sources if source.transcript == self.dialogue.digest))
        ]


@dataclass(frozen=True)
class Analysis:
    conversations: Sequence[AnalysedConversation]
    draft: Draft
    drafter: str
    due: bool
    """Whether a draft is called for: a trigger fired, or the person asked for one."""


def with_tasks(draft: Draft, conversations: Sequence[AnalysedConversation]) -> Draft:
    """Give each lesson the request that the agent was working on."""
    by_digest = {analysed.dialogue.digest: analysed for analysed in conversations}
    taught: dict[tuple[str, int], list[str]] = {}
    for lesson in (*draft.lessons, *draft.candidates, *draft.withdrawn):
        for source in lesson.sources:
            taught.setdefault((source.transcript, source.turn), []).append(source.quote)

    def with_task(lesson: Lesson) -> Lesson:
        first = lesson.sources[0]
        return replace(lesson, task=_task(by_digest[first.transcript], first.turn, taught))

    lessons, candidates = (tuple(map(with_task, each)) for each in (draft.lessons, draft.candidates))
    return replace(draft, lessons=lessons, candidates=candidates)


def _task(analysed: AnalysedConversation, taught_in: int, taught: Mapping[tuple[str, int], list[str]]) -> str | None:
    """The nearest turn before that says enough and corrects nothing."""
    for turn in reversed(analysed.dialogue.turns[max(0, taught_in - 1 - _TASK_REACH) : taught_in - 1]):
        if turn.n in analysed.corrections:
            continue
        # The person may yet reject a lesson, and its words must then not be stored as another lesson's task.
        quotes = taught.get((analysed.dialogue.digest, turn.n), ())
        asked = (s for s in sentences(turn) if not _STANDING_ORDER.match(s))
        words = one_line(" ".join(s for s in asked if not any(q in s or s in q for q in quotes)))
        if len(terms(words)) >= _TASK_TERMS and mask_insults(words) == words:
            return shorten(words, _TASK_CHARACTERS)
    return None
