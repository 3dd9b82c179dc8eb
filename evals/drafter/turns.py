"""Labelled real turns, as examples for the first stage."""

import math
from collections.abc import Iterator

from labelled import Labelled, Place, Span
from messages import Example, distinct

from skillbank.compiler.drafters.local.scoring.signals import answers_in, opening_of
from skillbank.compiler.text import prose
from skillbank.compiler.transcripts.dialogue import Turn

_SHORT_TURN = 6  # In sentences. Those of a longer turn weigh less, or a few pasted briefs would decide everything.
_GRADE_WEIGHTS = (1, 3, 4, 4)  # One sentence in 25 is a rule.


def real_examples(data: list[Labelled]) -> list[Example]:
    """The opening of each turn and of the agent's answer, and each sentence."""
    return distinct(
        [
            example
            for labelled in data
            for dialogue in labelled.dialogues
            for turn, answer in zip(dialogue.turns, answers_in(dialogue), strict=True)
            for example in _examples(labelled, (dialogue.digest, turn.n), turn, answer)
        ]
    )


def weight_of(sentences: int) -> float:
    return min(1.0, math.sqrt(_SHORT_TURN / sentences))


def grade_of(sentence: str, turn: Turn, place: Place, labelled: Labelled) -> int:
    """That of the best rule whose quote holds the sentence, or 0."""
    own = _span(sentence, turn, place)
    return max((rule.grade for rule in labelled.rules if any(_overlap(own, each) for each in rule.quotes)), default=0)


def is_pasted(sentence: str, turn: Turn, place: Place, labelled: Labelled) -> bool:
    own = _span(sentence, turn, place)
    return any(_overlap(own, paste) for paste in labelled.pasted)


def _examples(labelled: Labelled, place: Place, turn: Turn, answer: str) -> Iterator[Example]:
    kind, sentences, owner = labelled.kinds.get(place), prose.sentences(turn), labelled.owner
    if not (kind and sentences):
        return
    if kind == "failure":  # "Still broken" may be a correction too.
        yield Example(opening_of(sentences), {"failure": True}, 1.0, owner)
    else:
        yield Example(opening_of(sentences), {"failure": False, "correction": kind == "correction"}, 1.0, owner)
        yield from [Example(answer, {"concession": kind == "correction"}, 1.0, owner)] * bool(answer)
    for sentence in sentences:
        grade, weight = grade_of(sentence, turn, place, labelled), weight_of(len(sentences))
        targets = {"rule": grade > 0, "pasted": is_pasted(sentence, turn, place, labelled)}
        yield Example(sentence, targets, weight * _GRADE_WEIGHTS[grade], owner)


def _span(sentence: str, turn: Turn, place: Place) -> Span:
    start = turn.text.find(sentence)
    return Span(place, start, start + len(sentence))


def _overlap(one: Span, other: Span) -> bool:
    """By half of the shorter."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return one.place == other.place and 2 * shared >= min(one.end - one.start, other.end - other.start)
