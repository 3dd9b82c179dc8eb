"""The second stage: signals into probabilities, by a few coefficients fitted to real transcripts."""

from dataclasses import dataclass
from typing import NamedTuple

from skillbank.compiler.drafters.local.scoring.models import Model, Semantic, lexical, probability, weights
from skillbank.compiler.drafters.local.scoring.signals import Signals, signals_of
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.models.encoder import Encoder


@dataclass(frozen=True)
class ScoredTurn:
    turn: Turn
    corrects: bool
    reports_failure: bool
    sentences: dict[str, float]
    """For each that the person wrote, the confidence that it is a lasting rule."""


class Stages(NamedTuple):
    lexical: Model
    semantic: Model | None
    coefficients: dict[str, Signals]


class Scorer:
    def __init__(self, encoder: Encoder | None = None, stages: Stages | None = None) -> None:
        """`stages` stand in for the weights that come with the package, to cross-validate."""
        self._lexical, self._semantic, self._coefficients = stages or Stages(
            lexical, Semantic(encoder) if encoder else None, weights("context")["semantic" if encoder else "base"]
        )
        self._known: dict[Dialogue, list[ScoredTurn]] = {}

    def score(self, dialogue: Dialogue) -> list[ScoredTurn]:
        if dialogue not in self._known:
            self._known[dialogue] = [
                ScoredTurn(
                    signals.turn,
                    corrects=self._weigh("correction", signals.correction) >= 0.5,
                    reports_failure=signals.failure >= 0.5,
                    sentences={text: self._weigh("rule", own) for text, own in signals.sentences.items()},
                )
                for signals in signals_of(dialogue, self._lexical, self._semantic)
            ]
        return self._known[dialogue]

    def _weigh(self, head: str, signals: Signals) -> float:
        if not signals:
            return 0.0
        coefficients = self._coefficients[head]
        return probability(coefficients["bias"] + sum(coefficients[name] * value for name, value in signals.items()))
