"""When two texts are one rule. Unlike likeness, this test may file one under the other unasked."""

import re
import unicodedata
from functools import lru_cache

from skillbank.core.markdown import CODE_SPAN, without_emphasis

_CLOSING = re.compile(r"(?<=[^\s.!:;,。…])[.!:;,。…]++$|(?<=\w) [!…]++$")
_DO_NOT = re.compile(r"\b(?:don'?t|do not|never)\b(?: ever\b)?", re.IGNORECASE)
# Fillers count as such only at the edge of a clause: "do not always retry" needs its "always".
_OPENING = re.compile(r"(?:^|(?<=[,;:] ))(?:(?:always|please|we|again|here|in this repo(?:sitory)?)[,:]? )+", re.I)
_ENDING = re.compile(r"(?:,? (?:always|please|again|here|in this repo(?:sitory)?)){1,4}(?=$|[,;:] )", re.IGNORECASE)
_AFTER_MODAL = re.compile(r"(?<=\bmust )always |(?<=\bshould )always ", re.IGNORECASE)
_PAUSE = re.compile(r"(?<!^[Nn]o)[,;](?= )|[、。]")
_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|(?<![\w.*~-])[\w.*~-]*+/[\w./*~-]*|\w++=\w+|[%$]?\w+|\S")
# Case counts in `-D`, `%Y`, `MAX_SIZE`, `MM/DD`, `DEBUG=true` and `userID`.
_CASED = re.compile(r"[-%$]|.*[_/=]|[a-z]+[A-Z]")
_SET_ASIDE = "\ue000"


@lru_cache(maxsize=1 << 15)
def rule_key(text: str) -> str:
    """The words and symbols of a rule, less case, spacing, closing punctuation and a few fillers.

    "Please always use `pnpm` here." and "use pnpm" have one key. `numpy<2` and `numpy>=2` do not.
    """
    return " ".join(rule_tokens(text))


def rule_tokens(text: str) -> list[str]:
    text = " ".join(without_emphasis(unicodedata.normalize("NFKC", text)).replace(_SET_ASIDE, "").split())
    is_shouted = text.isupper()
    spans = iter([span[2] for span in CODE_SPAN.finditer(text)])
    prose = CODE_SPAN.sub(_SET_ASIDE, text).translate(str.maketrans("’‘“”", "''\"\""))
    prose = _CLOSING.sub("", prose)
    prose = _DO_NOT.sub("never", _AFTER_MODAL.sub("", _ENDING.sub("", _OPENING.sub("", prose))))
    text = re.sub(_SET_ASIDE, lambda _: f" {next(spans)} ", _PAUSE.sub(" ", prose))
    return [token if _CASED.match(token) and not is_shouted else token.casefold() for token in _TOKEN.findall(text)]
