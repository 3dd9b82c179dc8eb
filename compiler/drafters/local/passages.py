"""A rule often spans two sentences, and a lesson that is cut from one of them says half of it."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from skillbank.compiler.drafters.base import LIKELY
from skillbank.compiler.drafters.local.complaints import NORM
from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.drafters.local.scoring.scorer import ScoredTurn
from skillbank.compiler.drafters.local.sentence_lessons import clause_to_lesson, to_lesson
from skillbank.compiler.text.insults import mask_insults
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import INCOMPLETE, PASSAGE, QUALIFIED, REWORDED, Lesson

_LONGEST_PASSAGE, _MOST_BEFORE = 240, 3
_LEAST_SHARE = 0.25
"""Of the candidate's confidence. A neighbour that scores less joins it only through a pronoun."""


class Passages(NamedTuple):
    """Those of one turn. A passage stays on one line."""

    scored: ScoredTurn
    dialogue: Dialogue
    taken: Collection[str]
    """The quotes of the turn that are in the draft already."""

    def completed(self, lesson: Lesson) -> Lesson:
        """A sure lesson, with the next sentence if that goes on with it: "… It belongs in the repository layer"."""
        quote = lesson.sources[0].quote
        following = self._after(quote)
        goes_on = dangles(following) and NORM.search(following) and clause_to_lesson(following).doubt == INCOMPLETE
        whole = self._lesson(self._joined(quote, following), lesson) if goes_on else None
        return whole if whole and not whole.doubt else lesson

    def widened(self, candidate: Lesson) -> Lesson:
        """A candidate, with the sentences beside it that belong to it."""
        # As it stands, a likely one can become sure by being said again in another conversation.
        may_recur = candidate.confidence >= LIKELY and candidate.is_sure_if_repeated
        least = 1 if may_recur else _LEAST_SHARE * candidate.confidence
        passage = quote = candidate.sources[0].quote
        if candidate.doubt in (REWORDED, QUALIFIED):
            return candidate
        for step in range(_MOST_BEFORE):
            previous = self._before(passage)
            if previous and (dangles(passage) or (not step and self.scored.sentences[previous] >= least)):
                passage = self._joined(previous, passage)
        if (following := self._after(passage)) and (dangles(following) or self.scored.sentences[following] >= least):
            passage = self._joined(passage, following)
        if passage == quote or not (whole := self._lesson(passage, candidate)):
            return candidate
        doubts = (doubt for doubt in (candidate.doubt, whole.doubt) if doubt not in (None, INCOMPLETE))
        return replace(whole, doubt=next(doubts, PASSAGE))

    def _before(self, passage: str) -> str:
        before, found, _ = self.scored.turn.text.partition(passage)
        return self._fitting(list(filter(before.rstrip(" ").endswith, self.scored.sentences)), passage) if found else ""

    def _after(self, passage: str) -> str:
        after = self.scored.turn.text.partition(passage)[2]
        return self._fitting(list(filter(after.lstrip(" ").startswith, self.scored.sentences)), passage)

    def _fitting(self, sentences: list[str], passage: str) -> str:
        sentence = max(sentences, key=len, default="")
        is_free = mask_insults(sentence) == sentence and not any(sentence in quote for quote in self.taken)
        return sentence if is_free and len(sentence) + len(passage) < _LONGEST_PASSAGE else ""

    def _joined(self, first: str, second: str) -> str:
        """With the spaces that stood between them."""
        match = re.search(f"{re.escape(first)} *{re.escape(second)}", self.scored.turn.text)
        return match[0] if match else first

    def _lesson(self, passage: str, part: Lesson) -> Lesson | None:
        lesson = to_lesson(passage, self.scored.turn, self.dialogue, part.confidence)
        return lesson if lesson and len(lesson.text) <= _LONGEST_PASSAGE else None
