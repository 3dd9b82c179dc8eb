"""The second stage: signals into probabilities, by a few coefficients fitted to real transcripts."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from skillbank.compiler.drafters.local.scoring.models import (
    FirstStage,
    Semantic,
    concession,
    lexical,
    probability,
    weights,
)
from skillbank.compiler.drafters.local.scoring.signals import Signals, TurnSignals, signals_of
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.models.encoder import Encoder

_SHORTEST_PASTE = 600  # In characters of prose.
_RULE_LIST = 0.6  # The mean probability of a rule, by the first stage.
_PASTED_SHARE = 0.5  # Of a sentence's confidence, so that a pasted document does not fill the list of candidates.
_FOREIGN_SHARE = 0.75  # The doubts read English only, so in other languages more is asked of the scores.


@dataclass(frozen=True)
class ScoredTurn:
    turn: Turn
    corrects: bool
    reports_failure: bool
    sentences: dict[str, float]
    """For each sentence of prose, the confidence that it is a lasting rule."""
    pasted: frozenset[str]
    """Those of them that read as pasted."""


class Stages(NamedTuple):
    first: FirstStage
    coefficients: dict[str, Signals]


class Scorer:
    def __init__(self, encoder: Encoder | None = None, stages: Stages | None = None) -> None:
        """`stages` stand in for the weights that come with the package, to cross-validate."""
        self._first, self._coefficients = stages or Stages(
            FirstStage(lexical, concession, Semantic(encoder, weights("semantic")) if encoder else None),
            weights("context")["semantic" if encoder else "base"],
        )
        self._known: dict[Dialogue, list[ScoredTurn]] = {}

    def score(self, dialogue: Dialogue) -> list[ScoredTurn]:
        if dialogue not in self._known:
            self._known[dialogue] = list(map(self._scored, signals_of(dialogue, self._first)))
        return self._known[dialogue]

    def _scored(self, signals: TurnSignals) -> ScoredTurn:
        doubted = signals.sentences if _may_hold_paste(signals) else {}
        pasted = {text for text, own in doubted.items() if self._weigh("pasted", own) >= 0.5}

        def share(text: str) -> float:
            is_unchecked = self._first.lexical(text).foreign > 0 and not signals.sentences[text]["standing"]
            return _PASTED_SHARE if text in pasted else _FOREIGN_SHARE if is_unchecked else 1

        return ScoredTurn(
            signals.turn,
            corrects=self._weigh("correction", signals.correction) >= 0.5,
            reports_failure=signals.failure >= 0.5,
            sentences={text: share(text) * self._weigh("rule", own) for text, own in signals.sentences.items()},
            pasted=frozenset(pasted),
        )

    def _weigh(self, head: str, signals: Signals) -> float:
        if not signals:
            return 0.0
        coefficients = self._coefficients[head]
        return probability(coefficients["bias"] + sum(coefficients[name] * value for name, value in signals.items()))


def _may_hold_paste(signals: TurnSignals) -> bool:
    """A short text, or a list of rules, reads the same whether typed or pasted. A prompt for an agent does not."""
    if signals.turn.text.startswith(("You are a ", "You are an ")):
        return True
    is_long = sum(map(len, signals.sentences)) >= _SHORTEST_PASTE
    return is_long and fmean(probability(own["rule"]) for own in signals.sentences.values()) < _RULE_LIST
