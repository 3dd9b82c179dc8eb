"""The lessons of many conversations, read on any day, gathered and ranked by how often they recur."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skillbank.compiler.analysis import Analysis
from skillbank.compiler.drafters.base import Draft
from skillbank.compiler.drafters.local.drafter import is_usable
from skillbank.compiler.drafters.local.repeats import LIKELY
from skillbank.compiler.meaning.relations import relate
from skillbank.compiler.mining.findings import Findings
from skillbank.compiler.triggers import Trigger
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import Lesson
from skillbank.core.words import terms

_COMPARISONS = 4


@dataclass(frozen=True)
class Saying:
    """A lesson as one conversation has it."""

    lesson: Lesson
    where: Findings
    sure: bool

    @property
    def keys(self) -> set[str]:
        """The same after the conversation has grown."""
        said = f"{self.where.file}\0{self.lesson.text}\0{self.sure}"
        return {digest_of(f"{said}\0{source.turn}\0{source.said}") for source in self.lesson.sources}


@dataclass(frozen=True, eq=False)
class Recurrence:
    """The sayings of one thing, clearest first."""

    sayings: Sequence[Saying]
    repetition_turns: int

    @cached_property
    def counted(self) -> list[Saying]:
        """SpecStory saves again what the agents' own logs hold, so only the fuller of the two records counts."""
        saved = [saying for saying in self.sayings if saying.where.format == "specstory"]
        return max([saying for saying in self.sayings if saying.where.format != "specstory"], saved, key=len)

    @cached_property
    def lesson(self) -> Lesson:
        sources = dict.fromkeys(source for saying in self.counted for source in saying.lesson.sources)
        return replace(self.counted[0].lesson, sources=tuple(sources))

    @property
    def conversations(self) -> int:
        return len({saying.where for saying in self.counted})

    @property
    def times(self) -> int:
        """The turns of a procedure are its steps, not one thing said again."""
        turns = {(source.transcript, source.turn, source.said) for source in self.lesson.sources}
        return self.conversations if self.lesson.steps else len(turns)

    @property
    def repeated(self) -> bool:
        return self.times >= self.repetition_turns and self.lesson.confidence >= LIKELY

    @property
    def sure(self) -> bool:
        return self.counted[0].sure or (self.repeated and is_usable(self.lesson))

    @property
    def keys(self) -> set[str]:
        return {key for saying in self.sayings for key in saying.keys}


def rank(findings: Iterable[Findings], repetition_turns: int) -> list[Recurrence]:
    sayings = [Saying(lesson, f, lesson in f.lessons) for f in findings for lesson in (*f.lessons, *f.candidates)]
    groups: list[list[Saying]] = []
    index: defaultdict[str, list[int]] = defaultdict(list)
    for saying in sorted(sayings, key=lambda saying: (not saying.sure, -saying.lesson.confidence)):
        words = sorted(terms(saying.lesson.text)) or [saying.lesson.text]
        near = (groups[n] for n, _ in Counter(n for word in words for n in index[word]).most_common(_COMPARISONS))
        if group := next((group for group in near if _restates(saying.lesson, group[0].lesson)), None):
            group.append(saying)
        else:
            for word in words:
                index[word].append(len(groups))
            groups.append([saying])
    found = (Recurrence(group, repetition_turns) for group in groups)
    # A chore recurs too, so among what is unlike a rule the count decides nothing.
    return sorted(found, key=lambda r: (not r.sure, -r.conversations * (r.lesson.confidence >= LIKELY)))


def as_study(ranked: Sequence[Recurrence]) -> Analysis:
    """What a compilation takes."""
    triggers: dict[Findings, list[Trigger]] = {saying.where: [] for each in ranked for saying in each.counted}
    for each in ranked:
        for saying in each.counted if each.repeated and each.conversations > 1 else ():
            turns, detail = tuple(s.turn for s in saying.lesson.sources), f"said in {each.conversations} conversations"
            triggers[saying.where].append(Trigger("repetition", turns, f'"{each.lesson.text}" was {detail}'))
    oldest_first = sorted(triggers, key=lambda where: where.changed)
    draft = Draft(
        lessons=tuple(each.lesson for each in ranked if each.sure),
        candidates=tuple(each.lesson for each in ranked if not each.sure),
        routing={name: routing for where in oldest_first for name, routing in where.routing.items()},
    )
    drafters = ", ".join(sorted({name for where in triggers for name in where.drafter.split(", ")}))
    return Analysis([where.reading(triggers[where]) for where in oldest_first], draft, drafters, due=True)


def _restates(new: Lesson, old: Lesson) -> bool:
    if (new.steps, new.template) != (old.steps, old.template):
        return False
    # A rule implies many chores, and a request for one is not the rule said again.
    return (new.confidence >= LIKELY or terms(new.text) == terms(old.text)) and relate(new.text, old.text) == "same"
