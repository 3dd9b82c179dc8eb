"""The subjects that skills are named after, and the choice of one for a rule."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from skillbank.core.tables import read_table
from skillbank.core.words import stem, words

GENERAL = "project-conventions"
"""The subject of a rule that has no other."""
_WEIGHTS = {"strong": 3.0, "weak": 1.0, "foreign": 2.5}
_LATE_DISCOUNT = 0.4
_LONGEST_CUE = 4
_SHORTEST_PREFIX, _LONGEST_PREFIX = 3, 14


@dataclass(frozen=True)
class Subject:
    name: str
    what: str
    use: str
    """Completes "Use when"."""
    when: tuple[str, ...]
    outcome: str


SUBJECTS: Mapping[str, Subject] = {
    name: Subject(name, entry["what"], entry["use"], tuple(entry["when"]), entry["outcome"])
    for name, entry in read_table("compiler.subjects", "subjects").items()
}


@lru_cache(maxsize=1 << 15)
def subject_of(text: str) -> Subject:
    """The subject whose cues weigh most. A rule names its topic before its reason, so early words count for more."""
    scores: defaultdict[str, float] = defaultdict(float)
    found = words(text)
    for cue, position in _cues_in(found).items():
        for name, weight in _cues()[cue].items():
            scores[name] += weight * (1 - _LATE_DISCOUNT * position / len(found))
    return SUBJECTS[max(scores, key=scores.__getitem__, default=GENERAL)]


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
