"""A sentence that teaches something, as a lesson."""

import re

from skillbank.compiler.drafters.local.doubts import doubt_about
from skillbank.compiler.drafters.local.one_offs import is_neutral_lead
from skillbank.compiler.drafters.local.pronouns import dangles, resolve
from skillbank.compiler.drafters.local.wording import as_order, as_sentence, implied_order, trim
from skillbank.compiler.text import prose
from skillbank.compiler.text.code import MARK, Spans
from skillbank.compiler.text.english import (
    CLAUSE_BREAK,
    FUNCTION_WORDS,
    PROHIBITION,
    STANDING_ORDER,
    is_english,
    is_imperative,
    words_of,
)
from skillbank.compiler.text.insults import drop_insults, mask_insults
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import INCOMPLETE, NO_ORDER, QUALIFIED, REWORDED, Kind, Lesson
from skillbank.core.redaction import REDACTED

LONGEST_SENTENCE = 600
"""Anything longer is pasted or unpunctuated, and no rule can be cut from it safely."""
_NEIGHBOURHOOD, _LONGEST_LEAD = 300, 60

_PRESCRIBES = re.compile(
    r"\b(?:always|never|must|should\w*|only|every\w*|each|all|any\w*|nothing|no|not|needs?|ha(?:s|ve) to|prefer|"
    r"rather|want|like|go(?:es)?|gets?|belongs?|stays?|(?:is|are) \w+(?:ed|en))\b|n't\b",
    re.I,
)
_STATE = re.compile(r"\b(?:is|are|am|ha(?:s|ve)|runs?|means|supports?|lives?|works?|takes)\b|'(?:s|re|m)\b", re.I)
_REPAIR = re.compile(r"(?:undo|revert|restore|remove|delete|fix|put|explain|tell me why|go back|try|look)\b", re.I)

_HARM = r"breaks?|fails?|crash(?:es)?|leaks?|corrupts?|hangs?|causes?|(?:is|are) (?:slow|flaky|broken|deprecated)"
_REASON = re.compile(rf"(?:,? because|, since) (?!of\b)|[,;] (?=(?:[\w'-]+ |{MARK} ){{1,3}}(?:{_HARM})\b)", re.I)
# "Do not skip a test because it is slow" forbids the excuse; it gives no reason.
_EXCUSE = re.compile(r"^(?:do not|never)\b|\b(?:just|only|not|simply)$", re.I)
# A reason with one of these leans on its rule, or goes on to qualify it.
_NOT_APART = re.compile(
    r"[,;]|\b(?:it|them|they|that|this|one|which|otherwise|so|and|or|but|if|when|unless|except|never|not)\b", re.I
)


def to_lesson(piece: str, turn: Turn, dialogue: Dialogue, confidence: float) -> Lesson | None:
    """The lesson of the sentence that holds `piece`, which is verbatim. None if nothing usable is left of it."""
    if (found := turn.text.find(piece)) < 0:
        return None
    start, end = prose.whole_sentences(turn.text, found, found + len(piece))
    if end - start > LONGEST_SENTENCE:
        return None
    # "Change the source" is only half a lesson after "why did you edit dist?", so the question takes it in.
    for question in _neighbours(turn.text, start, end)[0][-1:]:
        if _remedy(trim(question, Spans()), turn.text[start:end], Spans()):
            start = turn.text.rindex(question, 0, start)
            end = start + len(question)
    return _lesson(start, end, turn, dialogue, confidence)


def _lesson(start: int, end: int, turn: Turn, dialogue: Dialogue, confidence: float) -> Lesson | None:
    spans, sentence = Spans(), turn.text[start:end]
    before, after = _neighbours(turn.text, start, end)
    trimmed = trim(sentence, spans)
    if not (set(words_of(drop_insults(trimmed))) - FUNCTION_WORDS or re.search(MARK, trimmed) or dangles(trimmed)):
        return None
    text, reason = _split_reason(trimmed)
    doubt = doubt_about(text, spans.hide(sentence), *([spans.hide(each) for each in side] for side in (before, after)))
    if sentence.startswith(('"', "“")):  # somebody else's words
        doubt = doubt or NO_ORDER
    if doubt or drop_insults(trimmed) != trimmed:
        suggested = _suggested(trimmed, before[-1] if before else "", turn, dialogue, spans)
        if after and (remedy := _remedy(trimmed, after[0], spans)):
            suggested, end = f"{suggested}; {remedy}", turn.text.index(after[0], end) + len(after[0])
        if suggested != trimmed:
            text, reason, doubt = suggested, None, REWORDED
    written = as_sentence(text, spans)
    if (lead := prose.lead_in(turn.text, start)) and not is_neutral_lead(heading := turn.text[lead[0] : lead[1]]):
        doubt = doubt or QUALIFIED
        if len(heading) <= _LONGEST_LEAD and end - lead[0] <= LONGEST_SENTENCE:
            written, start, doubt = f"{drop_insults(heading).strip(' #*:：')}: {written}", lead[0], QUALIFIED
    return Lesson(
        text=written,
        sources=(dialogue.source(turn, mask_insults(turn.text[start:end])),),
        confidence=confidence,
        kind=_kind(text),
        reason=reason and as_sentence(reason, spans),
        doubt=doubt or (INCOMPLETE if REDACTED in sentence else None),
    )


def clause_to_lesson(clause: str) -> Lesson:
    """A lesson in these words, still without sources."""
    spans = Spans()
    text = trim(clause, spans)
    doubt = REWORDED if drop_insults(text) != text else doubt_about(text, spans.hide(clause))
    return Lesson(as_sentence(drop_insults(text), spans), (), 0.0, _kind(text), doubt=doubt)


def _neighbours(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    return prose.split(text[max(0, start - _NEIGHBOURHOOD) : start]), prose.split(text[end : end + _NEIGHBOURHOOD])


def _suggested(trimmed: str, previous: str, turn: Turn, dialogue: Dialogue, spans: Spans) -> str:
    """What the person probably means, for them to tick or reword."""
    text = drop_insults(trimmed)
    return resolve(as_order(text), previous, turn, dialogue, spans) if is_english(text) else text


def _remedy(question: str, following: str, spans: Spans) -> str | None:
    """What to do instead, where it follows a pointed question: "why did you edit dist? change the source"."""
    text = trim(following, spans) if implied_order(question) else ""
    if (
        not is_imperative(text)
        or text.endswith("?")
        or _REPAIR.match(text)
        or dangles(text)
        or STANDING_ORDER.search(following)
    ):
        return None
    return drop_insults(text[0].lower() + text[1:])


def _split_reason(text: str) -> tuple[str, str | None]:
    """The rule and its reason, if each can be read without the other."""
    if not (match := _REASON.search(text)):
        return text, None
    rule, reason = text[: match.start()], text[match.end() :]
    is_rule = is_imperative(re.sub("(?i)^we ", "", rule)) and len(rule.split()) > 1 and not dangles(rule)
    is_excuse = match[0] == " because " and _EXCUSE.search(rule)
    is_apart = len(reason.split()) > 2 and not (_NOT_APART.search(reason) or is_imperative(reason))
    return (rule, reason) if is_rule and is_apart and not is_excuse else (text, None)


def _kind(text: str) -> Kind:
    if PROHIBITION.match(text):
        return "gotcha"
    orders = any(map(is_imperative, CLAUSE_BREAK.split(text)))
    return "fact" if _STATE.search(text) and not (orders or _PRESCRIBES.search(text)) else "rule"
