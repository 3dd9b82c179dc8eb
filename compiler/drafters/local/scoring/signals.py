"""What the second stage weighs: the first stage's log-odds, and what surrounds a turn or a sentence."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from skillbank.compiler.drafters.local.scoring.models import Logits, Model, concession, probability
from skillbank.compiler.text import prose
from skillbank.compiler.transcripts.conversation import Reply, Typed
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn

Signals = dict[str, float]

_TURN_OPENING, _REPLY_OPENING = 300, 100  # In characters.
# Below these lexical log-odds the slower model is not asked: it would not change the outcome.
HOPELESS = -4.0
_REACH, _NO_NEIGHBOURS = 2, -2.5  # The second is the log-odds of a typical sentence.
_FEW_WORDS, _MANY_WORDS = 5, 25


@dataclass(frozen=True)
class TurnSignals:
    turn: Turn
    correction: Signals
    sentences: dict[str, Signals]
    failure: float
    """The probability that the turn only reports something broken."""


def opening_of(sentences: list[str]) -> str:
    return " ".join(sentences)[:_TURN_OPENING]


def signals_of(dialogue: Dialogue, lexical: Model, semantic: Model | None) -> Iterator[TurnSignals]:
    previous, previous_words = 0.0, set[str]()
    for turn, answer in zip(dialogue.turns, _answers(dialogue), strict=True):
        sentences = prose.sentences(turn)
        opening, own = opening_of(sentences), [lexical(sentence) for sentence in sentences]
        whole, words = lexical(opening), {word for word in opening.lower().split() if len(word) > 3}
        pasted = 1 - len(" ".join(sentences)) / (len(turn.text) or 1)
        correction = {
            "correction": whole.correction,
            "sharpest": max((logits.correction for logits in own[:6]), default=0.0),
            "failure": whole.failure,
            "rule": whole.rule,
            "length": math.log(len(opening) + 1),
            "pasted": pasted,
            "unprompted": float(turn.n == 1 and not turn.reply),
            "interrupted": float(turn.interrupted),
            "edited": float(any(call.edited for call in turn.calls)),
            "conceded": concession(answer),
            "previous": previous,
            "overlap": len(words & previous_words) / (len(words) + 2),
        }
        around = {
            "turn_rule": whole.rule,
            "turn_failure": whole.failure,
            "sentences": math.log(len(sentences) or 1),
            "pasted": pasted,
        }
        if semantic:
            meant = semantic(opening)
            correction |= {"semantic_correction": meant.correction, "semantic_failure": meant.failure}
            around |= {"semantic_turn_rule": meant.rule}
        rules = {sentence: around | _own(sentence, at, own, semantic) for at, sentence in enumerate(sentences)}
        yield TurnSignals(turn, correction if sentences else {}, rules, probability(whole.failure))
        previous, previous_words = probability(whole.correction), words


def _own(sentence: str, at: int, turn: list[Logits], semantic: Model | None) -> Signals:
    rule, words = turn[at].rule, len(sentence.split())
    # Rules come in lists, and so do the lines of a feature request.
    neighbours = [logits.rule for logits in turn[max(0, at - _REACH) : at] + turn[at + 1 : at + 1 + _REACH]]
    own = {
        "rule": rule,
        "clear_rule": max(0.0, rule),
        "neighbours": sum(neighbours) / len(neighbours) if neighbours else _NO_NEIGHBOURS,
        "question": float(sentence.endswith(("?", "？"))),
        "fragment": max(0, _FEW_WORDS - words) if neighbours and sentence.isascii() else 0,
        "run_on": max(0, words - _MANY_WORDS) / 10,
    }
    if semantic:
        own["semantic_rule"] = semantic(sentence).rule if rule > HOPELESS else rule
    return own


def _answers(dialogue: Dialogue) -> list[str]:
    """For each turn, how the agent's reply to it began."""
    answers: list[str] = []
    for event in dialogue.conversation.events:
        if isinstance(event, Typed):
            answers.append("")
        elif isinstance(event, Reply) and answers and not answers[-1]:
            answers[-1] = event.text.strip()[:_REPLY_OPENING]
    return answers
