"""What the second stage weighs: the first stage's log-odds, and what surrounds a turn or a sentence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from skillbank.compiler.drafters.local.scoring.models import FirstStage, Logits, Model, probability
from skillbank.compiler.text import prose
from skillbank.compiler.text.english import STANDING_ORDER, cue
from skillbank.compiler.text.entities import entities
from skillbank.compiler.transcripts.conversation import Reply, Typed
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn

Signals = dict[str, float]

_TURN_OPENING, _REPLY_OPENING, _LONG_TURN = 300, 100, 2000  # In characters.
# Below these lexical log-odds the slower signals are left out: they would not change the outcome.
HOPELESS = -3.5
_NO_NEIGHBOURS = -2.5  # The log-odds of a typical sentence.
_MANY_WORDS = 25
_STANDING_ELSEWHERE = cue(r"""
    \b(?:immer(?! noch) | nie(?:mals)? | ab jetzt | s(?:ie|e)mpre | nunca | toujours(?! pas) | jamais | désormais
    | всегда | никогда)\b | 以后 | 永远 | 始终 | 今後 | 必ず | 常に | 항상 | 앞으로""")


@dataclass(frozen=True)
class TurnSignals:
    turn: Turn
    correction: Signals
    sentences: dict[str, Signals]
    failure: float
    """The probability that the turn only reports something broken."""


def opening_of(sentences: list[str]) -> str:
    return " ".join(sentences)[:_TURN_OPENING]


def signals_of(dialogue: Dialogue, first: FirstStage) -> Iterator[TurnSignals]:
    previous, previous_words = 0.0, set[str]()
    for turn, answer in zip(dialogue.turns, answers_in(dialogue), strict=True):
        sentences = prose.sentences(turn)
        opening, own = opening_of(sentences), [first.lexical(sentence) for sentence in sentences]
        whole, words = first.lexical(opening), {word for word in opening.lower().split() if len(word) > 3}
        correction, rules = {}, {}
        if sentences:
            shared = _of_turn(turn, sentences, own, whole) | {"conceded": first.concession(answer)}
            if first.semantic:
                meant = first.semantic(opening)
                shared |= {"semantic_correction": meant.correction, "semantic_failure": meant.failure}
            correction = shared | {
                "sharpest": max(logits.correction for logits in own[:6]),
                "previous": previous,
                "overlap": len(words & previous_words) / (len(words) + 2),
            }
            rules = {text: shared | _of_sentence(text, at, own, first.semantic) for at, text in enumerate(sentences)}
        yield TurnSignals(turn, correction, rules, probability(whole.failure))
        previous, previous_words = probability(whole.correction), words


def _of_turn(turn: Turn, sentences: Sequence[str], own: Sequence[Logits], whole: Logits) -> Signals:
    return {
        "correction": whole.correction,
        "failure": whole.failure,
        "best_rule": max(logits.rule for logits in own),
        "turn_pasted": fmean(probability(logits.pasted) for logits in own),
        "code": 1 - len(" ".join(sentences)) / len(turn.text),
        "sentences": math.log(len(sentences)),
        "turn_length": math.log(min(len(turn.text), _LONG_TURN)),
        "unprompted": float(turn.n == 1 and not turn.reply),
        "interrupted": float(turn.interrupted),
        "edited": float(any(call.edited for call in turn.calls)),
    }


def _of_sentence(sentence: str, at: int, turn: Sequence[Logits], semantic: Model | None) -> Signals:
    rule, words = turn[at].rule, len(sentence.split())
    # Rules come in lists, and so do the lines of a feature request.
    neighbours = [logits.rule for logits in (*turn[max(0, at - 1) : at], *turn[at + 1 : at + 2])]
    own = {
        "rule": rule,
        "pasted": turn[at].pasted,
        "neighbours": fmean(neighbours) if neighbours else _NO_NEIGHBOURS,
        "standing": float(bool(STANDING_ORDER.search(sentence) or _STANDING_ELSEWHERE.search(sentence))),
        "names": float(rule > HOPELESS and bool(entities(sentence))),
        "question": float(sentence.endswith(("?", "？"))),
        "outermost": float(at in (0, len(turn) - 1)),  # People type before and after a paste.
        "length": math.log(len(sentence.encode(errors="replace"))),
        "run_on": max(0, words - _MANY_WORDS) / 10,
    }
    if semantic:
        own["semantic_rule"] = semantic(sentence).rule if rule > HOPELESS else rule
    return own


def answers_in(dialogue: Dialogue) -> list[str]:
    """For each turn, how the agent's reply to it began."""
    answers: list[str] = []
    for event in dialogue.conversation.events:
        if isinstance(event, Typed):
            answers.append("")
        elif isinstance(event, Reply) and answers and not answers[-1]:
            answers[-1] = event.text.strip()[:_REPLY_OPENING]
    return answers
