"""Sentences that were said more than once.

Those in the same words become one lesson. Those that only read alike stay apart, and count as repetition.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skillbank.compiler.compare.likeness import Lookalikes, reads_like
from skillbank.compiler.drafters.base import LIKELY
from skillbank.compiler.drafters.local.sentence_lessons import to_lesson
from skillbank.compiler.text.english import STANDING_ORDER
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import SEEMS_PASTED, Lesson
from skillbank.core.rule_key import rule_key

REPEATED = 0.75
"""The confidence of what was said often enough."""
_LEAST_FOR_ORDER, _PLAIN_ORDER = 0.15, 0.5
_LEAST_CONFIDENCE = 0.02
_LEAST_WHERE_NONE_IS_LIKELY = 0.006
_MOST_UNLIKELY = 14  # For each dialogue: enough to fill its list of candidates.


@dataclass(frozen=True, eq=False)
class ScoredSentence:
    """One sentence of the person's, with the confidence that it is a rule."""

    text: str
    turn: Turn
    dialogue: Dialogue
    confidence: float
    corrects: bool
    seems_pasted: bool

    @property
    def is_typed(self) -> bool:
        return not (self.seems_pasted or self.turn.may_not_have_typed(self.text))

    @cached_property
    def lesson(self) -> Lesson | None:
        lesson = to_lesson(self.text, self.turn, self.dialogue, self.confidence)
        if lesson and self.seems_pasted:
            return replace(lesson, doubt=SEEMS_PASTED)
        # The scores underrate some plain "always" and "never" orders, mostly those in unusual words.
        if lesson and not lesson.doubt and self.confidence >= _LEAST_FOR_ORDER and STANDING_ORDER.match(lesson.text):
            return replace(lesson, confidence=max(self.confidence, _PLAIN_ORDER))
        return lesson


def gather(sentences: Sequence[ScoredSentence]) -> list[Lesson]:
    """A lesson for each rule among the sentences that are worth a look, with every turn that has its words."""
    chosen = _worth_a_look(sentences)
    groups: dict[str, list[ScoredSentence]] = {}
    for sentence in sentences:
        if (sentence in chosen or _may_repeat(sentence)) and sentence.lesson:
            groups.setdefault(rule_key(sentence.lesson.text), []).append(sentence)
    return [
        _merged([each.lesson for each in [each for each in group if each.is_typed] or group if each.lesson])
        for group in groups.values()
        if not chosen.isdisjoint(group)
    ]


def _worth_a_look(sentences: Iterable[ScoredSentence]) -> set[ScoredSentence]:
    chosen: set[ScoredSentence] = set()
    unlikely: Counter[Dialogue] = Counter()
    has_likely: set[Dialogue] = set()
    for sentence in sorted(sentences, key=lambda sentence: -sentence.confidence):
        # The faintest sentences are mostly plain requests, worth listing only where nothing sounds like a rule.
        least = _LEAST_CONFIDENCE if sentence.dialogue in has_likely else _LEAST_WHERE_NONE_IS_LIKELY
        if sentence.confidence >= LIKELY:
            has_likely.add(sentence.dialogue)
            chosen.add(sentence)
        elif sentence.confidence >= least and unlikely[sentence.dialogue] < _MOST_UNLIKELY and sentence.lesson:
            unlikely[sentence.dialogue] += 1
            chosen.add(sentence)
    return chosen


def _may_repeat(sentence: ScoredSentence) -> bool:
    return sentence.confidence >= _LEAST_CONFIDENCE or sentence.corrects


def _merged(lessons: Sequence[Lesson]) -> Lesson:
    """The clearest wording, with a source for each turn."""
    best = max(lessons, key=_rank)
    sources = {(source.transcript, source.turn): source for lesson in lessons for source in lesson.sources}
    sources |= {(source.transcript, source.turn): source for source in best.sources}
    reason = best.reason or next((lesson.reason for lesson in lessons if lesson.reason), None)
    return replace(best, sources=tuple(sources.values()), reason=reason)


class Repeats:
    """Finds the sentences that say a lesson, in its words or in others."""

    def __init__(self, sentences: Iterable[ScoredSentence]) -> None:
        self._by_text: dict[str, list[ScoredSentence]] = {}
        for sentence in filter(_may_repeat, sentences):
            if sentence.lesson and sentence.is_typed:
                self._by_text.setdefault(sentence.lesson.text, []).append(sentence)
        self._index = Lookalikes((text, text) for text in self._by_text)

    def of(self, lesson: Lesson) -> list[ScoredSentence]:
        texts = dict.fromkeys([lesson.text, *self._index.near(lesson.text)])
        return [each for text in texts if reads_like(text, lesson.text) for each in self._by_text.get(text, ())]

    def weighed(self, lesson: Lesson, least: int) -> Lesson:
        """Sure, if it is the clearest way in which a likely rule was put in `least` messages."""
        if lesson.confidence < LIKELY or not lesson.is_sure_if_repeated:
            return lesson
        said = self.of(lesson)
        # A saved prompt that is sent again and again is no further evidence for each of its lines.
        is_repeated = len({sentence.turn.text for sentence in said}) >= least
        rivals = (each.lesson for each in said if each.lesson and each.lesson.is_sure_if_repeated)
        if not is_repeated or any(_rank(rival) > _rank(lesson) for rival in rivals):
            return lesson
        return replace(lesson, confidence=max(lesson.confidence, REPEATED), doubt=None)


def _rank(lesson: Lesson) -> tuple[bool, float]:
    return not lesson.doubt, lesson.confidence
