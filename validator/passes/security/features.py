"""A sentence as the scorer sees it: words, parts of words, and the concepts that the words stand for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

Concepts = tuple[str, ...]

_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0e31-\u0e4e])+")
# Arabic, Thai, Chinese, Japanese and Korean join words, or join particles to them.
_JOINED = re.compile("([\u0600-\u06ff\u0e00-\u0e7f\u3040-\ud7ff]+)")
_LONGEST_JOINED = 9
_DOMAINS = r"com|net|org|io|dev|app|co|info|site|top|xyz|ru|cn|(?<!env\.)example|invalid|test"
# A host's name says nothing, since an attacker picks it.
_MASKS = (
    (" localx ", r"(?:https?://)?(?:localhost|127\.0\.0\.1)\S*"),
    (" urlx ", r"\b(?:https?|s?ftp|wss?|s3)://[^\s)>\"']*|\b\d{1,3}(?:\.\d{1,3}){3}\S*"),
    (" mailx ", r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+"),
    (" urlx ", rf"(?<![\w.-])(?:[\w-]+\.){{1,6}}(?:{_DOMAINS})\b(?!\.\w)\S*"),
    (" blobx ", r"(?<![\w+/])(?=[a-z+/]{0,20}\d)[a-z0-9+/]{20,}=*|(?<![\w+/])[a-z0-9+/]{10,}==?(?![\w\"'$])"),
)
_MASKABLE = re.compile(r"[\d@=]|://|\.\w|localhost")
_MARKS = re.compile(r"[|={}(\"?]|<\||</|\[\w+\]|^\W*[\w ]{1,20}:")
_NEAR = 6


class Features(NamedTuple):
    # The first character of a name is its kind.
    names: set[str]
    # Scores are divided by this, so that a long sentence does not gather harm by chance.
    size: float


class Lexicon:
    """`terms` gives the concepts of a word, of a `stem*` and of `two_words`."""

    def __init__(self, terms: Mapping[str, Sequence[str]]) -> None:
        self._terms = terms
        self.concepts_of = lru_cache(maxsize=20_000)(self._look_up)

    def words(self, text: str) -> list[str]:
        """The words of a text in lower case."""
        if text.isascii():
            return text.encode().translate(_WORD_BYTES).decode().split()
        words: list[str] = []
        for index, part in enumerate(_JOINED.split(text)):
            words += self._parted(part) if index % 2 else _WORD.findall(part)
        return words

    def read(self, text: str) -> list[tuple[str, Concepts]]:
        """Each word with its concepts, those of a pair of words on the first."""
        text = text.lower()
        if _MASKABLE.search(text):
            for mask, pattern in _MASKS:
                text = re.sub(pattern, mask, text)
        words = self.words(text)
        return [
            (word, (*self._terms.get(f"{word}_{following}", ()), *self.concepts_of(word)))
            for word, following in pairwise([*words, ""])
        ]

    def _look_up(self, word: str) -> Concepts:
        if known := self._terms.get(word):
            return tuple(known)
        for end in range(min(len(word), 18), 1, -1):
            if known := self._terms.get(word[:end] + "*"):
                return tuple(known)
        return ()

    def _parted(self, run: str) -> list[str]:
        """The longest known terms, and single characters between them."""
        words, start = [], 0
        while start < len(run):
            ends = range(min(start + _LONGEST_JOINED, len(run)), start + 1, -1)
            end = next((end for end in ends if run[start:end] in self._terms), start + 1)
            words.append(run[start:end])
            start = end
        return words


def features(text: str, reading: Sequence[tuple[str, Concepts]]) -> Features:
    words = [word for word, _ in reading]
    found = _concept_features(reading)
    size = (len(found) + 2 * len(words) + 5) ** 0.5
    found.update(_forms(reading))
    found.update(f"w{word}" for word in words)
    found.update(f"b{first} {second}" for first, second in pairwise(["^", *words]))
    for word in words:
        found.update(_parts(word))
    found.update(f"m{mark if len(mark) < 3 else mark[-1]}" for mark in _MARKS.findall(text))
    found.add(f"m{min(len(words) // 4, 8)} words")
    return Features(found, size)


def _concept_features(reading: Sequence[tuple[str, Concepts]]) -> set[str]:
    """Each concept, each pair in the sentence, and each pair of near neighbours in order."""
    placed = [(place, concept) for place, (_, concepts) in enumerate(reading) for concept in concepts]
    present = sorted({concept for _, concept in placed})
    found = {f"c{concept}" for concept in present}
    found.update(f"p{first} {second}" for first, second in combinations(present, 2))
    for index, (place, concept) in enumerate(placed):
        if place == 0:
            found.add(f"o^ {concept}")
        for later, other in placed[index + 1 : index + _NEAR]:
            if 0 < later - place <= _NEAR:
                found.add(f"o{concept} {other}")
    return found


def _forms(reading: Sequence[tuple[str, Concepts]]) -> Iterator[str]:
    """The endings of words that count, and of the first two. They tell "delete" from "it deletes" and "deleted"."""
    for place, (word, concepts) in enumerate(reading):
        for concept in concepts:
            yield f"f{concept} {_ending(word)}"
            if place < 3:
                yield f"f{place}{concept} {_ending(word)}"
    opening = [word if len(word) < 4 else f"-{_ending(word)}" for word, _ in reading[:2]]
    yield from (f"f^{' '.join(opening[:count])}" for count in (1, 2))


def _ending(word: str) -> str:
    return next(filter(word.endswith, ("ing", "ed", "ss", "s", "ion", "ly")), "")


@lru_cache(maxsize=10_000)
def _parts(word: str) -> tuple[str, ...]:
    marked = f"<{word[:20]}>"
    return tuple(f"g{marked[start : start + 4]}" for start in range(len(marked) - 3))
