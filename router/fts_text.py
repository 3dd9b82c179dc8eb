"""What FTS5 is given to index and to look for. It strips English endings itself, so nothing is stemmed here."""

import re
from functools import cache
from pathlib import Path

from skillbank.core.words import is_content, words

_HUMPED = re.compile(r"\b[A-Za-z0-9]{0,40}?[a-z][A-Z][A-Za-z0-9]{0,60}")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_SIGNED = re.compile(r"\b[CcFf](?:#|\+\+)|(?<!\w)\.(?i:net)\b")
_SPELLED = {"c#": "csharp dotnet", "f#": "fsharp dotnet", "c++": "cpp", ".net": "dotnet"}
# Without its apostrophe, "I'd" would match "ID".
_CONTRACTION = re.compile(r"['’](?:d|ll|m|re|s|ve)\b")
_DIGITS_FIRST = re.compile(r"\b([0-9]++[A-Za-z][A-Za-z0-9]*)")
_STOP_WORDS_THAT_ARE_NAMES = {"go"}
_MOST_WORDS = 120


def indexed_text(text: str) -> str:
    return " ".join(_words(text))


def query_words(text: str) -> list[str]:
    """The words of a query that could tell one subject from another, in order."""
    found = (word for word in _words(text) if is_content(word) or word in _STOP_WORDS_THAT_ARE_NAMES)
    return [word for word in found if len(word) > 1 or not word.isascii()][:_MOST_WORDS]


def is_weak(word: str) -> bool:
    """Whether tasks on any subject use the word, as with "add" or "fix". A small bank is too small to show that."""
    return word in _weak_words()


def _words(text: str) -> list[str]:
    """Adds the parts of camelCase, spells "C#" as "csharp" since FTS5 drops signs, and keeps "3D" and "2FA" whole."""
    text = _SIGNED.sub(lambda name: f" {_SPELLED.get(name[0].lower(), name[0])} ", text)
    text = _HUMPED.sub(lambda word: f"{word[0]} {_HUMP.sub(' ', word[0])}", text)
    parts = _DIGITS_FIRST.split(_CONTRACTION.sub("", text))
    return [word for number, part in enumerate(parts) for word in ([part.lower()] if number % 2 else words(part))]


@cache
def _weak_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("weak_words.txt").read_text(encoding="utf-8").split())
