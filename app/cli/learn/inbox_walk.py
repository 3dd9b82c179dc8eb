"""Put each entry of the inbox to the person. An entry leaves it only once it is dealt with."""

from collections.abc import Sequence

from skillbank.api.compile import inbox
from skillbank.api.compile.mining import backlog
from skillbank.api.compile.session import Result
from skillbank.api.proposal import put
from skillbank.bank.inbox import Entry, HandedIn, Noted, Proposed
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.cli.learn.drafter_options import DrafterFlags
from skillbank.cli.learn.mining import offer_backlog, read_logs
from skillbank.cli.learn.results import finish, show_analysis
from skillbank.cli.learn.reviewer import run_session
from skillbank.cli.terminal.approval import Approval, report_outcome, show_review
from skillbank.cli.terminal.screen import warn
from skillbank.core.errors import InputError
from skillbank.core.text import plural

_OPTIONS = {"yes": "approve this change", "no": "drop it", "skip": "leave it for another time", "quit": "stop here"}


class InboxWalk:
    def __init__(self, store: Store, drafting: DrafterFlags, approval: Approval) -> None:
        self._store, self._drafting, self._approval, self._screen = store, drafting, approval, approval.screen
        self._results: list[Result] = []
        self._outcomes: list[Outcome] = []
        self._choice = "skip"

    def walk(self) -> None:
        """What agents left comes first, because a mined lesson in the same skill would make a proposal stale."""
        entries = inbox.waiting(self._store)
        held = [entry for entry in entries if isinstance(entry, Proposed | HandedIn) and self._approval.unattended]
        if held:  # an agent with a shell can pass --yes too
            self._screen.line(
                f"Left {plural(len(held), 'proposal')} from agents waiting: --yes approves none. "
                "Run `smb review` on a terminal."
            )
        for entry in sorted(
            (entry for entry in entries if entry not in held), key=lambda entry: not isinstance(entry, Proposed)
        ):
            if self._stopped:
                break
            if isinstance(entry, HandedIn):
                self._handed_in(entry)
            elif not isinstance(entry, Noted):
                self._proposed(entry)
        if not self._stopped:
            self._noted([entry for entry in entries if isinstance(entry, Noted)])
        if not (entries or self._results):
            self._screen.line("Nothing waits for review.")
        finish(self._approval, self._results, self._outcomes)

    @property
    def _stopped(self) -> bool:
        return self._choice == "quit" or any(result.quit for result in self._results)

    def _noted(self, entries: Sequence[Noted]) -> None:
        logs = inbox.noted_logs(self._store, entries)
        if not read_logs(self._store, list({log for log in logs.values() if log}), self._drafting, self._approval):
            return
        for warning in inbox.close_noted(self._store, logs, dry_run=self._approval.dry_run):
            warn(warning)
        if ranked := backlog(self._store):
            self._results.append(offer_backlog(self._store, ranked, self._approval))
        elif any(logs.values()):
            self._screen.line("Nothing new to learn.")

    def _proposed(self, entry: Entry) -> None:
        self._choice = "skip"
        if isinstance(entry, Proposed):
            self._screen.line(("\nProposed by an agent: ", "yellow"), entry.origin)
            self._screen.line(f"To {entry.change.action} {entry.change.name}: {entry.change.reason}")
        try:
            proposal = inbox.open_proposed(self._store, entry)
        except InputError as error:
            self._unusable(entry, str(error))
            return
        outcome = put(proposal, self._decide, dry_run=not self._approval.asks)
        report_outcome(self._screen, outcome, self._store)
        self._outcomes.append(outcome)
        if outcome.written or self._choice in ("yes", "no"):
            inbox.drop(self._store, entry)

    def _decide(self, review: Review) -> bool:
        show_review(self._screen, review)
        if not self._approval.asks:
            return False
        options = {word: meaning for word, meaning in _OPTIONS.items() if not (review.blocked and word == "yes")}
        name = review.change.name
        self._choice = self._screen.choose(
            f"{name} is blocked. What now?" if review.blocked else f"Commit {name}?", options
        )
        return self._choice == "yes"

    def _handed_in(self, entry: HandedIn) -> None:
        self._screen.line(("\nHanded in by an agent: ", "yellow"), entry.origin)
        self._screen.line(inbox.source_of(entry))
        try:
            session = inbox.open_handed_in(self._store, entry, self._approval.gate(self._store))
        except InputError as error:
            self._unusable(entry, str(error))
            return
        show_analysis(self._screen, session.analysis)
        self._results.append(run_session(session, self._approval))

    def _unusable(self, entry: Entry, why: str) -> None:
        self._screen.line((why, "red"))
        if not self._approval.asks:
            self._screen.line("Run `smb review` on a terminal to drop it.")
        elif self._screen.choose("Drop it?", {"yes": "take it out of the inbox", "no": "keep it"}) == "yes":
            inbox.drop(self._store, entry)
