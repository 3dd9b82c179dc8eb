"""Lessons that the person withdrew later in the conversation."""

import re
from functools import cache, lru_cache

from skillbank.compiler.meaning.claims import claim_of
from skillbank.compiler.meaning.relations import relate
from skillbank.compiler.text.prose import sentences
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import Lesson
from skillbank.core.tables import read_table


def taken_back(lesson: Lesson, dialogue: Dialogue) -> bool:
    """Whether a turn after the last one that taught the lesson withdraws or reverses it."""
    taught = max((source.turn for source in lesson.sources if source.transcript == dialogue.digest), default=0)
    later = [turn for turn in dialogue.turns[taught:] if not turn.copy] if taught else []
    if later and _cue("last").match(later[0].text):
        return True
    return any(_withdraws(sentence, lesson.text) for turn in later for sentence in _sentences(turn))


def _withdraws(sentence: str, rule: str) -> bool:
    if _cue("exception").search(sentence):
        return False
    claim = claim_of(rule)
    if named := _cue("named").search(sentence):
        topic = claim_of(re.split("[,;.] ", sentence[named.end() :], maxsplit=1)[0]).weighty
        return len(topic & claim.weighty) * 2 > len(topic)
    if sentence.endswith("?"):
        return False
    said = claim_of(sentence)
    if said.permission and said.weighty and said.weighty <= claim.forbidden:
        return True
    # A request or a report can cross a rule without replacing it. Only words that set a rule do that.
    return bool(_cue("rule").search(sentence)) and relate(sentence, rule) == "contradicts"


@lru_cache(maxsize=1 << 12)
def _sentences(turn: Turn) -> list[str]:
    return sentences(turn)


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(read_table("compiler.meaning", "retractions")[name], re.IGNORECASE | re.VERBOSE)
