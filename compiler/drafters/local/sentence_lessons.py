"""A sentence that teaches something, as a lesson."""

import re
from dataclasses import replace

from skillbank.compiler.drafters.local.clauses import split_reason
from skillbank.compiler.drafters.local.pronouns import dangles, name_rival, resolve
from skillbank.compiler.drafters.local.standalone import is_one_thought, is_tied_to_task
from skillbank.compiler.drafters.local.wording import UNSURE, answer, as_order, as_sentence, tidy
from skillbank.compiler.text import prose
from skillbank.compiler.text.code import MARK, Spans
from skillbank.compiler.text.english import FUNCTION_WORDS, VERBS, is_english, is_imperative, words_of
from skillbank.compiler.text.insults import without_insults
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import Kind, Lesson

LONGEST_SENTENCE = 1000
"""Anything longer is pasted or unpunctuated, and no rule can be cut from it safely."""
_NEIGHBOURHOOD = 300

_PROHIBITION = re.compile(r"(?:do not|don't|never|avoid|no|stop \w+ing)\b", re.I)
_NORM = re.compile(
    r"\b(?:always|never|must|should\w*|only|every\w*|each|all|any\w*|nothing|no|not|needs?|ha(?:s|ve) to|prefer|"
    r"rather|want|like|go(?:es)?|gets?|belongs?|stays?|(?:is|are) \w+(?:ed|en))\b|n't\b",
    re.I,
)
_STATE = re.compile(r"\b(?:is|are|am|ha(?:s|ve)|runs?|means|supports?|lives?|works?|takes)\b|'(?:s|re|m)\b", re.I)
# A question, a complaint, or a clause without its subject.
_NO_STATEMENT = re.compile(
    r"(?:why|how (?:come|many|do|can)|(?:is|are|does|did|should|would|could)(?:n't)?|can(?:'t)?|must|(?:do|don't|will) "
    r"(?:you|we)|you(?:'ve (?!got)\w+| just| \w+[^e]ed)|still|(?:i|you(?: are|'re)?) still) ",
    re.I,
)
_STANDING = re.compile(r"\b(?:always|never|must|should|only|nothing|every|we)\b", re.I)
_REPAIR = re.compile(r"(?:undo|revert|restore|remove|delete|fix|put|explain|tell me why|go back|try|look)\b", re.I)
_INSTANCE = re.compile(r"\d|\b(?:it|that|this|those|these|them|half|all|so|such|there|here)\b", re.I)
_EDITED_OUTPUT = re.compile(
    r"do not (?:hand-)?(?:edit|change|modify|touch) (.*\b(?:generated|compiled)\b.*?)(?: by hand)?"
)
_EDIT_SOURCE = re.compile(r"(?:edit|change|modify|update) (.+)", re.I)


def to_lesson(sentence: str, turn: Turn, dialogue: Dialogue, confidence: float) -> Lesson | None:
    """The lesson that `sentence`, a verbatim piece of the turn, teaches. None if nothing usable is left of it."""
    start = turn.text.find(sentence)
    if start < 0 or len(sentence) > LONGEST_SENTENCE:
        return None
    spans = Spans()
    before, said, quote = _in_context(turn.text, start, start + len(sentence))
    complaint, text = tidy(before, spans), as_order(tidy(said, spans))
    quote = without_insults(quote.strip())
    says_something = set(words_of(text)) - FUNCTION_WORDS or re.search(MARK, text) or dangles(text)
    if not (says_something and any(map(str.isalpha, quote))):
        return None
    lesson = Lesson("", (dialogue.source(turn, quote),), confidence)
    if not is_english(text):
        return replace(lesson, text=as_sentence(text, spans))
    text, reason = split_reason(resolve(text, complaint, turn, dialogue, spans))
    text = name_rival(text, spans.show(f"{complaint} {reason or ''}"), turn)
    text, gotcha = _with_question(text, answer(complaint), spans)
    return replace(
        lesson,
        text=as_sentence(text, spans),
        kind=_kind(text),
        reason=reason and as_sentence(reason, spans),
        gotcha=gotcha and as_sentence(gotcha, spans),
    )


def order_to_lesson(order: str) -> Lesson:
    """A lesson in these words, still without sources."""
    spans = Spans()
    text = as_order(tidy(order, spans))
    return Lesson(as_sentence(text, spans), (), 0.0, kind=_kind(text))


def stands_alone(lesson: Lesson) -> bool:
    """Whether a reader who never saw the conversation can follow the lesson."""
    if lesson.kind in ("procedure", "template"):
        return lesson.confidence > UNSURE
    text = Spans().hide(lesson.text)
    if text.endswith(("?", "？", "…", ":")):
        return False
    if not is_one_thought(text):
        return False
    if not is_english(text):
        return True
    unfinished = len(text.split()) < 2 or _NO_STATEMENT.match(text)
    return not (unfinished or dangles(text) or is_tied_to_task(text))


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The sentence before, the sentence that holds the rule, and the quote.

    A pointed question and the rule that follows it are one lesson, whichever of the two lies at `start`.
    """
    sentence = text[start:end]
    own = prose.split(sentence)
    if len(own) == 2 and _are_a_pair(*own):
        return own[0], own[1], sentence
    ahead = text[end : end + _NEIGHBOURHOOD].partition("\n\n")[0]
    following = next(iter(prose.split(ahead)), "")
    if following and _are_a_pair(sentence, following):
        return sentence, following, text[start : text.index(following, end) + len(following)]
    behind = text[max(0, start - _NEIGHBOURHOOD) : start].rpartition("\n\n")[2]
    previous = next(reversed(prose.split(behind)), "")
    first = text.rindex(previous, 0, start) if previous and _are_a_pair(previous, sentence) else start
    return previous, sentence, text[first:end]


def _are_a_pair(question: str, sentence: str) -> bool:
    spans = Spans()
    implied = answer(tidy(question, spans))
    if not implied or " when " in implied:
        return False
    text = as_order(tidy(sentence, spans))
    instructs = is_imperative(text) or _STANDING.search(text)
    return bool(instructs) and not (text.endswith("?") or _REPAIR.match(text) or dangles(text))


def _with_question(text: str, implied: str | None, spans: Spans) -> tuple[str, str | None]:
    """The rule and its gotcha, given the order that the question before it implied."""
    if not implied or _INSTANCE.search(implied) or len(implied.split()) > 12:
        return text, None
    if set(words_of(spans.show(implied))) - FUNCTION_WORDS - {"use"} <= set(words_of(spans.show(text))):
        return text, None
    if implied.startswith("do not ") and re.match(rf"(?:never|do not) {re.escape(implied.split()[2])} ", text, re.I):
        return text, None
    output, source = _EDITED_OUTPUT.fullmatch(implied), _EDIT_SOURCE.match(text)
    if output and source:
        return f"to change {output[1]}, edit {source[1]}", implied
    # A short order leans on the question for its subject; a longer statement has its own.
    if (len(text.split()) <= 8 and is_imperative(text)) or not _PROHIBITION.match(implied):
        common = text.partition(" ")[0].lower() in (VERBS | FUNCTION_WORDS) and not re.match(r"I\b", text)
        return f"{implied}; {text[0].lower() + text[1:] if common else text}", None
    return text, implied


def _kind(text: str) -> Kind:
    if _PROHIBITION.match(text):
        return "gotcha"
    orders = any(map(is_imperative, re.split(r"[,;:] (?:so )?| so ", text)))
    return "fact" if _STATE.search(text) and not (orders or _NORM.search(text)) else "rule"
