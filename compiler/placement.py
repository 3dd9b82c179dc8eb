"""Decide what each lesson does to the bank: add an item, back one up, replace one, or nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal

from skillbank.compiler.items import item_markdown
from skillbank.compiler.meaning.relations import Relation, relate
from skillbank.compiler.subjects.choose import SUBJECTS, subject_of
from skillbank.compiler.text.entities import entities
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import EVIDENCE_FOLDER, Evidence, StoredSource
from skillbank.core.lesson import Lesson
from skillbank.core.markdown import plain
from skillbank.core.text import squash
from skillbank.core.words import terms


@dataclass(frozen=True)
class Knowledge:
    """What a lesson is compared with."""

    skills: Mapping[str, SkillDocument] = field(default_factory=dict)
    evidence: Sequence[Evidence] = ()
    instructions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The sentences of `AGENTS.md` and its kin, by file."""
    rejected: Sequence[str] = ()
    withdrawn: Collection[str] = ()
    """Digests of the quotes that were forgotten or reverted."""
    remembers_replaced: bool = True
    """False offers a lesson again whose item was replaced."""

    @cached_property
    def replaced(self) -> set[str]:
        """The squashed texts of the items that were superseded, and have not come back."""
        superseded = {squash(record.supersedes) for record in self.evidence if record.supersedes}
        learned = (skill for skill in self.skills.values() if superseded and EVIDENCE_FOLDER in skill.text)
        return superseded - {squash(item.text) for skill in learned for item in skill.rules}

    @cached_property
    def banked(self) -> dict[str, str]:
        """The item that each stored quote was filed under, by the quote's digest."""
        kept = (each for each in self.evidence if self.remembers_replaced or squash(each.text) not in self.replaced)
        return {source.digest: record.text for record in kept for source in record.sources}


@dataclass(frozen=True)
class Placement:
    lesson: Lesson
    skill: str
    action: Literal["add", "confirm", "replace"] = "add"
    item: str | None = None
    """The text of the item that is confirmed or replaced."""
    note: str | None = None


@dataclass(frozen=True)
class Skipped:
    lesson: Lesson
    why: str


def place(lessons: Iterable[Lesson], known: Knowledge, name: str | None = None) -> list[Placement | Skipped]:
    """Lessons come oldest first. `name` is the skill that takes whatever is new."""
    banked = known.banked
    results: list[Placement | Skipped] = []
    for lesson in lessons:
        keys = {source: StoredSource.of(source, keep_quote=False).digest for source in lesson.sources}
        if fresh := tuple(source for source, key in keys.items() if key not in banked and key not in known.withdrawn):
            # What an earlier quote of this lesson was filed under is the same rule, however it reads.
            earlier = next((banked[key] for key in keys.values() if key in banked), lesson.repeats)
            _merge(_place(replace(lesson, sources=fresh, repeats=earlier), known, name), results)
        elif banked.keys().isdisjoint(keys.values()):
            results.append(Skipped(lesson, "it was forgotten or reverted; --force offers it again"))
        elif any(squash(banked.get(key, "")) in known.replaced for key in keys.values()):
            results.append(Skipped(lesson, "already learned, and replaced since; --force offers it again"))
        else:
            results.append(Skipped(lesson, "already learned from these words"))
    return results


def _place(lesson: Lesson, known: Knowledge, name: str | None) -> Placement | Skipped:
    if any(relate(lesson.text, text) == "same" for text in known.rejected):
        return Skipped(lesson, "you rejected it before; --force offers it again")
    home = name or lesson.skill or _home(lesson, known.skills)
    skills = {skill: doc for skill, doc in known.skills.items() if skill == home or _bears_on(lesson, skill, doc)}
    related = list(_related_items(lesson, skills))
    if same := next((found for found in related if found.action == "confirm"), None):
        return same
    if related:
        others = "; ".join(f'"{other.item}" in {other.skill}' for other in related[1:])
        return replace(related[0], note=f"It also contradicts {others}." if others else None)
    if said := _in_instructions(lesson, known, "same"):
        return Skipped(lesson, f"{said[0]} already says so")
    clash = _in_instructions(lesson, known, "contradicts")
    note = clash and f'It contradicts "{clash[1]}" in {clash[0]}, which smb does not edit.'
    return Placement(lesson, home, note=note or None)


def _bears_on(lesson: Lesson, name: str, skill: SkillDocument) -> bool:
    """A step in somebody's skill for another job may read like the lesson, and is still not the same rule."""
    if skill.is_restricted:
        return False
    if lesson.repeats or lesson.supersedes or skill.metadata.get("generated-by", "").startswith("smb/"):
        return True
    about, general = _about(name, skill), _subject("")
    return not terms(about).isdisjoint(terms(lesson.text)) or _subject(about) in (_subject(lesson.text), general)


def _about(name: str, skill: SkillDocument) -> str:
    return f"{name.replace('-', ' ')} {skill.description}"


@lru_cache(maxsize=1 << 14)
def _subject(text: str) -> str:
    return subject_of(text).name


def _related_items(lesson: Lesson, skills: Mapping[str, SkillDocument]) -> Iterator[Placement]:
    for skill, document in skills.items():
        for item in document.rules:
            relation = _relation(lesson, item.text)
            has_detail = lesson.steps or lesson.template
            if relation == "same" and has_detail and not lesson.repeats:
                # One purpose, other steps: the newer way wins.
                unchanged = squash(plain(document.source(item))) == squash(plain(item_markdown(lesson)))
                relation = "same" if unchanged else "contradicts"
            if relation != "other":
                yield Placement(lesson, skill, "confirm" if relation == "same" else "replace", item.text)


def _relation(lesson: Lesson, item: str) -> Relation:
    if lesson.supersedes and squash(lesson.supersedes) == squash(item):
        return "contradicts"
    if item and squash(item) in (squash(lesson.text), squash(lesson.repeats or "")):
        return "same"
    relation = relate(lesson.text, item)
    # Two words can be opposites by chance. With no word and no subject in common, the rules are about different things.
    is_remote = relation != "other" and terms(lesson.text).isdisjoint(terms(item))
    return "other" if is_remote and _subject(lesson.text) != _subject(item) else relation


def _in_instructions(lesson: Lesson, known: Knowledge, relation: Relation) -> tuple[str, str] | None:
    sentences = ((file, sentence) for file, own in known.instructions.items() for sentence in own)
    return next((found for found in sentences if relate(lesson.text, found[1]) == relation), None)


def _home(lesson: Lesson, skills: Mapping[str, SkillDocument]) -> str:
    """A skill that the person named and that is about the same thing, else the skill of the lesson's subject."""
    subject = _subject(f"{lesson.text} {lesson.reason or ''}")
    words, named = terms(lesson.text), terms(" ".join(entities(lesson.text)))

    def fit(name: str) -> int:
        title, about = name.replace("-", " "), _about(name, skills[name])
        shared = 2 * len(named & terms(about)) + len(words & terms(title)) + len(words & terms(about))
        return shared if _subject(about) == subject else 0

    best = max(
        (name for name in skills if name not in SUBJECTS and not skills[name].is_restricted), key=fit, default=None
    )
    return best if best and fit(best) >= 2 else subject


def _merge(new: Placement | Skipped, results: list[Placement | Skipped]) -> None:
    """Settle a lesson against those of the same run, which are not in the bank yet."""
    for index, old in enumerate(results):
        if isinstance(new, Skipped) or isinstance(old, Skipped):
            continue
        one_item = new.item is not None and (new.skill, new.item) == (old.skill, old.item)
        both_confirm = one_item and new.action == old.action == "confirm"
        relation = "same" if both_confirm else relate(new.lesson.text, old.lesson.text)
        if relation == "same":
            sources = tuple(dict.fromkeys(old.lesson.sources + new.lesson.sources))
            results[index] = replace(old, lesson=replace(old.lesson, sources=sources))
            return
        if _turns(new) == _turns(old):
            # Nobody contradicts themselves in one message: whatever it says of a rule that it replaces is no support.
            if one_item and {new.action, old.action} == {"confirm", "replace"}:
                results[index] = old if old.action == "replace" else new
                return
        elif relation == "contradicts":
            results[index] = Skipped(old.lesson, f'a later lesson contradicts it: "{new.lesson.text}"')
            continue
        if one_item and old.action == "replace":
            new = replace(new, action="add", item=None)
    results.append(new)


def _turns(placement: Placement) -> set[tuple[str, int]]:
    return {(source.transcript, source.turn) for source in placement.lesson.sources}
