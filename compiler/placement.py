"""Decide what each lesson does to the bank: add an item, back one up, replace one, or nothing.

Only the same words, the person's plain withdrawal, a model's word or the person's choice can keep a lesson from
being added. Rules that merely look alike both stay, and are reported as a pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from skillbank.compiler.compare.likeness import Lookalikes, is_comparable
from skillbank.compiler.compare.withdrawal import successors, withdraws
from skillbank.compiler.homes import bears_on, home_of
from skillbank.compiler.items import as_written, noting_reason, whole_text
from skillbank.compiler.knowledge import Knowledge
from skillbank.core.lesson import Lesson
from skillbank.core.outline import Item
from skillbank.core.pair import Choose, Pair
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import paths_in

_PAIRS_A_LESSON = 2


@dataclass(frozen=True, eq=False)
class KnownRule:
    """A rule that a lesson can meet: an item of the bank, a sentence of an instruction file, or an earlier lesson."""

    where: str
    text: str
    whole: str
    """With its steps or template."""
    item: Item | None = None
    is_instruction: bool = False

    @property
    def shown(self) -> str:
        """With its author's heading, where that may change what it means: "Never do these", "On release branches"."""
        return ": ".join([*self.item.scope, self.whole]) if self.item else self.whole

    @property
    def has_steps(self) -> bool:
        return bool(self.item.details) if self.item else self.whole != self.text

    def has_key(self, key: str, paths: Sequence[str] = ()) -> bool:
        """Whether it has these words, and reaches at least as far as `paths`."""
        is_for_them = paths and set(paths) <= set(paths_in(self.item.section if self.item else ""))
        return rule_key(self.whole if is_for_them else self.shown) == key


@dataclass(frozen=True)
class Placement:
    lesson: Lesson
    skill: str
    action: Literal["add", "confirm", "replace"] = "add"
    old: KnownRule | None = None
    """The item that is confirmed or replaced."""
    pairs: tuple[Pair, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skipped:
    lesson: Lesson
    why: str

    def __str__(self) -> str:
        return f'Left out "{self.lesson.text}": {self.why}.'


def place(
    lessons: Sequence[Lesson], known: Knowledge, choose: Choose, name: str | None = None
) -> tuple[list[Placement], list[Skipped]]:
    """`name` is the skill that takes whatever is new."""
    placer, withdrawn = _Placer(known, choose), known.analysis.draft.withdrawn
    ordered = known.in_order([*withdrawn, *lessons])
    later = successors(ordered)
    for lesson in _repeats_after_originals(ordered):
        if why := known.why_settled(lesson):
            placer.skipped.append(Skipped(lesson, why))
        elif lesson in later:
            placer.skipped.append(Skipped(lesson, f'your later "{later[lesson].text}" replaces it'))
        elif lesson not in withdrawn:
            home = name or lesson.skill or home_of(lesson, known.open_skills, known.closed_elsewhere, known.passes_gate)
            earlier = (old for old, new in later.items() if new is lesson and not known.why_settled(old))
            pairs = tuple(Pair(lesson.text, old.text, home, "replace", "words") for old in earlier)
            placer.add(Placement(known.unbanked(lesson), home, pairs=pairs), is_directed=bool(name or lesson.skill))
    return list(placer.placements.values()), placer.skipped


def _repeats_after_originals(lessons: Sequence[Lesson]) -> list[Lesson]:
    """A lesson that is said to repeat a later one of this run waits for it, or it would find nothing to confirm."""
    first = {rule_key(lesson.text): at for at, lesson in reversed(list(enumerate(lessons)))}
    places = {lesson: max(at, first.get(rule_key(lesson.repeats or ""), -1) + 0.5) for at, lesson in enumerate(lessons)}
    return sorted(lessons, key=places.__getitem__)


def moved(placement: Placement, skill: str, known: Knowledge) -> Placement:
    """A new lesson in the skill that the person chose, which may have its words already."""
    document, whole = known.skills.get(skill), whole_text(placement.lesson)
    rules = (KnownRule(skill, i.text, document.whole_text(i), i) for i in document.rules) if document else ()
    same = next((rule for rule in rules if rule_key(rule.shown) == rule_key(whole)), None)
    lesson = replace(placement.lesson, section=None)
    return replace(placement, lesson=lesson, skill=skill, action="confirm" if same else "add", old=same)


class _Placer:
    """Takes lessons oldest first. Each meets the bank as the ones before it have left it."""

    def __init__(self, known: Knowledge, choose: Choose) -> None:
        self._known, self._choose = known, choose
        self.placements: dict[KnownRule, Placement] = {}
        """By the rule that each adds or confirms."""
        self.skipped: list[Skipped] = []
        self._by_key: dict[str, list[KnownRule]] = {}
        self._lookalikes: Lookalikes[KnownRule] = Lookalikes()
        self._indexed_skills: set[str] = set()
        self._replaced: set[KnownRule] = set()
        for file, sentences in known.instructions.items():
            for sentence in sentences:
                self._lookalikes.add(sentence, KnownRule(file, sentence, sentence, is_instruction=True))

    def add(self, new: Placement, *, is_directed: bool) -> None:
        """`is_directed` says that the person or a model chose its skill, which may be its scope."""
        lesson, whole = new.lesson, whole_text(new.lesson)
        skills = self._skills_for(new)
        if file := self._known.file_that_says(lesson):
            new = replace(
                new, notes=(f'{file} already says "{lesson.text}", but only to some agents or for some paths.',)
            )

        def standing(rules: Sequence[KnownRule]) -> list[KnownRule]:
            return [rule for rule in rules if rule not in self._replaced and (not rule.item or rule.where in skills)]

        def named(text: str | None) -> list[KnownRule]:
            return standing(self._by_key.get(rule_key(text), ())) if text else []

        for wording in (lesson, as_written(lesson)):
            key = rule_key(whole_text(wording))
            if same := next((rule for rule in named(wording.text) if rule.has_key(key, lesson.paths)), None):
                return self._confirm(new, same)
        if rule := next(iter(named(lesson.supersedes)), None):
            return self._replace(_with_pair(new, Pair(whole, rule.shown, rule.where, "replace", "model")), rule)
        for rule in named(lesson.repeats):
            if rule_key(rule.text) != rule_key(lesson.text) or lesson.is_one_line:
                return self._confirm(_with_pair(new, Pair(whole, rule.shown, rule.where, "same", "model")), rule)
        near = (rule for rule in self._lookalikes.near(lesson.text) if not (rule.is_instruction and rule.has_key(key)))
        own = KnownRule(new.skill, lesson.text, whole)
        alike = list(dict.fromkeys([*named(lesson.text), *standing([r for r in near if is_comparable(own, r)])]))
        in_reach = (rule for rule in alike if rule.where == new.skill or not is_directed)
        if rule := next((rule for rule in in_reach if self._is_withdrawn(rule, lesson)), None):
            return self._replace(_with_pair(new, Pair(whole, rule.shown, rule.where, "replace", "words")), rule)
        return self._ask(new, alike[:_PAIRS_A_LESSON])

    def _ask(self, new: Placement, alike: Sequence[KnownRule]) -> None:
        for rule in alike:
            pair = Pair(whole_text(new.lesson), rule.shown, rule.where)
            # smb does not edit what a person wrote in an instruction file.
            pair = (replace(pair, options=("both", "same")) if rule.is_instruction else pair).put_to(self._choose)
            new = _with_pair(new, pair)
            if pair.choice == "same":
                return self._confirm(new, rule)
            if pair.choice == "replace":
                return self._replace(new, rule)
        return self._keep(new)

    def _is_withdrawn(self, rule: KnownRule, lesson: Lesson) -> bool:
        is_plain = rule.shown == rule.text and lesson.is_one_line and not lesson.has_context
        if not (rule.item and is_plain and withdraws(lesson.text, rule.text)):
            return False
        said = self._known.last_said(lesson)
        stated = said and self._known.last_stated(rule.where, rule.item)
        return not (said and stated and said < stated)

    def _confirm(self, new: Placement, rule: KnownRule) -> None:
        if rule.is_instruction:
            self.skipped.append(Skipped(new.lesson, f"{rule.where} already says so"))
        elif earlier := self.placements.get(rule):
            sources = tuple(dict.fromkeys(earlier.lesson.sources + new.lesson.sources))
            reason, gotcha = earlier.lesson.reason or new.lesson.reason, earlier.lesson.gotcha or new.lesson.gotcha
            lesson = replace(earlier.lesson, sources=sources, reason=reason, gotcha=gotcha)
            self.placements[rule] = replace(earlier, lesson=lesson, pairs=earlier.pairs + new.pairs)
        else:
            self.placements[rule] = replace(new, skill=rule.where, action="confirm", old=rule)

    def _replace(self, new: Placement, rule: KnownRule) -> None:
        self._replaced.add(rule)
        if earlier := self.placements.pop(rule, None):
            self.skipped.append(Skipped(earlier.lesson, f'your later "{new.lesson.text}" replaces it'))
        if rule.item:
            self._keep(replace(new, skill=rule.where, action="replace", old=rule))
        elif earlier:
            decided = tuple(pair for pair in earlier.pairs if pair.choice == "replace")
            skill = new.skill if new.lesson.skill and earlier.action == "add" else earlier.skill
            self._keep(replace(earlier, lesson=new.lesson, skill=skill, pairs=decided + new.pairs))

    def _keep(self, new: Placement) -> None:
        rule = KnownRule(new.skill, new.lesson.text, whole_text(new.lesson))
        self.placements[rule] = new
        self._index(rule)

    def _index(self, rule: KnownRule) -> None:
        # A model may name a rule with its steps, or with its reason.
        texts = [rule.text, rule.whole]
        if rule.item and (reason := rule.item.reason):
            texts += [f"{rule.text.rstrip('.')}: {reason}", noting_reason(rule.whole, reason)]
        for key in set(map(rule_key, texts)):
            self._by_key.setdefault(key, []).append(rule)
        self._lookalikes.add(rule.text, rule)

    def _skills_for(self, new: Placement) -> set[str]:
        """The skills whose rules the lesson can meet. Each is parsed only once a lesson needs it."""
        skills = self._known.skills
        names = [name for name in skills if name == new.skill or bears_on(new.lesson, name, skills[name])]
        for name in (name for name in names if name not in self._indexed_skills):
            self._indexed_skills.add(name)
            for item in skills[name].rules:
                self._index(KnownRule(name, item.text, skills[name].whole_text(item), item))
        return set(names)


def _with_pair(placement: Placement, pair: Pair) -> Placement:
    return replace(placement, pairs=(*placement.pairs, pair))
