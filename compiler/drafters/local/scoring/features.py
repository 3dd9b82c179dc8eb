"""A text as the word, pair and character n-grams that the lexical model has weights for."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice, pairwise

# Code, paths and numbers become their class: that a rule names a file carries over, the file's name does not.
_TOKEN = re.compile(
    r"""(?P<CODE>`[^`\n]{1,200}`)
    | (?P<URL>https?://\S+)
    | (?P<MENTION>(?<!\w)(?:@|\#file:)[\w./-]+)
    | (?P<FLAG>(?<![\w-])--?[a-z][\w-]*)
    | (?P<sign>[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff])
    | (?P<run>[./~]{0,3}[^\W\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]
        (?:[^\W\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]|[\u0900-\u097f/\\]|[.'](?=\w))*)
    | (?P<mark>[?!,:;("=])
    """,
    re.VERBOSE,
)
_SHAPES = re.compile(
    r"(?P<NUMBER>\d[\d.]*[a-z]{0,3})|(?P<PATH>.*[/\\].*)|(?P<FILE>.*\.[a-z]{1,5})|(?P<NAME>.*(?:[_.]|[a-z][A-Z]).*)"
)
_LONGEST_WORD = 40
_MOST_WORDS = 60


def features(text: str) -> tuple[set[str], set[str]]:
    """The n-grams of the text's words, and those of their characters."""
    tokens = _words(text)
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *tokens, "$"]))
    openers = (f"^~{token}" for token in tokens[:3])
    return {*tokens, *pairs, *openers}, set().union(*map(_fragments, tokens))


def _words(text: str) -> list[str]:
    """Lower-case words without apostrophes, and upper-case names of classes."""
    found = []
    for match in islice(_TOKEN.finditer(unicodedata.normalize("NFKC", text).replace("’", "'")), _MOST_WORDS):
        if match.lastgroup == "run":
            found.append(_word(match[0][-_LONGEST_WORD:]))
        else:
            found.append(match[0] if match.lastgroup in ("sign", "mark") else str(match.lastgroup))
    return found


@lru_cache(maxsize=50_000)
def _word(run: str) -> str:
    run = run.lstrip(".") if run.startswith("..") and "/" not in run else run
    shape = _SHAPES.fullmatch(run)
    return str(shape.lastgroup) if shape else run.casefold().replace("'", "")


@lru_cache(maxsize=50_000)
def _fragments(word: str) -> tuple[str, ...]:
    """Character n-grams, which carry over to typos, inflections and related languages."""
    if not word.islower() and not "\uac00" <= word[0] <= "\ud7af":
        return ()
    padded = f"<{word}>"
    return tuple(f"#{padded[i : i + n]}" for n in (3, 4) for i in range(len(padded) - n + 1))
