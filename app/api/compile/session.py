"""One draft on its way into one bank. The terminal, the page, MCP and the Python API all compile through this.

A shell that can wait for the person calls `run` with its `Reviewer`. The page cannot wait, so it takes the same steps
one request at a time: `plan`, `review`, then `approve` or `reject`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import filterfalse, groupby
from typing import Literal

from skillbank.api.compile.destinations import Destinations
from skillbank.api.compile.drafting import analyse_for, closing_pass, regrouped
from skillbank.api.compile.reviewer import Answer, Move, Redirect, Reviewer, Ticks
from skillbank.api.proposal import Proposal
from skillbank.api.recall.notes import checkpoint_compacted
from skillbank.api.skill_lookup import Banks
from skillbank.bank.door import submit
from skillbank.bank.recovery import exclusive
from skillbank.bank.review import Outcome, Review
from skillbank.bank.state import reject_lessons, unreject_lessons
from skillbank.bank.store import Store
from skillbank.compiler.analysis import Analysis
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.items import rejection_of
from skillbank.compiler.placement import Placement, Skipped
from skillbank.compiler.remarks import remarks_on
from skillbank.compiler.render import edited
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.change import Change
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import SKILL_FILE
from skillbank.core.lesson import Lesson
from skillbank.core.names import require_skill_name
from skillbank.core.pair import Choose, Pair, ask_nobody

MOST_CANDIDATES = 10

Verdict = Literal["approved", "rejected", "dismissed"]


@dataclass(frozen=True)
class Result:
    analysis: Analysis
    proposals: Sequence[Proposal] = ()
    skipped: Sequence[Skipped] = ()
    withheld: Mapping[str, str] = field(default_factory=dict)
    """The skills that the scope gate hides, each with its reason. Their lessons wait for the person on a terminal."""
    outcomes: Sequence[Outcome] = ()
    quit: bool = False
    checkpointed: bool = False

    @property
    def decided(self) -> list[tuple[Proposal, Outcome]]:
        """Those that were put to the person stand first among the proposals."""
        return list(zip(self.proposals, self.outcomes, strict=False))

    @property
    def pairs(self) -> list[Pair]:
        return [pair for proposal in self.proposals for pair in proposal.pairs]


@dataclass
class CompileSession:
    store: Store
    analysis: Analysis
    gate: Banks | None
    """Hides the skills that the reader may not see. None only for a person on their own terminal."""
    name: str | None = None
    """The skill that takes every new lesson."""
    force: bool = False
    """Offer again what was rejected, forgotten or replaced."""
    on_decided: Callable[[Sequence[Lesson], bool], None] | None = None
    """For a draft from the inbox: gets the lessons that are dealt with, and whether that is all of them."""
    _ticks: Ticks = field(default_factory=dict)
    _thinned: set[str | None] = field(default_factory=set)
    """The skills from which the person took a lesson, and which a model's description may no longer fit."""
    _left_out: list[Lesson] = field(default_factory=list)
    _answered: dict[Lesson, Verdict] = field(default_factory=dict)

    @classmethod
    def start(
        cls,
        store: Store,
        dialogues: Sequence[Dialogue],
        drafter: Drafter | None,
        gate: Banks | None,
        name: str | None = None,
        force: bool = False,
    ) -> "CompileSession":
        analysis = analyse_for(store, dialogues, drafter, force)
        if drafter and len(dialogues) > 1:
            analysis = regrouped(analysis, closing_pass(store, analysis, drafter, force))
        return cls(store, analysis, gate, name, force)

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The sure ones that are not in the bank and were not rejected."""
        return [lesson for lesson in self.analysis.draft.lessons if lesson in self._unsettled_at_start]

    @cached_property
    def candidates(self) -> list[Lesson]:
        """The best of the less certain ones, likewise."""
        unsettled = [lesson for lesson in self.analysis.draft.candidates if lesson in self._unsettled_at_start]
        return unsettled[:MOST_CANDIDATES]

    @cached_property
    def set_aside(self) -> dict[Skipped, bool]:
        """What was drafted and is not offered, each with whether `forced` would offer it."""
        settled = [lesson for lesson in self._drafted if lesson not in self._unsettled_at_start]
        again = self.forced()._unsettled_at_start if settled else set()
        told = [lesson for lesson in settled if lesson in again or lesson in self.analysis.draft.lessons]
        return {each: each.lesson in again for each in self._destinations.place(told, ask_nobody)[1]}

    def forced(self) -> "CompileSession":
        """A new start on the same draft, with what was rejected, forgotten or replaced."""
        return CompileSession(self.store, self.analysis, self.gate, self.name, force=True, on_decided=self.on_decided)

    def run(self, reviewer: Reviewer, *, dry_run: bool = False) -> Result:
        """From the draft to commits."""
        checkpointed = not dry_run and checkpoint_compacted(self.store, self.analysis.conversations)
        # Runs that wait for nobody queue up, so that each plans on what the one before committed.
        with nullcontext() if dry_run or reviewer.waits else exclusive(self.store):
            ticks = reviewer.tick(self.lessons, self.candidates if self.analysis.due else ())
            if ticks is None:
                return Result(self.analysis, quit=True, checkpointed=checkpointed)
            result = self._submit(self.plan(ticks, reviewer.choose), reviewer, dry_run)
        if not dry_run:
            self._tell_decided()
        return replace(result, checkpointed=checkpointed)

    def plan(self, ticks: Ticks, choose: Choose = ask_nobody, redirects: Sequence[Redirect] = ()) -> Result:
        """The changes that the ticked lessons make to the bank as it is now. Nothing is validated or written."""
        offered = set(self.lessons)
        settled = [lesson for lesson in self.analysis.draft.lessons if lesson not in offered]
        unanswered = [lesson for lesson in ticks.values() if lesson and not self.verdict_on(lesson)]
        placements, skipped = self._destinations.place(
            [*settled, *unanswered], lambda pair: None if self._is_hidden(pair) else choose(pair)
        )
        self._thinned = {lesson.skill for lesson in offered if lesson.personal or not ticks.get(lesson)}
        self._thinned |= {each.lesson.skill for each in placements if each.lesson.personal}
        for redirect in redirects:
            placements = self._redirected(placements, redirect)
        self._ticks, self._left_out = ticks, [each.lesson for each in skipped]
        denials = (
            (each.skill, self._denial(each.skill, self._destinations.store_for(each.lesson))) for each in placements
        )
        withheld = {skill: reason for skill, reason in denials if reason}
        for placement in (each for each in placements if each.skill in withheld):
            why = f"{placement.skill} is withheld: {withheld[placement.skill]}"
            skipped.append(
                Skipped(placement.lesson, f"{why}. Run this on a terminal, or name another skill with --name")
            )
        proposals = self._proposals([each for each in placements if each.skill not in withheld])
        return Result(self.analysis, proposals, skipped, withheld)

    def review(self, proposals: Sequence[Proposal]) -> list[Review]:
        """Validate, and write nothing."""
        return [outcome.review for outcome in self._through_door(proposals, lambda _: False)]

    def approve(self, proposal: Proposal) -> Outcome:
        """The door validates again, and refuses if a file of the change has moved since."""
        (outcome,) = self._through_door([proposal], lambda _: True)
        if outcome.written:
            checkpoint_compacted(self.store, self.analysis.conversations)
            self._note_approved(proposal)
            self._tell_decided()
        return outcome

    def reject(self, placements: Sequence[Placement]) -> None:
        """Do not offer these lessons again. To reject more evidence for a rule is not to reject the rule."""
        new = (each.lesson for each in placements if each.action != "confirm")
        reject_lessons(self.store.repository, list(map(rejection_of, new)))
        self._answered |= {placement.lesson: "rejected" for placement in placements}
        self._tell_decided()

    def dismiss(self) -> None:
        """Take the draft out of the inbox. Unlike `reject`, this does not stop another compile from offering it."""
        self._answered |= dict.fromkeys([*self.lessons, *self.candidates], "dismissed")
        self._ticks = {}
        self._tell_decided()

    def verdict_on(self, lesson: Lesson) -> Verdict | None:
        """What the person has answered in this session."""
        return next((verdict for each, verdict in self._answered.items() if _is_placed_as(lesson, each)), None)

    def edit(self, proposal: Proposal, data: bytes) -> Proposal:
        """With the person's own `SKILL.md`."""
        compiled = proposal.unedited or proposal.change
        change = edited(compiled, data)
        return replace(
            proposal, change=change, notes=self._notes(proposal.store, change, proposal.placements), unedited=compiled
        )

    def only(self, proposal: Proposal, placements: Sequence[Placement]) -> Proposal:
        """With some of its lessons."""
        if len(placements) < len(proposal.placements):
            self._thinned.add(proposal.change.name)
        return self._proposals(placements)[0]

    def store_for(self, proposal: Proposal) -> Store:
        """For a caller that takes the proposal through the door itself."""
        return self._destinations.writable(proposal.store)

    def check_move(self, move: Move) -> None:
        if move.skill not in self.skill_names:
            require_skill_name(move.skill)
        if reason := self._denial(move.skill, self.store):
            raise InputError(f"{move.skill} is withheld: {reason}.")

    @property
    def skill_names(self) -> list[str]:
        """Those that a lesson can be moved to without making a new one."""
        documents = self.store.documents(elsewhere=True).items()
        return sorted(name for name, own in documents if not (self.gate and self.gate.denial(self.store, name, own)))

    def _redirected(self, placements: Sequence[Placement], redirect: Redirect) -> list[Placement]:
        if isinstance(redirect, Move):
            self.check_move(redirect)
        result = []
        for each in placements:
            if each.lesson.text != redirect.lesson or each.action == "confirm":
                now = [each]
            elif isinstance(redirect, Move):
                now = [self._destinations.moved(each, redirect.skill) if each.action == "add" else each]
            else:
                lesson = replace(each.lesson, reach=redirect.reach, paths=redirect.paths, personal=redirect.personal)
                now = self._destinations.with_lesson(each, lesson)
            self._thinned |= {each.skill} - {own.skill for own in now}
            result += now
        return result

    def _submit(self, plan: Result, reviewer: Reviewer, dry_run: bool) -> Result:
        waiting, decided = list(plan.proposals), list[Proposal]()
        outcomes, answers = list[Outcome](), list[Answer | Redirect]()

        def decide(review: Review) -> Change | bool:
            answer = reviewer.decide(review, waiting[0])
            if isinstance(answer, Proposal):
                waiting[0] = answer
                return answer.change
            answers.append(answer)
            if answer == "no" and not dry_run:
                self.reject(waiting[0].placements)
            return answer == "yes"

        while waiting and "quit" not in answers:
            for outcome in self._through_door(list(waiting), decide, dry_run):
                if not isinstance(redirect := answers[-1], str):
                    waiting = self._proposals(
                        self._redirected([p for own in waiting for p in own.placements], redirect)
                    )
                    break
                decided.append(waiting.pop(0))
                outcomes.append(outcome)
                reviewer.report(outcome, decided[-1])
                if outcome.written:
                    self._note_approved(decided[-1])
                if "quit" in answers:
                    break
        return replace(plan, proposals=[*decided, *waiting], outcomes=outcomes, quit="quit" in answers)

    def _through_door(
        self, proposals: Sequence[Proposal], decide: Callable[[Review], Change | bool], dry_run: bool = False
    ) -> Iterator[Outcome]:
        """A compiled change may not bring in a warning either."""
        for store, own in groupby(proposals, key=lambda proposal: proposal.store):
            target = store if dry_run else self._destinations.writable(store)
            yield from submit([proposal.change for proposal in own], target, decide, dry_run=dry_run, strict=True)

    def _proposals(self, placements: Sequence[Placement]) -> list[Proposal]:
        proposals = []
        for store, change, placed in self._destinations.changes(placements, self._thinned):
            own = [replace(each, pairs=tuple(filterfalse(self._is_hidden, each.pairs))) for each in placed]
            pairs = [pair for placement in own for pair in placement.pairs]
            proposals.append(Proposal(store, change, self._notes(store, change, own), pairs, own))
        return proposals

    def _notes(self, store: Store, change: Change, placements: Sequence[Placement]) -> list[str]:
        whose = (
            []
            if store is self.store
            else [f"This is about you, so it goes to {store.root / change.folder}, for all your projects."]
        )
        return [*whose, *(note for each in placements for note in each.notes), *remarks_on(change)]

    def _note_approved(self, proposal: Proposal) -> None:
        lessons = [placement.lesson for placement in proposal.placements]
        self._answered |= dict.fromkeys(lessons, "approved")
        if self.force:
            unreject_lessons(self.store.repository, map(rejection_of, lessons))

    def _tell_decided(self) -> None:
        if self.on_decided is None:
            return
        waiting = {lesson for lesson in self._destinations.unsettled(self._drafted) if not self._is_dealt_with(lesson)}
        # Candidates beyond the limit were never shown, and do not keep an entry in the inbox.
        is_done = waiting.isdisjoint([*self.lessons, *self.candidates])
        self.on_decided([lesson for lesson in self._drafted if lesson not in waiting], is_done)

    def _is_dealt_with(self, lesson: Lesson) -> bool:
        ticked = self._ticks.get(lesson, lesson)
        if ticked is None:  # A sure lesson waits for a yes or a no.
            return lesson in self.candidates
        return any(_is_placed_as(ticked, each) for each in (*self._answered, *self._left_out))

    def _denial(self, skill: str, store: Store) -> str | None:
        file = self.gate and store.file(f"{store.folder_of(skill)}/{SKILL_FILE}")
        return self.gate.denial(store, skill, SkillDocument.of(file)) if self.gate and file else None

    def _is_hidden(self, pair: Pair) -> bool:
        return any(self._denial(pair.where, store) for store in self._destinations.stores)

    @property
    def _drafted(self) -> list[Lesson]:
        return [*self.analysis.draft.lessons, *self.analysis.draft.candidates]

    @cached_property
    def _unsettled_at_start(self) -> set[Lesson]:
        return set(self._destinations.unsettled(self._drafted))

    @cached_property
    def _destinations(self) -> Destinations:
        return Destinations(self.store, self.analysis, self.name, self.force)


def _is_placed_as(lesson: Lesson, placed: Lesson) -> bool:
    """Placement may have given it fewer sources, or more. One sentence may also teach two lessons."""
    return placed.text == lesson.text and not set(placed.sources).isdisjoint(lesson.sources)
