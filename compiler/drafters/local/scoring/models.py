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
    pasted: float
    """That the person did not write it: an error, a document, or a prompt that a model or a program wrote."""


Model = Callable[[str], Logits]


class FirstStage(NamedTuple):
    lexical: Model
    concession: Callable[[str], float]
    semantic: Model | None = None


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


def concession(reply: str, model: dict[str, Any] | None = None) -> float:
    """The probability that the agent's reply opens as it does after a correction."""
    return probability(_linear(model or weights("concession"), reply)[0]) if reply else 0.0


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

    def __init__(self, encoder: Encoder, model: dict[str, Any], fallback: Model = lexical) -> None:
        self._model, self._fallback = model, fallback
        self._encoder = encoder.tuned(model["encoder"])
        self._known: dict[str, Logits] = {}

    def __call__(self, text: str) -> Logits:
        if (plain := self._fallback(text)).foreign > 0:
            return plain
        if text not in self._known:
            (vector,), heads = self._encoder.encode([text]), self._model["heads"]
            own = {name: float(vector @ head) + self._model["biases"][name] for name, head in heads.items()}
            self._known[text] = plain._replace(**own)
        return self._known[text]
