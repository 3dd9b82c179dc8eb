"""When two texts are one rule. This is the only test that may file, replace or remove a rule unasked."""

import re
import unicodedata
from functools import lru_cache

from skillbank.core.markdown import CODE_SPAN, without_emphasis

_CLOSING = re.compile(r"(?<=\S)[.!:;,。…]+$|(?<=\w) [!…]+$")
_DO_NOT = re.compile(r"\b(?:don'?t|do not|never)\b(?: ever\b)?", re.IGNORECASE)
# Fillers count as such only at the edge of a clause: "do not always retry" needs its "always".
_OPENING = re.compile(r"(?:^|(?<=[,;:] ))(?:(?:always|please|we|again|here|in this repo(?:sitory)?)[,:]? )+", re.I)
_ENDING = re.compile(r"(?:,? (?:always|please|again|here|in this repo(?:sitory)?))+(?=$|[,;:] )", re.IGNORECASE)
_AFTER_MODAL = re.compile(r"(?<=\bmust )always |(?<=\bshould )always ", re.IGNORECASE)
_PAUSE = re.compile(r"[,;](?= )|[、。]")
_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|\w+|\S")
_SET_ASIDE = "\ue000"


@lru_cache(maxsize=1 << 15)
def rule_key(text: str) -> str:
    """The words and symbols of a rule, less case, spacing, closing punctuation and a few fillers.

    "Please always use `pnpm` here." and "use pnpm" have one key. `numpy<2` and `numpy>=2` do not.
    """
    return " ".join(rule_tokens(text))


def rule_tokens(text: str) -> list[str]:
    text = " ".join(without_emphasis(unicodedata.normalize("NFKC", text)).replace(_SET_ASIDE, "").split())
    spans = iter([span[2] for span in CODE_SPAN.finditer(text)])
    prose = CODE_SPAN.sub(_SET_ASIDE, text).translate(str.maketrans("’‘“”", "''\"\""))
    prose = _CLOSING.sub("", prose)
    prose = _DO_NOT.sub("never", _AFTER_MODAL.sub("", _ENDING.sub("", _OPENING.sub("", prose))))
    tokens: list[str] = []
    for token in _TOKEN.findall(_PAUSE.sub(" ", prose)):
        tokens += map(_folded_code, _TOKEN.findall(next(spans))) if token == _SET_ASIDE else [_folded(token)]
    return tokens


def _folded(token: str) -> str:
    """Case counts in a flag, where `-d` is not `-D`, and in a name such as `MAX_SIZE`."""
    return token if token.startswith("-") or "_" in token else token.casefold()


def _folded_code(token: str) -> str:
    """In code it also tells `userId` from `userID`."""
    return _folded(token) if token.istitle() or token.isupper() else token
