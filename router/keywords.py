"""BM25 over name, description and body, as evidence that does not grow with the length of the query."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from skillbank.router.fts_text import is_weak
from skillbank.router.index import FIELDS, Index

_WEIGHTS = dict(zip(FIELDS, (1.5, 1.0, 0.5), strict=True))
_SATURATION = 4
"""A word that is in all three fields counts for less than three words."""
_EXTRA_SKILLS = 10
"""Rarity counts this many extra skills that hold only the weak words, so "fix" is common even in a bank of two."""
_UNKNOWN, _PAIR, _WHOLE_NAME = 2.0, 0.3, 0.4


@dataclass(frozen=True)
class _Word:
    mass: float
    """How much of the query it makes up. A word that no skill has counts double, which lowers every score."""
    evidence: dict[int, float]
    names: list[int]


class Keywords:
    def __init__(self, index: Index) -> None:
        self._index, self._size = index, len(index.ids)
        self._scale = math.log(self._size + _EXTRA_SKILLS + 1)
        self._name_lengths = {id_: key.count("-") + 1 for key, id_ in index.ids.items()}
        self._word = lru_cache(maxsize=4096)(self._look_up)

    def evidence(self, terms: list[str]) -> dict[int, float]:
        words = [self._word(term) for term in dict.fromkeys(terms)]
        sums: defaultdict[int, float] = defaultdict(float)
        for word in words:
            for id_, evidence in word.evidence.items():
                sums[id_] += evidence
        pairs = {" ".join(pair): None for pair in pairwise(terms) if all(self._word(term).evidence for term in pair)}
        for field in FIELDS[1:] if pairs else ():
            for id_, score in self._index.bm25(field, pairs):
                sums[id_] += _PAIR * _WEIGHTS[field] * score / self._scale
        # Of `azure-storage` and `azure-storage-java`, a query that names no language means the first.
        for id_, count in Counter(id_ for word in words for id_ in word.names).items():
            sums[id_] *= 1 + _WHOLE_NAME * min(count / self._name_lengths.get(id_, count), 1)
        length = math.sqrt(sum(word.mass for word in words))
        return {id_: total / length for id_, total in sums.items()}

    def matched(self, terms: list[str], id_: int) -> list[str]:
        """The terms that the card has, the highest weight first."""
        weights = {term: self._word(term).evidence.get(id_, 0) for term in terms}
        return sorted(filter(weights.get, weights), key=lambda term: -weights[term])

    def _look_up(self, term: str) -> _Word:
        found = {field: self._index.bm25(field, [term]) for field in FIELDS}
        weights: defaultdict[int, float] = defaultdict(float)
        for field, rows in found.items():
            # FTS5's own measure of rarity is divided out: it is zero for a word in one skill of two.
            theirs = max(math.log((max(self._size - len(rows), 0) + 0.5) / (len(rows) + 0.5)), 1e-6)
            for id_, score in rows:
                weights[id_] += _WEIGHTS[field] * score / theirs
        having = len(weights) + (_EXTRA_SKILLS if is_weak(term) else 0)
        rarity = math.log(1 + (self._size + _EXTRA_SKILLS) / (having + 1)) / self._scale
        evidence = {id_: rarity * (1 + _SATURATION) * w / (w + _SATURATION) for id_, w in weights.items()}
        return _Word(rarity * (1 if weights else _UNKNOWN), evidence, [id_ for id_, _ in found["name"]])
