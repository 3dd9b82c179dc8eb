"""The subjects that skills are named after, and the choice of one for a rule."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from skillbank.compiler.text.english import is_plainly_english
from skillbank.core.tables import read_table
from skillbank.core.words import is_content, stem, words

GENERAL = "project-conventions"
"""The subject of a rule that has no other."""
_WEIGHTS = {"strong": 3.0, "weak": 1.0, "foreign": 2.5}
LEANING_UNIT = 0.2
_LEAST_SCORE = 0.6
_LATE_DISCOUNT = 0.4
_LONGEST_CUE = 4
_SHORTEST_PREFIX, _LONGEST_PREFIX = 3, 14


@dataclass(frozen=True)
class Subject:
    name: str
    what: str
    use: str
    """Completes "Use when"."""
    outcome: str


SUBJECTS: Mapping[str, Subject] = {
    name: Subject(name, entry["what"], entry["use"], entry["outcome"])
    for name, entry in read_table("compiler.subjects", "subjects").items()
}


@lru_cache(maxsize=1 << 15)
def subject_of(text: str) -> Subject:
    """The subject towards which its cues, and in English all its other words, lean most."""
    scores, prior = _cue_scores(text), _leanings()["prior"]
    names = list(prior)
    for word, weight in () if is_plainly_english(text) is False else weighted_words(text):
        for entry in _leanings()["words"].get(stem(word), "").split():
            at, leaning = map(int, entry.split(":"))
            scores[names[at]] += weight * leaning * LEANING_UNIT
    likely = (name for name in scores if scores[name] >= _LEAST_SCORE)
    return SUBJECTS[max(likely, key=lambda name: scores[name] + prior[name], default=GENERAL)]


@lru_cache(maxsize=1 << 15)
def named_subject(text: str) -> str:
    """The subject of its cues alone. Unlike `subject_of`, this makes no guess about a text that has none."""
    scores = _cue_scores(text)
    return max(scores, key=scores.__getitem__, default=GENERAL)


def weighted_words(text: str) -> list[tuple[str, float]]:
    """A rule names its topic before its reason, so early words count for more."""
    found = [word for word in words(text) if is_content(word) and not word[0].isdigit()]
    return [(word, (1 - _LATE_DISCOUNT * at / len(found)) / len(found) ** 0.5) for at, word in enumerate(found)]


def _cue_scores(text: str) -> defaultdict[str, float]:
    scores: defaultdict[str, float] = defaultdict(float)
    found = words(text)
    for cue, position in _cues_in(found).items():
        for name, weight in _cues()[cue].items():
            scores[name] += weight * (1 - _LATE_DISCOUNT * position / len(found))
    return scores


@cache
def _leanings() -> dict[str, Any]:
    """Written by evals/placement/train.py. A word's entry holds "index of a subject:weight" pairs."""
    loaded: dict[str, Any] = json.loads(files(__package__).joinpath("leanings.json").read_bytes())
    return loaded


def _cues_in(found: list[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    at = 0
    while at < len(found):
        cue = next((cue for cue in _readings(found[at : at + _LONGEST_CUE]) if cue in _cues()), "")
        if cue:
            positions.setdefault(cue, at)
        at += cue.count(" ") + 1
    return positions


def _readings(ahead: list[str]) -> Iterator[str]:
    """What a cue that starts here could be, longest first."""
    for length in range(len(ahead), 0, -1):
        yield " ".join(map(stem, ahead[:length]))
    for length in range(min(len(ahead[0]), _LONGEST_PREFIX), _SHORTEST_PREFIX - 1, -1):
        yield f"{ahead[0][:length]}*"


@cache
def _cues() -> dict[str, dict[str, float]]:
    cues: dict[str, dict[str, float]] = {}
    for name, entry in read_table("compiler.subjects", "cues").items():
        for strength, listed in entry.items():
            for cue in listed.split():
                key = f"{words(cue)[0]}*" if cue.endswith("*") else " ".join(map(stem, words(cue)))
                cues.setdefault(key, {})[name] = _WEIGHTS[strength]
    return cues
