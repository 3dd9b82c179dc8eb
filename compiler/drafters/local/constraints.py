"""Constraints too weakly worded to sound like rules, which become lessons by coming with request after request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillbank.compiler.drafters.local.repeats import LIKELY, REPEATED, ScoredSentence
from skillbank.compiler.drafters.local.riders import AttachedConstraint, riders_in
from skillbank.compiler.drafters.local.sentence_lessons import order_to_lesson, stands_alone
from skillbank.compiler.text.insults import without_insults
from skillbank.core.lesson import Lesson, Source
from skillbank.core.words import terms

_Mentions = list[tuple[ScoredSentence, AttachedConstraint]]
_LONGEST_REQUEST = 600  # In characters. Briefs and pastes share phrases without anyone having repeated them.


def with_constraints(lessons: list[Lesson], remarks: Iterable[ScoredSentence], least: int) -> list[Lesson]:
    """One lesson for each constraint of `least` messages, in place of those that were made of its sentences."""
    by_turn: defaultdict[tuple[str, int], list[Lesson]] = defaultdict(list)
    for lesson in lessons:
        for source in lesson.sources:
            by_turn[source.transcript, source.turn].append(lesson)
    found: dict[str, Lesson] = {}
    replaced: set[int] = set()
    for words, mentions in _repeated(remarks, least):
        known = {
            id(lesson): lesson
            for remark, _ in mentions
            for lesson in by_turn[remark.dialogue.digest, remark.turn.n]
            if words <= terms(lesson.text)
        }
        if constraint := _lesson(mentions, list(known.values())):
            found.setdefault(constraint.text, constraint)
            replaced.update(known)
    return [*(lesson for lesson in lessons if id(lesson) not in replaced), *found.values()]


def _repeated(remarks: Iterable[ScoredSentence], least: int) -> Iterator[tuple[frozenset[str], _Mentions]]:
    said: defaultdict[tuple[bool, frozenset[str]], _Mentions] = defaultdict(list)
    for remark in remarks:
        for rider in riders_in(remark.sentence) if len(remark.turn.text) <= _LONGEST_REQUEST else ():
            said[rider.forbids, terms(rider.matter)].append((remark, rider))
    for (_, words), mentions in said.items():
        # A chore comes in the same words each time, and so does a request that is sent again.
        requests = {remark.turn.text if rider.alone else remark.sentence for remark, rider in mentions}
        if words and len(requests) >= least:
            yield words, mentions


def _lesson(mentions: _Mentions, known: list[Lesson]) -> Lesson | None:
    """In the words of a lesson that says nothing else, or else in those of the most direct mention."""
    orders = [(rider.order in rider.clause, rider.order) for _, rider in mentions if rider.order]
    if len(orders) * 3 < len(mentions):
        return None
    tasks = [remark.sentence for remark, rider in mentions if not rider.alone]
    plain = [
        lesson
        for lesson in known
        if lesson.confidence >= LIKELY
        and stands_alone(lesson)
        and not any(source.quote in task for source in lesson.sources for task in tasks)
    ]
    direct = min(orders, key=lambda order: not order[0])[1]
    wording = max(plain, key=lambda lesson: lesson.confidence, default=None) or order_to_lesson(direct)
    if not stands_alone(wording):
        return None
    sources: dict[tuple[str, int], Source] = {}
    for remark, _ in mentions:
        if quote := without_insults(remark.sentence):
            sources.setdefault((remark.dialogue.digest, remark.turn.n), remark.dialogue.source(remark.turn, quote))
    for source in (source for lesson in known for source in lesson.sources):
        sources.setdefault((source.transcript, source.turn), source)
    order = {digest: at for at, (digest, _) in enumerate(sources)}
    ordered = sorted(sources.values(), key=lambda source: (order[source.transcript], source.turn))
    return replace(wording, sources=tuple(ordered), confidence=max(wording.confidence, REPEATED))
