"""One sentence, from as typed to as written."""

import re

from skillbank.compiler.drafters.local.clauses import without_one_offs
from skillbank.compiler.drafters.local.rewrites import (
    ORDERS,
    PUNCTUATION,
    QUESTIONS,
    SPLICES,
    TIDY,
    lower_voice,
    rewrite,
)
from skillbank.compiler.text.code import PROGRAMS, Spans
from skillbank.compiler.text.english import is_english, is_imperative
from skillbank.compiler.text.insults import drop_insults
from skillbank.core.text import one_line, shorten

LONGEST_TEXT = 240
SURE, UNSURE = 0.75, 0.35
"""The confidence of a procedure or template that may be proposed, and of one that is only a candidate."""
_FIRST_WORD = re.compile(r"(?:^|(?<=\w{4}[.?] ))[^\W\d_]+(?!\w|\.\w)")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")


def tidy(typed: str, spans: Spans) -> str:
    """The person's words without the noise, their code set aside in `spans`."""
    text = rewrite(drop_insults(spans.hide(one_line(typed))), PUNCTUATION)
    if not is_english(text):
        return text
    # Cutting a task may bare an opener, and dropping an opener may bare a task.
    text = rewrite(without_one_offs(lower_voice(text)), TIDY)
    return rewrite(without_one_offs(text), TIDY)


def as_order(text: str) -> str:
    """Tidy text as an instruction, where that is safe."""
    return rewrite(answer(text) or text, ORDERS)


def answer(question: str) -> str | None:
    """The order that a pointed question implies."""
    order = rewrite(question, QUESTIONS)
    if order == question or not is_imperative(order):
        return None
    return re.sub(r"(?: (?:again|this time))?[?.]?$", "", order, count=1)


def as_sentence(text: str, spans: Spans) -> str:
    """Tidy text with its capital, its full stop and its code, within the length of an item."""
    if is_english(text):
        text = rewrite(text, SPLICES)
    text = _FIRST_WORD.sub(
        lambda word: word[0].capitalize() if word[0].islower() and word[0] not in PROGRAMS else word[0], text
    )
    if not spans.show(text).rstrip('"”').endswith((".", ":", "?", "。", "？", "।", "؟")):
        text += "。" if _IDEOGRAPH.search(text) else "."
    while len(spans.show(text)) > LONGEST_TEXT and "; " in text:
        text = text.rpartition("; ")[0] + "."
    return shorten(spans.show(text), LONGEST_TEXT)
