"""Show a change with its findings, and report what became of it. Every command that writes a skill does this."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skillbank.api.proposal import Proposal, put
from skillbank.api.shapes import outcome_json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.banks import is_restricted_bank
from skillbank.bank.block.sync import Sync
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.cli.terminal.changes import show_change
from skillbank.cli.terminal.pairs import ask_pair, show_pairs
from skillbank.cli.terminal.screen import Screen, can_ask, note, say_json, warn
from skillbank.core.errors import InputError
from skillbank.core.pair import Choice, Pair
from skillbank.validator.reporters import render_text


@dataclass(frozen=True)
class Approval:
    """How a command was told to get consent: --yes, --dry-run, or by asking."""

    yes: bool = False
    dry_run: bool = False
    as_json: bool = False

    @property
    def asks(self) -> bool:
        return can_ask() and not self.yes and not self.dry_run

    @property
    def unattended(self) -> bool:
        return self.yes and not self.dry_run

    @property
    def may_write(self) -> bool:
        return self.asks or self.unattended

    @property
    def has_answer(self) -> bool:
        """Whether a flag or a terminal can say what becomes of a change."""
        return self.asks or self.yes or self.dry_run

    @property
    def screen(self) -> Screen:
        return Screen(stderr=self.as_json)

    def gate(self, store: Store) -> Banks | None:
        """Where nobody is asked, an agent may be reading. Naming the restricted bank is clearance."""
        return None if self.asks else Banks(Path.cwd(), clearance=is_restricted_bank(store))

    def choose(self, pair: Pair) -> Choice | None:
        return ask_pair(self.screen, pair) if self.asks else None

    def decide(self, review: Review, notes: Sequence[str] = (), pairs: Sequence[Pair] = (), question: str = "") -> bool:
        show_review(self.screen, review)
        show_pairs(self.screen, pairs)
        show_notes(self.screen, notes)
        if review.blocked or not self.asks:
            return self.unattended
        return (
            self.screen.choose(question or f"Commit {review.change.name}?", {"yes": "approve", "no": "leave it"})
            == "yes"
        )

    def offer(self, proposal: Proposal, question: str = "") -> Outcome:
        """Show a change with its notes, and commit it if the person agrees."""
        outcome = put(
            proposal,
            lambda review: self.decide(review, proposal.notes, proposal.pairs, question),
            dry_run=not self.may_write,
        )
        report_outcome(self.screen, outcome, proposal.store)
        return outcome

    def carry_out(self, proposal: Proposal) -> Outcome:
        """`offer` and `finish`, for a command that makes one change."""
        outcome = self.offer(proposal)
        self.finish(outcome, notes=proposal.notes, pairs=list(map(pair_json, proposal.pairs)))
        return outcome

    def offer_sync(self, planned: Sync, store: Store) -> bool:
        """Show edits to instruction files, and write them if the person agrees."""
        paths = ", ".join(planned.change.paths)
        self.screen.diff(planned.change.diff())
        for text in planned.warnings:
            warn(text)
        approved = bool(paths) and self.unattended
        if paths and self.asks:
            approved = self.screen.choose(f"Write {paths}?", {"yes": "write", "no": "leave them"}) == "yes"
        if approved:
            planned.apply(store)
            self.screen.line(("Wrote ", "green"), paths, ".")
        return approved

    def finish(self, *outcomes: Outcome, **fields: object) -> None:
        """Print the JSON of the whole run, and `conclude`."""
        if self.as_json:
            say_json({**fields, "changes": [outcome_json(outcome) for outcome in outcomes]})
        self.conclude(outcomes)

    def conclude(self, outcomes: Sequence[Outcome]) -> None:
        """Exit 1 if the gate blocked a change, and 2 if nobody could be asked."""
        if any(each.review.blocked or (each.written and each.written.is_spoilt) for each in outcomes):
            raise SystemExit(1)
        if outcomes:
            self.require_answer()

    def require_answer(self) -> None:
        if not self.has_answer:
            raise InputError("Nothing was written: there is no terminal to ask on. Pass --yes to approve.")


def show_review(screen: Screen, review: Review, *, compiled: bool = False) -> None:
    screen.line()
    show_change(screen, review.change, compiled=compiled)
    if review.reports:
        screen.line()
        screen.rendered(render_text(review.reports, colour=screen.colour))
    if review.blocked and all(report.ok for report in review.reports):
        screen.line(("Blocked: smb does not write a skill with a new warning.", "red"))
    for text in review.notes:
        warn(text)


def show_notes(screen: Screen, notes: Sequence[str]) -> None:
    for text in notes:
        screen.line(("Note: ", "yellow"), text)


def report_outcome(screen: Screen, outcome: Outcome, store: Store) -> None:
    name, written = outcome.review.change.name, outcome.written
    if written is None:
        return
    if written.commit:
        where = f" to {store.branch}" * bool(store.branch) + f" in {store.repository.root}" * bool(store.top)
        screen.line(("Committed ", "green"), f"{name}{where} as {written.commit[:7]}.")
    else:
        screen.line(("Wrote ", "green"), f"{outcome.review.change.folder}, and left it uncommitted.")
    for text in written.notes:
        note(f"note: {text}")
