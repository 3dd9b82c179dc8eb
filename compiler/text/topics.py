"""What a text is about, in the words that would tell it from any other."""

import re
from functools import lru_cache
from itertools import pairwise

from skillbank.compiler.text.english import VERBS, base_form, word_set
from skillbank.core.markdown import CODE_SPAN
from skillbank.core.words import terms

_VAGUE = terms("""
    actual add agent allow apply ask avoid based best better called case change check clear code consistent
    convention correct cover create current different directly during ensure entire exist explicit fact file first
    fix follow full give good handle hold include keep kind last leave look main make many matter mean much multiple
    name necessary new next once part place plain possible prefer project proper put real relevant repo repository
    require right rule run same say separate set several simple single small specific standard start stay sure take
    tell time treat try two under unless until update way well whole work write wrong""")
_STEM_LETTERS = 6  # so that "document" meets "documentation"
_PIECE = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|\S")
_BEFORE_VERB = word_set(", ; : . and or to not never always then")


@lru_cache(maxsize=1 << 15)
def topical(text: str) -> frozenset[str]:
    """Its terms, less those that any rule might have."""
    return frozenset(term[:_STEM_LETTERS] for term in terms(text) - _VAGUE if len(term) > 1 and not term[0].isdigit())


def topic_words(text: str) -> list[str]:
    """Its words that may name a thing, as typed. An order's verb, an adverb and an adjective do not."""
    pieces = _PIECE.findall(CODE_SPAN.sub(",", text))
    found = []
    for before, piece in pairwise([",", *pieces]):
        word = piece.lower()
        is_verb = bool(base_form(word)) or (word in VERBS and before.lower() in _BEFORE_VERB)
        if topical(piece) and not is_verb and not word.endswith(("ly", "ed", "ible", "ous")):
            found.append(word if before in ",." and piece.istitle() else piece)
    return found
