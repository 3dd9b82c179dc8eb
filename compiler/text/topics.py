"""What a text is about, in the words that would tell it from any other."""

import re
from functools import lru_cache
from itertools import groupby

from skillbank.compiler.text.english import VERBS, base_form, is_english
from skillbank.core.markdown import CODE_SPAN
from skillbank.core.words import is_content, terms, words

_VAGUE = terms("""
    actual add agent allow apply ask avoid based best better called case change check clear code consistent convention
    correct cover create current different directly ensure entire exist explicit fact file first fix follow full give
    good handle hold include keep kind last leave look main make many matter mean much multiple name necessary new next
    once part place plain possible prefer project proper put real relevant repo repository require right rule run same
    say separate set several simple single small specific standard start stay sure take tell time treat try two under
    unless until update way well whole work write wrong""")
_STEM_LETTERS = 6  # so that "document" meets "documentation"
_PIECE = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*|\S")
_PHRASE_WORDS, _PHRASE_LETTERS = 3, 30


@lru_cache(maxsize=1 << 15)
def topical(text: str) -> frozenset[str]:
    """Its terms, less those that any rule might have."""
    return frozenset(term[:_STEM_LETTERS] for term in terms(text) - _VAGUE if len(term) > 1 and not term[0].isdigit())


def phrases(text: str) -> list[str]:
    """The runs of words that name things, such as "error messages". A verb ends a run."""
    pieces = _PIECE.findall(CODE_SPAN.sub(",", text))
    if pieces and is_english(text):
        pieces[0] = pieces[0] if pieces[0][1:] != pieces[0][1:].lower() else pieces[0].lower()
    # The first word of an order is its verb, and so is one after "and" or "to".
    is_verb = [
        piece in VERBS and (not at or pieces[at - 1] in ("and", "or", "to", "not", "never", "always", ",", ";", ":"))
        for at, piece in enumerate(pieces)
    ]
    runs = groupby(zip(pieces, is_verb, strict=True), key=lambda each: not each[1] and _names(each[0]))
    found = (" ".join([piece for piece, _ in run][-_PHRASE_WORDS:]) for is_name, run in runs if is_name)
    return [phrase for phrase in found if topical(phrase) and len(phrase) <= _PHRASE_LETTERS]


def _names(piece: str) -> bool:
    is_adverb_or_past = piece.endswith(("ly", "ed")) or (piece.endswith("ing") and bool(base_form(piece.lower())))
    return any(map(is_content, words(piece))) and not is_adverb_or_past
