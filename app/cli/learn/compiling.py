"""The steps from conversations to commits, as the commands that compile take them."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from skillbank.api.compile.drafts import HeldBack, compilation_for, left_out, screened, study_for
from skillbank.api.recall.notes import checkpoint_compacted
from skillbank.api.shapes import compilation_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.banks import is_restricted_bank
from skillbank.bank.door import Outcome, exclusive, submit
from skillbank.bank.store import Store
from skillbank.cli.learn.checklist import tick_lessons
from skillbank.cli.learn.drafter_choice import choose_drafter, offer_drafters
from skillbank.cli.learn.drafter_options import DrafterFlags
from skillbank.cli.learn.reviewer import Reviewer
from skillbank.cli.terminal.approval import Approval, report_outcome
from skillbank.cli.terminal.lessons import show_heading, show_triggers
from skillbank.cli.terminal.screen import Screen, note, say_json, warn
from skillbank.compiler.analysis import Analysis
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.pipeline import Compilation, Plan
from skillbank.compiler.placement import Skipped
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import Lesson
from skillbank.core.text import plural

_CANDIDATES = 8
CONSIDERED = 3 * _CANDIDATES
"""The candidates that are compared with the bank, to fill the checklist."""


@dataclass(frozen=True)
class Offered:
    """What became of a draft."""

    compilation: Compilation
    chosen: Sequence[Lesson] = ()
    declined: Sequence[Lesson] = ()
    skipped: Sequence[Skipped] = ()
    outcomes: Sequence[Outcome] = ()
    quit: bool = False

    def waiting(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Those that are still to be decided: not banked, declined or left out for a reason."""
        settled = [each.lesson for each in self.skipped if not isinstance(each, HeldBack)]
        closed = {source for lesson in [*self.declined, *settled] for source in lesson.sources}
        return [lesson for lesson in self.compilation.unsettled(lessons) if closed.isdisjoint(lesson.sources)]


@dataclass(frozen=True)
class CompileRun:
    store: Store
    drafting: DrafterFlags
    approval: Approval
    name: str | None = None
    force: bool = False
    traced: bool = False

    @property
    def screen(self) -> Screen:
        return self.approval.screen

    def drafter(self, count_tokens: Callable[[], int]) -> Drafter | None:
        if self.approval.asks:
            offer_drafters(self.drafting, count_tokens, self.screen)
        return choose_drafter(self.drafting)

    def study(self, dialogues: Sequence[Dialogue], drafter: Drafter | None) -> Analysis:
        """Draft, and show the triggers."""
        analysis = study_for(self.store, dialogues, drafter, self.force)
        for analysed in analysis.conversations:
            if analysed.triggers or len(analysis.conversations) == 1:
                show_heading(self.screen, analysed)
                show_triggers(self.screen, analysed)
        for dropped in analysis.draft.dropped:
            warn(f"dropped {dropped}.")
        if self.approval.may_write and checkpoint_compacted(self.store, analysis.conversations):
            note("Saved a private checkpoint, which `smb recall --resume` brings back.")
        return analysis

    def offer(self, analysis: Analysis) -> Offered:
        """Take a draft's lessons to the person, and what they approve through the door."""
        compilation = compilation_for(self.store, analysis, self.name, self.force)
        if self.approval.asks:
            with exclusive(self.store):
                pass  # ends the work of a killed run before the bank is read
        lessons, unticked = self._choose_lessons(compilation)
        if lessons is None:
            return Offered(compilation, quit=True)
        # Unattended runs queue up, so that each plans on what the one before committed.
        with exclusive(self.store) if self.approval.unattended else nullcontext():
            plan = self._plan(compilation, lessons)
            reviewer = Reviewer(self.screen, compilation, plan.proposals, self.traced)
            outcomes = self._submit(reviewer, plan)
        self._summarise(analysis, plan, outcomes)
        return Offered(compilation, lessons, [*unticked, *reviewer.refused], plan.skipped, outcomes, reviewer.quit)

    def finish(self, offers: Sequence[Offered], others: Sequence[Outcome] = (), **fields: object) -> None:
        """Print the JSON of the whole run. Exits 1 if the gate blocked a change."""
        outcomes = [*others, *(outcome for offered in offers for outcome in offered.outcomes)]
        if self.approval.as_json:
            conversations = [analysed for offered in offers for analysed in offered.compilation.study.conversations]
            skipped = [skipped for offered in offers for skipped in offered.skipped]
            say_json(compilation_json(conversations, outcomes, skipped) | fields)
        self.approval.conclude(outcomes)

    def _choose_lessons(self, compilation: Compilation) -> tuple[Sequence[Lesson] | None, Sequence[Lesson]]:
        """The lessons to compile, or None if the person quits; and the candidates that they left unticked."""
        draft = compilation.study.draft
        if not self.approval.asks or not compilation.study.due:
            return draft.lessons, ()
        if not (candidates := compilation.unsettled(draft.candidates[:CONSIDERED])[:_CANDIDATES]):
            return draft.lessons, ()
        unsettled = compilation.unsettled(draft.lessons)
        for skipped in compilation.plan([lesson for lesson in draft.lessons if lesson not in unsettled]).skipped:
            self.screen.line((left_out(skipped), "dim"))
        ticked = tick_lessons(self.screen, unsettled, candidates)
        kept = {lesson.sources for lesson in ticked or ()}  # Rewording changes the rest.
        return ticked, [candidate for candidate in candidates if candidate.sources not in kept]

    def _plan(self, compilation: Compilation, lessons: Sequence[Lesson]) -> Plan:
        """Where nobody is asked, an agent may be analysed. Naming the restricted bank is clearance."""
        plan = compilation.plan(lessons)
        if self.approval.asks:
            return plan
        return screened(plan, Banks(Path.cwd(), clearance=is_restricted_bank(self.store)), self.store)

    def _submit(self, reviewer: Reviewer, plan: Plan) -> list[Outcome]:
        changes, asks = [proposal.change for proposal in plan.proposals], self.approval.asks
        decide, dry_run = reviewer.ask if asks else reviewer.show, not self.approval.may_write
        outcomes = []
        try:
            for outcome in submit(changes, self.store, decide, dry_run=dry_run, strict=True):
                outcomes.append(outcome)
                if outcome.written:
                    reviewer.landed(outcome.review.change.name)
                report_outcome(self.screen, outcome, self.store)
                if reviewer.quit:
                    break
        finally:
            reviewer.report_kept_edits()
        return outcomes

    def _summarise(self, analysis: Analysis, plan: Plan, outcomes: Sequence[Outcome]) -> None:
        for skipped in plan.skipped:
            self.screen.line((left_out(skipped), "dim"))
        if not analysis.due:
            self.screen.line("No trigger fired, so nothing was drafted. --force drafts regardless.")
        elif not plan.proposals:
            self.screen.line(f"Nothing {'new' if plan.skipped else 'durable'} to learn, so nothing was written.")
        elif self.approval.asks and not any(outcome.written for outcome in outcomes):
            self.screen.line("Nothing was written.")
        if blocked := [outcome.review.change.name for outcome in outcomes if outcome.review.blocked]:
            note(f"The gate blocked {', '.join(blocked)}. On a terminal you can edit the draft or leave a lesson out.")
        if analysis.due and not self.approval.asks and (unsure := len(analysis.draft.candidates)):
            note(f"{plural(unsure, 'less certain candidate')} left out: run this on a terminal to tick any.")
