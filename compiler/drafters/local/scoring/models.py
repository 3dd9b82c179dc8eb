"""The first stage: what a text says by itself, as log-odds learned from invented messages and real turns."""

import json
import math
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from skillbank.compiler.drafters.local.scoring.features import features
from skillbank.models.encoder import Encoder

UNIT = 0.01
"""Of the lexical weights. An n-gram has a whole number a head, in one string: lists are slow to load."""


class Logits(NamedTuple):
    rule: float
    correction: float
    failure: float
    """That the text only reports something broken."""
    foreign: float
    """That it is not in English."""


Model = Callable[[str], Logits]


@cache
def weights(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads(files(__package__).joinpath("weights", f"{name}.json").read_bytes())
    return loaded


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


@lru_cache(maxsize=1 << 14)
def lexical(text: str) -> Logits:
    return logits_of(weights("lexical"), text)


def logits_of(model: dict[str, Any], text: str) -> Logits:
    return Logits(*_linear(model, text))


def concession(reply: str) -> float:
    """The probability that the agent's reply opens by admitting a fault."""
    return probability(_linear(weights("concession"), reply)[0]) if reply else 0.0


def _linear(model: dict[str, Any], text: str) -> list[float]:
    logits: list[float] = list(model["biases"])
    for group in features(text):
        # Unknown n-grams count towards the length, so that unfamiliar text stays near the bias.
        scale = UNIT / math.sqrt(len(group) + 1)
        rows = " ".join(filter(None, map(model["features"].get, group))).split()
        for head in range(len(logits)):
            logits[head] += scale * sum(map(int, rows[head :: len(logits)]))
    return logits


class Semantic:
    """The encoder, tuned for this job. It reads English only, so for other text the lexical model answers."""

    def __init__(self, encoder: Encoder) -> None:
        self._model = weights("semantic")
        self._encoder = encoder.tuned(self._model["encoder"])
        self._vectors: dict[str, Any] = {}

    def __call__(self, text: str) -> Logits:
        return self.logits(lexical, weights("rule-head"), text)

    def logits(self, fallback: Model, rule_head: dict[str, Any], text: str) -> Logits:
        if (plain := fallback(text)).foreign > 0:
            return plain
        vector, heads, biases = self.vector(text), self._model["heads"], self._model["biases"]
        return plain._replace(
            rule=float(vector @ rule_head["head"]) + rule_head["bias"],
            **{name: float(vector @ heads[name]) + biases[name] for name in ("correction", "failure")},
        )

    def vector(self, text: str) -> Any:
        if text not in self._vectors:
            (self._vectors[text],) = self._encoder.encode([text])
        return self._vectors[text]
