"""Sentences that say one thing, gathered into one lesson."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from skillbank.compiler.drafters.local.riders import riders_in
from skillbank.compiler.drafters.local.sentence_lessons import stands_alone, to_lesson
from skillbank.compiler.meaning.relations import relate
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import Lesson
from skillbank.core.words import terms

# A sentence is compared with a few groups only, so that time grows with the number of sentences and not its square.
_GROUPS_PER_TERM, _COMPARISONS = 24, 4
_LEAST_TO_LEAD, _DOUBTFUL_GROUPS = 0.01, 12  # For each dialogue: enough to fill its list of candidates.
_LEAST_TO_JOIN = 0.035
_CLEAR = 0.6
_WORDINGS = 6

LIKELY = 0.3
"""A sentence this much like a rule becomes one by being said again. Chores stay below, however often they come."""
REPEATED = 0.75
"""The confidence of what was said often enough."""


@dataclass(frozen=True)
class ScoredSentence:
    """One sentence of the person's, with the confidence that it is a rule."""

    sentence: str
    turn: Turn
    dialogue: Dialogue
    confidence: float
    corrects: bool
    position: int
    """Among all remarks, in the order said."""

    @cached_property
    def lesson(self) -> Lesson | None:
        return to_lesson(self.sentence, self.turn, self.dialogue, self.confidence)

    @cached_property
    def reminds(self) -> bool:
        """It opens with a constraint, however weakly worded."""
        return any(rider.alone for rider in riders_in(self.sentence))


@dataclass(frozen=True, eq=False)
class Group:
    """The most confident wording of something, and every remark that says it, best first."""

    lesson: Lesson
    remarks: list[ScoredSentence]

    def by_turn(self) -> list[ScoredSentence]:
        """The best remark of each turn, in the order said."""
        best = {(remark.dialogue.digest, remark.turn.n): remark for remark in reversed(self.remarks)}
        return sorted(best.values(), key=lambda remark: remark.position)

    def merged(self) -> Lesson:
        """In the most confident wording that stands alone and leaves out nothing that another one says."""
        wording = self.lesson
        for other in (remark.lesson for remark in self.remarks[1:_WORDINGS] if remark.confidence >= LIKELY):
            if other and stands_alone(other):
                enough = stands_alone(wording) and relate(other.text, wording.text) == "same"
                wording = wording if enough else other
        lessons = [remark.lesson for remark in self.by_turn() if remark.lesson]
        sources = tuple(source for lesson in lessons for source in lesson.sources)
        reason = wording.reason or next((lesson.reason for lesson in lessons if lesson.reason), None)
        return replace(wording, sources=sources, reason=reason, confidence=self._confidence())

    def _confidence(self) -> float:
        """A pointed question and its answer are one quote, and either sentence may be the one that holds the rule."""
        halves = (remark for remark in self.remarks if remark.lesson and remark.lesson.sources == self.lesson.sources)
        return min(1.0, sum(remark.confidence for remark in halves))


def gather(remarks: Iterable[ScoredSentence]) -> list[Group]:
    """The most confident remarks found groups, and the others join them or, while there is room, found their own."""
    groups: list[Group] = []
    index: defaultdict[str, deque[Group]] = defaultdict(lambda: deque(maxlen=_GROUPS_PER_TERM))
    doubtful: Counter[Dialogue] = Counter()
    fruitful: set[Dialogue] = set()
    for remark in sorted(remarks, key=lambda remark: -remark.confidence):
        likely = remark.confidence >= LIKELY
        if likely:
            fruitful.add(remark.dialogue)
        # The faintest remarks are mostly plain requests, worth listing only where nothing sounds like a rule.
        least = _LEAST_TO_JOIN if remark.dialogue in fruitful else _LEAST_TO_LEAD
        leads = likely or (remark.confidence >= least and doubtful[remark.dialogue] < _DOUBTFUL_GROUPS)
        if not (leads or remark.confidence >= _LEAST_TO_JOIN or remark.corrects):
            continue
        # Making a lesson of a sentence takes time, so a doubtful one is looked up by its own words.
        words = terms(remark.lesson.text if leads and remark.lesson else remark.sentence)
        shared = Counter(group for term in sorted(words) for group in index[term])
        near = [group for group, count in shared.most_common(_COMPARISONS) if count >= _terms_needed(remark, group)]
        if same := next((group for group in near if _restates(remark, group)), None):
            same.remarks.append(remark)
        elif leads and remark.lesson:
            groups.append(Group(remark.lesson, [remark]))
            doubtful[remark.dialogue] += not likely
            for term in words:
                index[term].append(groups[-1])
    return groups


def _restates(remark: ScoredSentence, group: Group) -> bool:
    if not remark.lesson:
        return False
    said, known = remark.lesson.text, group.lesson.text
    if remark.confidence < _LEAST_TO_JOIN and not remark.corrects:
        return said == known
    return relate(said, known) == "same" or (remark.confidence >= LIKELY and relate(known, said) == "same")


def _terms_needed(remark: ScoredSentence, group: Group) -> float:
    """A rule implies many chores, as "always run the tests before a commit" does "run the tests".

    So the less a remark sounds like a rule, the more of the rule's words it must hold.
    """
    words = len(terms(group.lesson.text))
    if remark.confidence >= _CLEAR:
        return words / 4
    if group.lesson.confidence >= LIKELY and (remark.corrects or remark.confidence >= LIKELY or remark.reminds):
        return words / 3 if remark.dialogue is group.remarks[0].dialogue else words / 2
    return words
