"""The lessons of many conversations, read on any day, gathered and ranked by how often they recur."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skillbank.compiler.analysis import Analysis, Trigger
from skillbank.compiler.commands.observed import is_routine, is_within
from skillbank.compiler.commands.routines import routine_lessons
from skillbank.compiler.compare.likeness import Lookalikes, reads_like
from skillbank.compiler.drafters.base import LIKELY, Draft
from skillbank.compiler.items import whole_text
from skillbank.compiler.mentions import repeated_constraints
from skillbank.compiler.mining.findings import Findings
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import NOT_TYPED, SEEMS_PASTED, Lesson
from skillbank.core.rule_key import rule_key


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
    """The sayings of one thing in the same words, clearest first."""

    sayings: Sequence[Saying]
    repetition_turns: int
    alike: list[Saying]
    """Less clear ones in other words. They count as repetition, and stay lessons of their own."""

    @cached_property
    def counted(self) -> list[Saying]:
        return _without_copies(self.sayings)

    @cached_property
    def lesson(self) -> Lesson:
        sources = dict.fromkeys(source for saying in self.counted for source in saying.lesson.sources)
        return replace(self.counted[0].lesson, sources=tuple(sources))

    @property
    def conversations(self) -> int:
        return len({saying.where for saying in _without_copies([*self.sayings, *self.alike])})

    @property
    def times(self) -> int:
        """The turns of a procedure are its steps, not one thing said again."""
        typed = [each for each in (*self.sayings, *self.alike) if each.lesson.doubt not in (NOT_TYPED, SEEMS_PASTED)]
        sources = (source for each in _without_copies(typed) for source in each.lesson.sources)
        return self.conversations if self.lesson.steps else len({(s.transcript, s.turn, s.said) for s in sources})

    @property
    def repeated(self) -> bool:
        return is_routine(self.lesson) or (self.times >= self.repetition_turns and self.lesson.confidence >= LIKELY)

    @property
    def sure(self) -> bool:
        return self.counted[0].sure or (self.repeated and self.lesson.is_sure_if_repeated)

    @property
    def keys(self) -> set[str]:
        return {key for saying in self.sayings for key in saying.keys}


def rank(findings: Sequence[Findings], repetition_turns: int) -> list[Recurrence]:
    sayings = [Saying(lesson, f, lesson in f.lessons) for f in findings for lesson in (*f.lessons, *f.candidates)]
    sayings += _across(findings, [saying.lesson for saying in sayings], repetition_turns)
    groups: dict[str, list[Saying]] = {}
    for saying in sorted(sayings, key=lambda saying: (not saying.sure, -saying.lesson.confidence)):
        groups.setdefault(rule_key(whole_text(saying.lesson)), []).append(saying)
    found = [Recurrence(group, repetition_turns, []) for group in groups.values()]
    clearer: Lookalikes[Recurrence] = Lookalikes()
    # A rule implies many chores, and a request for one is not the rule said again.
    for each in (each for each in found if each.lesson.confidence >= LIKELY and not each.lesson.steps):
        text = each.lesson.text
        if first := next((other for other in clearer.near(text) if reads_like(text, other.lesson.text)), None):
            first.alike.extend(each.sayings)
        else:
            clearer.add(text, each)
    # A chore recurs too, so among what is unlike a rule the count decides nothing.
    return sorted(found, key=lambda r: (not r.sure, -r.conversations * (r.lesson.confidence >= LIKELY)))


def as_analysis(ranked: Sequence[Recurrence]) -> Analysis:
    """The backlog in the shape that `analyse` gives."""
    triggers: dict[Findings, list[Trigger]] = {saying.where: [] for each in ranked for saying in each.counted}
    for each in ranked:
        verb = "done" if each.lesson.is_observed else "said"
        for saying in each.counted if each.repeated and each.conversations > 1 else ():
            turns, detail = (
                tuple(s.turn for s in saying.lesson.sources),
                f"{verb} in {each.conversations} conversations",
            )
            triggers[saying.where].append(Trigger("repetition", turns, f'"{each.lesson.text}" was {detail}'))
    oldest_first = sorted(triggers, key=lambda where: where.changed)
    draft = Draft(
        lessons=tuple(each.lesson for each in ranked if each.sure),
        candidates=tuple(each.lesson for each in ranked if not each.sure),
        routing={name: routing for where in oldest_first for name, routing in where.routing.items()},
    )
    drafters = ", ".join(sorted({name for where in triggers for name in where.drafter.split(", ")}))
    return Analysis([where.conversation(triggers[where]) for where in oldest_first], draft, drafters, due=True)


def _across(findings: Sequence[Findings], found: Sequence[Lesson], least: int) -> Iterator[Saying]:
    """The routines and constraints that take several conversations to see, as each of those has them."""
    # SpecStory saves again what the agents' own logs hold, and a copy is no repetition.
    saved, logged = ([f for f in findings if (f.format == "specstory") is kind] for kind in (True, False))
    rounds = max(([each for f in own for each in f.rounds] for own in (logged, saved)), key=len)
    procedures = [lesson for lesson in found if lesson.steps]
    routines = (each for each in routine_lessons(rounds) if not is_within(each, procedures))
    constraints = repeated_constraints((each for f in findings for each in f.mentions), least)
    where = {each.digest: each for each in findings}
    for lesson in (*routines, *constraints):
        for digest in dict.fromkeys(source.transcript for source in lesson.sources):
            own = tuple(source for source in lesson.sources if source.transcript == digest)
            yield Saying(replace(lesson, sources=own), where[digest], not lesson.doubt)


def _without_copies(sayings: Sequence[Saying]) -> list[Saying]:
    """SpecStory saves again what the agents' own logs hold, so only the fuller of the two records counts."""
    saved = [saying for saying in sayings if saying.where.format == "specstory"]
    return max([saying for saying in sayings if saying.where.format != "specstory"], saved, key=len)
