"""Constraints too weakly worded to sound like rules, which become lessons by coming with request after request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillbank.compiler.drafters.base import LIKELY
from skillbank.compiler.drafters.local.attached import AttachedConstraint, constraints_in
from skillbank.compiler.drafters.local.repeats import REPEATED, ScoredSentence
from skillbank.compiler.drafters.local.sentence_lessons import clause_to_lesson
from skillbank.core.lesson import REWORDED, Lesson
from skillbank.core.rule_key import rule_key
from skillbank.core.words import terms

_Mentions = list[tuple[ScoredSentence, AttachedConstraint]]
_LONGEST_REQUEST = 600  # In characters. Briefs and pastes share phrases without anyone having repeated them.


def repeated_constraints(sentences: Iterable[ScoredSentence], least: int) -> Iterator[Lesson]:
    """A lesson for each constraint that came with `least` requests."""
    said: defaultdict[tuple[bool, frozenset[str]], _Mentions] = defaultdict(list)
    for sentence in sentences:
        for constraint in constraints_in(sentence.text) if len(sentence.turn.text) <= _LONGEST_REQUEST else ():
            if not _is_another_rule(sentence, constraint):
                said[constraint.forbids, terms(constraint.matter)].append((sentence, constraint))
    for (_, matter), mentions in said.items():
        # A chore comes in the same words each time, and so does a request that is sent again.
        requests = {sentence.turn.text if constraint.alone else sentence.text for sentence, constraint in mentions}
        if matter and len(requests) >= least and (lesson := _lesson(mentions)):
            yield lesson


def _is_another_rule(sentence: ScoredSentence, constraint: AttachedConstraint) -> bool:
    """As "always use npm, but only in CI" is, which is no evidence for "use npm"."""
    own = sentence.lesson if sentence.confidence >= LIKELY else None
    return own is not None and not own.doubt and rule_key(own.text) != rule_key(constraint.order or "")


def _lesson(mentions: _Mentions) -> Lesson | None:
    """In the words of the most direct mention."""
    orders = [(each.order in each.clause, each.order) for _, each in mentions if each.order]
    if len(orders) * 3 < len(mentions):
        return None
    was_typed, order = max(orders, key=lambda order: order[0])
    lesson = clause_to_lesson(order)
    if not lesson.is_sure_if_repeated:
        return None
    sources = {
        (s.transcript, s.turn): s for sentence, _ in mentions if sentence.lesson for s in sentence.lesson.sources
    }
    doubt = None if was_typed else REWORDED
    return replace(lesson, sources=tuple(sources.values()), confidence=REPEATED, doubt=doubt) if sources else None
