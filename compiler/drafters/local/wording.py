"""One sentence, from as typed to as written."""

import re

from skillbank.compiler.drafters.local.rewrites import PUNCTUATION, QUESTIONS, REWORDINGS, TRIMS, rewrite
from skillbank.compiler.text.code import Spans
from skillbank.compiler.text.english import FUNCTION_WORDS, VERBS, is_english, is_imperative, word_set
from skillbank.compiler.text.entities import is_tool
from skillbank.compiler.text.insults import trim_insults
from skillbank.core.markdown import one_line_around_code, without_emphasis

_FIRST_WORD = re.compile(r"^[^\W\d_]+(?:-[^\W\d_]+)*(?![\w#+-]|\.\w)")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
_CAPITALS = re.compile(r"\b(?!NOT (?:NULL|IN|EXISTS)\b)[A-Z][A-Z']+\b")
_ACRONYMS = word_set("AI API CI CLI CPU CSS DB GPU HTML HTTP ID JS JSON NULL PR SDK SQL TS UI URL UTC XML YAML")
_STRESSED = word_set("ALWAYS ANYTHING DO DON'T DONT EVER EVERY EVERYTHING NEVER NO NOT NOTHING ONLY PLEASE STOP")


def trim(typed: str, spans: Spans) -> str:
    """The person's words without the noise at either end, their code set aside in `spans`."""
    text = rewrite(trim_insults(spans.hide(without_emphasis(one_line_around_code(typed)))), PUNCTUATION)
    if not is_english(text):
        return text
    text = rewrite(_without_shouting(text), TRIMS)
    # An opener may stand before an insult: "no, you idiot, ask first".
    return text if (polite := trim_insults(text)) == text else rewrite(polite, TRIMS)


def as_order(text: str) -> str:
    """A request, a reproach or a pointed question as the order that it probably means. Other text is unchanged."""
    return implied_order(text) or rewrite(text, REWORDINGS)


def implied_order(question: str) -> str | None:
    order = rewrite(question, QUESTIONS)
    if order == question or not is_imperative(order):
        return None
    return re.sub(r"(?: (?:again|this time))?[?.]?$", "", order, count=1)


def as_sentence(text: str, spans: Spans) -> str:
    """Trimmed text with its capital, its full stop and its code."""
    first = _FIRST_WORD.match(text)
    if first and first[0].islower() and not is_tool(first[0]):
        text = text[0].upper() + text[1:]
    if not spans.show(text).rstrip('"”').endswith((".", ":", "?", "。", "？", "।", "؟")):
        text += "。" if _IDEOGRAPH.search(text) else "."
    return spans.show(text)


def _without_shouting(text: str) -> str:
    """Acronyms and keywords keep their capitals."""
    loud = _CAPITALS.findall(text)
    spoken = [word for word in loud if word.lower() in FUNCTION_WORDS or word.lower() in VERBS]
    is_shouted = len(spoken) > 1 and len(loud) >= 0.7 * len(text.split())
    quiet = set(loud) - _ACRONYMS if is_shouted else _STRESSED
    return _CAPITALS.sub(lambda word: word[0].lower() if word[0] in quiet else word[0], text)
