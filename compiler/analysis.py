"""From conversations to triggers and a draft. Nothing here needs a repository."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from skillbank.compiler.drafters.base import Draft, Drafter
from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.text.insults import without_insults
from skillbank.compiler.text.prose import sentences
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.compiler.triggers import Trigger
from skillbank.core.document import SkillDocument
from skillbank.core.lesson import Lesson
from skillbank.core.settings import TriggerSettings
from skillbank.core.text import one_line, shorten
from skillbank.core.words import terms
from skillbank.models.encoder import load_encoder

_TASK_REACH, _TASK_TERMS, _TASK_CHARACTERS = 4, 3, 240
_STANDING_ORDER = re.compile(r"\W*(?:please )?(?:always|never|from now on)\b", re.IGNORECASE)


@dataclass(frozen=True)
class AnalysedConversation:
    """One conversation, and what stood out in it."""

    dialogue: Dialogue
    triggers: Sequence[Trigger]
    corrections: frozenset[int]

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


def study(
    dialogues: Sequence[Dialogue],
    settings: TriggerSettings,
    bank: Mapping[str, SkillDocument],
    drafter: Drafter | None = None,
    force: bool = False,
) -> Analysis:
    """The local drafter always decides the triggers. Any other that is given drafts whether or not one fired."""
    local = LocalDrafter(settings, load_encoder())
    conversations = [
        AnalysedConversation(dialogue, triggers, local.corrections(dialogue))
        for dialogue, triggers in zip(dialogues, local.triggers(dialogues), strict=True)
    ]
    due = {analysed.dialogue.digest for analysed in conversations if analysed.triggers or force or drafter}
    drafter = drafter or local
    draft = drafter.draft(dialogues, bank)

    def is_due(lesson: Lesson) -> bool:
        return any(source.transcript in due for source in lesson.sources)

    by_digest = {analysed.dialogue.digest: analysed for analysed in conversations}

    taught: dict[tuple[str, int], list[str]] = {}
    for source in (source for lesson in (*draft.lessons, *draft.candidates) for source in lesson.sources):
        taught.setdefault((source.transcript, source.turn), []).append(source.quote)

    def with_task(lesson: Lesson) -> Lesson:
        first = lesson.sources[0]
        return replace(lesson, task=_task(by_digest[first.transcript], first.turn, taught))

    lessons = [lesson for lesson in draft.lessons if is_due(lesson)]
    candidates = [*(lesson for lesson in draft.lessons if not is_due(lesson)), *draft.candidates]
    draft = replace(draft, lessons=tuple(map(with_task, lessons)), candidates=tuple(map(with_task, candidates)))
    return Analysis(conversations, draft, drafter.name, bool(due))


def _task(
    analysed: AnalysedConversation, taught_in: int, taught: Mapping[tuple[str, int], Sequence[str]]
) -> str | None:
    """The request that the agent was working on: the nearest turn before that says enough and corrects nothing."""
    for turn in reversed(analysed.dialogue.turns[max(0, taught_in - 1 - _TASK_REACH) : taught_in - 1]):
        if turn.n in analysed.corrections:
            continue
        # The person may yet reject a lesson, and its words must then not be stored as another lesson's task.
        quotes = taught.get((analysed.dialogue.digest, turn.n), ())
        asked = (s for s in sentences(turn) if not _STANDING_ORDER.match(s))
        words = one_line(" ".join(s for s in asked if not any(q in s or s in q for q in quotes)))
        if len(terms(words)) >= _TASK_TERMS and without_insults(words) == words:
            return shorten(words, _TASK_CHARACTERS)
    return None
