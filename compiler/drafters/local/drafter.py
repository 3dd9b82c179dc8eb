"""The default drafter, which also decides the triggers: learned scores, deterministic and offline."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from skillbank.compiler.drafters.base import Draft
from skillbank.compiler.drafters.local.constraints import with_constraints
from skillbank.compiler.drafters.local.procedures.find import find_procedures
from skillbank.compiler.drafters.local.repeats import LIKELY, REPEATED, Group, ScoredSentence, gather
from skillbank.compiler.drafters.local.retractions import taken_back
from skillbank.compiler.drafters.local.scoring.scorer import Scorer, Stages
from skillbank.compiler.drafters.local.sentence_lessons import stands_alone
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.compiler.triggers import Trigger, find_triggers
from skillbank.core.document import SkillDocument
from skillbank.core.lesson import Lesson
from skillbank.core.redaction import REDACTED
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import Encoder

_CANDIDATES = 10  # For each conversation: as many as a person will read.
_RETRACTION_TURNS = 200  # Looking further would take time that grows with the square of the turns.


class LocalDrafter:
    def __init__(self, settings: TriggerSettings, encoder: Encoder | None = None, stages: Stages | None = None) -> None:
        self.name = "local-semantic" if encoder else "local"
        self._settings = settings
        self._scorer = Scorer(encoder, stages)
        self._drafts: dict[tuple[Dialogue, ...], Draft] = {}

    def draft(self, dialogues: Sequence[Dialogue], bank: Mapping[str, SkillDocument]) -> Draft:
        """The bank is not consulted: placement finds what it already holds."""
        if (key := tuple(dialogues)) not in self._drafts:
            self._drafts[key] = self._select(self._proposals(dialogues), {each.digest: each for each in dialogues})
        return self._drafts[key]

    def corrections(self, dialogue: Dialogue) -> frozenset[int]:
        return frozenset(each.turn.n for each in self._scorer.score(dialogue) if each.corrects)

    def triggers(self, dialogues: Sequence[Dialogue]) -> list[list[Trigger]]:
        scored = {dialogue: self._scorer.score(dialogue) for dialogue in dialogues}
        found = find_triggers(scored, self.draft(dialogues, {}).lessons, self._settings)
        return [found[dialogue] for dialogue in dialogues]

    def _proposals(self, dialogues: Sequence[Dialogue]) -> list[Lesson]:
        procedures = _distinct([found for dialogue in dialogues for found in find_procedures(dialogue)])
        covered = {
            (source.transcript, source.turn): source.quote
            for procedure in procedures
            if self._is_sure(procedure)
            for source in procedure.sources
        }
        remarks = [
            remark
            for remark in self._remarks(dialogues)
            if remark.sentence not in covered.get((remark.dialogue.digest, remark.turn.n), "")
        ]
        rules = [self._weighed(group) for group in gather(remarks)]
        return [*procedures, *with_constraints(rules, remarks, self._settings.repetition_turns)]

    def _remarks(self, dialogues: Sequence[Dialogue]) -> Iterator[ScoredSentence]:
        positions = count()
        for dialogue in dialogues:
            for each in self._scorer.score(dialogue):
                for sentence, confidence in () if each.turn.copy else each.sentences.items():
                    yield ScoredSentence(sentence, each.turn, dialogue, confidence, each.corrects, next(positions))

    def _weighed(self, group: Group) -> Lesson:
        lesson = group.merged()
        # A saved prompt that is sent again and again is no further evidence for each of its lines.
        messages = {remark.turn.text for remark in group.remarks}
        if len(messages) >= self._settings.repetition_turns and lesson.confidence >= LIKELY:
            return replace(lesson, confidence=max(lesson.confidence, REPEATED))
        return lesson

    def _select(self, proposals: list[Lesson], dialogues: Mapping[str, Dialogue]) -> Draft:
        lessons, candidates, dropped = [], [], []
        listed: Counter[str] = Counter()
        for lesson in sorted(map(self._checked, proposals), key=lambda lesson: -lesson.confidence):
            sure, origins = self._is_sure(lesson), {source.transcript for source in lesson.sources}
            if not sure and all(listed[digest] >= _CANDIDATES for digest in origins):
                continue
            if _taken_back(lesson, dialogues[lesson.sources[-1].transcript]):
                dropped += [f'"{lesson.text}": it was taken back later in the conversation'] if sure else []
            elif sure:
                lessons.append(lesson)
            else:
                candidates.append(lesson)
                listed.update(origins)
        order = {digest: position for position, digest in enumerate(dialogues)}
        lessons.sort(key=lambda lesson: (order[lesson.sources[0].transcript], lesson.sources[0].turn))
        return Draft(tuple(lessons), tuple(candidates), dropped=tuple(dropped))

    def _checked(self, lesson: Lesson) -> Lesson:
        most = 1.0 if is_usable(lesson) else 0.8 * self._settings.lesson_confidence
        return replace(lesson, confidence=round(min(lesson.confidence, most), 3))

    def _is_sure(self, lesson: Lesson) -> bool:
        return lesson.confidence >= self._settings.lesson_confidence and is_usable(lesson)


def is_usable(lesson: Lesson) -> bool:
    """Whether it can go into a skill without a person rewording it."""
    parts = [lesson.text, lesson.template, *(step.command or step.text for step in lesson.steps)]
    return stands_alone(lesson) and not any(part and REDACTED in part for part in parts)


def _distinct(procedures: list[Lesson]) -> list[Lesson]:
    """One for each that was given in several conversations, with all its sources."""
    found: dict[Lesson, Lesson] = {}
    for procedure in procedures:
        known = found.get(key := replace(procedure, sources=(), confidence=0))
        found[key] = (
            replace(known, sources=tuple(dict.fromkeys(known.sources + procedure.sources))) if known else procedure
        )
    return list(found.values())


def _taken_back(lesson: Lesson, dialogue: Dialogue) -> bool:
    near = dialogue.turns[: lesson.sources[-1].turn + _RETRACTION_TURNS]
    return taken_back(lesson, replace(dialogue, turns=near))
