"""What a bank and its owner already know, as far as that bears on new lessons."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from functools import cached_property

from skillbank.bank.history import History
from skillbank.bank.ledger import read_events, withdrawn
from skillbank.bank.state import rejected_lessons
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER
from skillbank.compiler.analysis import Analysis
from skillbank.compiler.compare.likeness import likeness
from skillbank.compiler.instructions import is_for_every_task, read_instructions
from skillbank.compiler.items import rejection_of, step_text
from skillbank.core.change import within
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, StoredSource, evidence_for
from skillbank.core.files import SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER
from skillbank.core.lesson import Lesson, Source
from skillbank.core.markdown import code
from skillbank.core.outline import Item
from skillbank.core.rule_key import rule_key
from skillbank.core.words import terms

_AGAIN = "--force offers it again"


@dataclass(frozen=True)
class Knowledge:
    store: Store
    analysis: Analysis
    force: bool = False
    """Offer again what was rejected, forgotten, replaced, or banked in other words."""
    _verdicts: dict[str, bool] = field(default_factory=dict, init=False)

    @cached_property
    def skills(self) -> dict[str, SkillDocument]:
        return self.store.documents(elsewhere=True)

    @cached_property
    def open_skills(self) -> dict[str, SkillDocument]:
        """Those that may get a lesson unasked: not one that is misnamed, restricted, or that is not yet in git."""
        others = {} if self.store.branch else self._elsewhere
        tracked = set(self.store.repository.tracked(list(SKILL_HOMES[1:])) if others else ())
        unsaved = {name for name, folder in others.items() if tracked.isdisjoint([folder, f"{folder}/{SKILL_FILE}"])}
        return {
            name: skill
            for name, skill in self.skills.items()
            if skill.name == name and name not in unsaved and not skill.is_restricted
        }

    @cached_property
    def closed_elsewhere(self) -> set[str]:
        """The names outside `.agents/skills` that can neither take a lesson unasked nor be given to a new skill."""
        return set(self._elsewhere) - set(self.open_skills)

    @cached_property
    def instructions(self) -> dict[str, list[str]]:
        """The sentences of `AGENTS.md` and its kin, by file."""
        return read_instructions(self.store)

    def passes_gate(self, name: str) -> bool:
        from skillbank.validator.gate import validate  # slow to import, and `inspect` has no use for it
        from skillbank.validator.skill import Skill

        if name not in self._verdicts:
            folder = self.store.folder_of(name)
            skill = Skill(self.store.root / folder, within(folder, self.store.folder(folder)))
            self._verdicts[name] = validate([skill], root=self.store.root, use_cache=True)[0].ok
        return self._verdicts[name]

    def why_settled(self, lesson: Lesson) -> str | None:
        """Why the lesson need not be offered, if there is a reason."""
        if not self.unbanked(lesson).sources:
            filed = [text for source in lesson.sources for text in self._filed_under(source, lesson)]
            if not filed:
                return f"it was forgotten or reverted; {_AGAIN}"
            if any(rule_key(text) in self._replaced for text in filed):
                return f"already learned, and replaced since; {_AGAIN}"
            return "already learned from these words"
        if rule_key(rejection_of(lesson)) in self._rejected:
            return f"you rejected it before; {_AGAIN}"
        if (file := self.file_that_says(lesson)) and is_for_every_task(file, self.store):
            return f"{file} already says so"
        if lesson.is_observed and not (self.force or lesson.supersedes) and (skill := self._skill_with(lesson)):
            return f"{skill} already has these commands"
        return None

    def file_that_says(self, lesson: Lesson) -> str | None:
        """An instruction file that has the lesson's words: one for every task, if there is one."""
        return self._instructed.get(rule_key(lesson.text)) if lesson.is_one_line else None

    def unbanked(self, lesson: Lesson) -> Lesson:
        """With only its new sources. What an earlier one was filed under is the same rule, however it reads."""
        filed = {source: self._filed_under(source, lesson) for source in lesson.sources}
        fresh = (
            s for s in filed if not filed[s] and StoredSource.of(s, keep_quote=False).digest not in self._withdrawn
        )
        earlier = next((text for texts in filed.values() for text in texts), lesson.repeats)
        return replace(lesson, sources=tuple(fresh), repeats=earlier)

    def in_order(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """By when each was last said. Unless all have a time, the order of the conversations decides."""
        place = {each.dialogue.digest: at for at, each in enumerate(self.analysis.conversations)}
        times = {lesson: self.last_said(lesson) for lesson in lessons}
        is_dated = all(times.values())

        def order(lesson: Lesson) -> tuple[float, tuple[int, int], bool]:
            moment, last = times[lesson], max((place[source.transcript], source.turn) for source in lesson.sources)
            return moment.timestamp() if moment and is_dated else 0, last, not lesson.repeats

        return sorted(lessons, key=order)

    def last_said(self, lesson: Lesson) -> datetime | None:
        times = (_moment(source.said, time.max) or self._changed.get(source.transcript) for source in lesson.sources)
        return max(filter(None, times), default=None)

    def last_stated(self, skill: str, item: Item) -> datetime | None:
        """When the person last taught an item of the bank, or else when it was written."""
        if records := evidence_for(item.text, self._evidence[0].get(skill, ())):
            times = (_moment(source.said or record.date, time.min) for record in records for source in record.sources)
            return max(filter(None, times), default=None)
        commit = History(self.store).blame(f"{self.store.folder_of(skill)}/{SKILL_FILE}", item.lines.start)
        return commit.time if commit else None

    def _filed_under(self, source: Source, lesson: Lesson) -> list[str]:
        """The items that this lesson became, when these words were compiled before."""
        own = StoredSource.of(source, keep_quote=False)
        filed = self._filed.get((own.turn, own.said), ())
        if source.ran:
            return [text for stored, text in filed if stored.key == own.key]
        return [
            text
            for stored, text in filed
            if (stored.key == own.key or _overlaps(stored, source)) and self._is_about(text, stored, lesson, source)
        ]

    def _skill_with(self, lesson: Lesson) -> str | None:
        """An agent that follows a procedure shows it again in every conversation."""
        commands = [code(step.command or "") for step in lesson.steps]
        for name, skill in self.skills.items():
            procedures = (skill.source(item) for item in skill.rules if item.is_procedure)
            if commands[0] in skill.text and any(all(each in own for each in commands) for own in procedures):
                return name
        return None

    def _is_about(self, item: str, stored: StoredSource, lesson: Lesson, source: Source) -> bool:
        """One sentence can teach two rules, and banking one must not settle the other."""
        # A hand-written skill takes a procedure step by step.
        if rule_key(item) in map(rule_key, [lesson.text, lesson.repeats or "", *map(step_text, lesson.steps)]):
            return True
        if self.force or any(
            likeness(item, text) > likeness(item, lesson.text) for text in self._drafted.get(source, ())
        ):
            return False
        # A rewording keeps to the same part of the sentence. Two rules each take words that the other leaves.
        said = terms(max(source.quote, stored.quote or "", key=len))
        banked, offered = (terms(text) & said for text in (item, lesson.text))
        return banked <= offered or offered <= banked

    @cached_property
    def _elsewhere(self) -> dict[str, str]:
        return self.store.elsewhere()

    @cached_property
    def _drafted(self) -> dict[Source, list[str]]:
        texts: dict[Source, list[str]] = {}
        for lesson in (*self.analysis.draft.lessons, *self.analysis.draft.candidates):
            for source in lesson.sources:
                texts.setdefault(source, []).append(lesson.text)
        return texts

    @cached_property
    def _evidence(self) -> list[dict[str, list[Evidence]]]:
        """By skill: the bank's, then the archive's."""
        return [self.store.evidence(location) for location in (SKILLS_FOLDER, ARCHIVE_FOLDER)]

    @cached_property
    def _records(self) -> list[Evidence]:
        return [record for by_skill in self._evidence for own in by_skill.values() for record in own]

    @cached_property
    def _filed(self) -> dict[tuple[int, str | None], list[tuple[StoredSource, str]]]:
        """Each stored quote with the text of its item, by its turn and time."""
        filed: dict[tuple[int, str | None], list[tuple[StoredSource, str]]] = {}
        for record in self._records:
            for source in () if self.force and rule_key(record.text) in self._replaced else record.sources:
                filed.setdefault((source.turn, source.said), []).append((source, record.text))
        return filed

    @cached_property
    def _replaced(self) -> set[str]:
        """The keys of the items that were superseded, and have not come back."""
        superseded = {rule_key(record.supersedes) for record in self._records if record.supersedes}
        learned = (skill for name, skill in self.skills.items() if superseded and self._evidence[0].get(name))
        return superseded - {rule_key(item.text) for skill in learned for item in skill.rules}

    @cached_property
    def _rejected(self) -> set[str]:
        return set() if self.force else set(map(rule_key, rejected_lessons(self.store.repository)))

    @cached_property
    def _withdrawn(self) -> set[str]:
        """Digests of the quotes that were forgotten or reverted."""
        return set() if self.force else set(withdrawn(read_events(self.store.root)))

    @cached_property
    def _instructed(self) -> dict[str, str]:
        return {rule_key(sentence): file for file, own in reversed(self.instructions.items()) for sentence in own}

    @cached_property
    def _changed(self) -> dict[str, datetime | None]:
        return {each.dialogue.digest: each.changed for each in self.analysis.conversations}


def _overlaps(stored: StoredSource, source: Source) -> bool:
    """Older evidence may quote only a piece of its sentence, and a model may quote it with its neighbours."""
    is_one_turn, quote = bool(source.said) or stored.transcript == source.transcript, stored.quote or ""
    return is_one_turn and bool(quote) and not stored.ran and (quote in source.quote or source.quote in quote)


def _moment(text: str | None, within_day: time) -> datetime | None:
    """A time, or a date at the given time of day."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        return (moment if "T" in (text or "") else datetime.combine(moment, within_day)).astimezone()
    return None
