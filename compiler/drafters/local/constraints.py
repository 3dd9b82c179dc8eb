"""The constraints that were tacked on to requests."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from skillbank.compiler.drafters.base import LIKELY
from skillbank.compiler.drafters.local.attached import AttachedConstraint, constraints_in, is_request
from skillbank.compiler.drafters.local.repeats import REPEATED, ScoredSentence
from skillbank.compiler.drafters.local.sentence_lessons import clause_to_lesson
from skillbank.compiler.mentions import Mention
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import QUALIFIED, REWORDED, Lesson
from skillbank.core.rule_key import rule_key
from skillbank.core.words import terms

_LONGEST_REQUEST = 600  # In characters. Briefs and pastes share phrases without anyone having repeated them.


def mentions_in(sentences: Iterable[ScoredSentence]) -> Iterator[Mention]:
    for sentence in sentences:
        for each in constraints_in(sentence.text) if len(sentence.turn.text) <= _LONGEST_REQUEST else ():
            if terms(each.matter) and _is_meant(sentence) and not _is_another_rule(sentence, each):
                yield Mention(
                    matter=" ".join(["not" if each.forbids else "do", *sorted(terms(each.matter))]),
                    request=digest_of(sentence.turn.text if each.alone else sentence.text),
                    source=sentence.lesson.sources[0] if sentence.lesson else None,
                    order=_order(each.order, each.order in each.clause) if each.order else None,
                )


def _is_meant(sentence: ScoredSentence) -> bool:
    """No repetition makes up for words that the person did not type, or limited in the next sentence."""
    is_limited = sentence.lesson is not None and sentence.lesson.doubt == QUALIFIED
    return sentence.is_typed and not is_limited


def _is_another_rule(sentence: ScoredSentence, constraint: AttachedConstraint) -> bool:
    """As "always use npm, but only in CI" is, which is no evidence for "use npm"."""
    is_tacked_on = not constraint.alone and is_request(sentence.text)
    own = sentence.lesson if sentence.confidence >= LIKELY and not is_tacked_on else None
    return own is not None and not own.doubt and rule_key(own.text) != rule_key(constraint.order or "")


@lru_cache(maxsize=1 << 10)
def _order(clause: str, was_typed: bool) -> Lesson | None:
    lesson = clause_to_lesson(clause)
    return (
        replace(lesson, confidence=REPEATED, doubt=None if was_typed else REWORDED)
        if lesson.is_sure_if_repeated
        else None
    )
