"""A rule often spans two sentences, and a candidate that is cut from one of them says half of it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from skillbank.compiler.drafters.base import LIKELY
from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.drafters.local.scoring.scorer import ScoredTurn
from skillbank.compiler.drafters.local.sentence_lessons import to_lesson
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import INCOMPLETE, PASSAGE, QUALIFIED, REWORDED, Lesson

_LONGEST_PASSAGE = 240
_LEAST_SHARE = 0.25
"""Of the candidate's confidence. A neighbour that scores less joins it only through a pronoun."""


def with_neighbours(candidate: Lesson, scored: ScoredTurn, dialogue: Dialogue, taken: Collection[str]) -> Lesson:
    """The candidate as a passage, if sentences beside it on its line belong to it. Those in `taken` are listed."""
    text, quote = scored.turn.text, candidate.sources[0].quote
    if candidate.doubt in (REWORDED, QUALIFIED) or (start := text.find(quote)) < 0:
        return candidate
    end = start + len(quote)
    # As it stands, a likely one can become sure by being said again in another conversation.
    may_recur = candidate.confidence >= LIKELY and candidate.is_sure_if_repeated
    for sentence, at in _neighbours(scored, start, end):
        first, last = min(start, at), max(end, at + len(sentence))
        is_akin = scored.sentences[sentence] >= _LEAST_SHARE * candidate.confidence and sentence not in taken
        is_joined = dangles(quote if at < start else sentence) or (is_akin and not may_recur)
        if is_joined and last - first <= _LONGEST_PASSAGE:
            start, end = first, last
    passage = (
        to_lesson(text[start:end], scored.turn, dialogue, candidate.confidence) if end - start > len(quote) else None
    )
    if not passage or len(passage.text) > _LONGEST_PASSAGE:
        return candidate
    doubts = (doubt for doubt in (candidate.doubt, passage.doubt) if doubt not in (None, INCOMPLETE))
    return replace(passage, doubt=next(doubts, PASSAGE))


def _neighbours(scored: ScoredTurn, start: int, end: int) -> Iterator[tuple[str, int]]:
    """The sentence before and the one after, each with its offset."""
    before, after = scored.turn.text[:start].rstrip(" "), scored.turn.text[end:].lstrip(" ")
    if previous := max(filter(before.endswith, scored.sentences), key=len, default=""):
        yield previous, len(before) - len(previous)
    if following := max(filter(after.startswith, scored.sentences), key=len, default=""):
        yield following, len(scored.turn.text) - len(after)
