"""Put each entry of the inbox to the person. An entry leaves it only once it is dealt with."""

from collections.abc import Sequence
from dataclasses import replace

from skillbank.api.compile.inbox import noted_logs, source_of, unpack
from skillbank.api.compile.mining import backlog
from skillbank.api.govern.actions import Prepared, put
from skillbank.bank.commit import moved_paths
from skillbank.bank.door import Outcome, Review
from skillbank.bank.inbox import Entry, HandedIn, Inbox, Noted, Proposed
from skillbank.cli.learn.compiling import CompileRun, Offered
from skillbank.cli.learn.mining import offer_backlog, read_logs
from skillbank.cli.terminal.approval import report_outcome, show_review
from skillbank.cli.terminal.screen import warn
from skillbank.core.errors import InputError
from skillbank.core.text import plural

_OPTIONS = {"yes": "approve this change", "no": "drop it", "skip": "leave it for another time", "quit": "stop here"}


class InboxWalk:
    def __init__(self, run: CompileRun) -> None:
        self._run, self._screen, self._approval = run, run.screen, run.approval
        self._inbox = Inbox(run.store.root)
        self._offers: list[Offered] = []
        self._outcomes: list[Outcome] = []
        self._choice = "skip"

    def walk(self) -> None:
        """What agents left comes first, because a mined lesson in the same skill would make a proposal stale."""
        entries = self._inbox.entries()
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
            if isinstance(entry, Proposed):
                self._proposed(entry)
            elif isinstance(entry, HandedIn):
                self._handed_in(entry)
            elif not isinstance(entry, Noted):
                self._unusable(entry, f"The inbox entry {entry.id} is damaged, or was written by a newer smb.")
        if not self._stopped:
            self._noted([entry for entry in entries if isinstance(entry, Noted)])
        if not (entries or self._offers):
            self._screen.line("Nothing waits for review.")
        self._run.finish(self._offers, self._outcomes)

    @property
    def _stopped(self) -> bool:
        return self._choice == "quit" or any(offered.quit for offered in self._offers)

    def _noted(self, entries: Sequence[Noted]) -> None:
        logs = noted_logs(self._run.store, entries)
        if not read_logs(self._run, list({log for log in logs.values() if log})):
            return
        for entry, log in logs.items():
            if log is None:
                warn(f"the log of a noted conversation is not there: {entry.path or entry.session}")
            if not self._approval.dry_run:
                self._inbox.drop(entry)  # Its lessons are in the backlog now.
        if ranked := backlog(self._run.store):
            self._offers.append(offer_backlog(self._run, ranked))
        elif any(logs.values()):
            self._screen.line("Nothing new to learn.")

    def _proposed(self, entry: Proposed) -> None:
        change, store, self._choice = entry.change, self._run.store, "skip"
        self._screen.line(("\nProposed by an agent: ", "yellow"), entry.origin)
        self._screen.line(f"To {change.action} {change.name}: {change.reason}")
        if moved := moved_paths(change, store):
            self._unusable(entry, f"It is stale and cannot be approved: {min(moved)} has changed since.")
            return
        outcome = put(Prepared(store, change), self._decide, dry_run=not self._approval.asks)
        report_outcome(self._screen, outcome, store)
        self._outcomes.append(outcome)
        if outcome.written or self._choice in ("yes", "no"):
            self._inbox.drop(entry)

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
        self._screen.line(source_of(entry))
        try:
            dialogues, drafter = unpack(entry)
        except InputError as error:
            self._unusable(entry, str(error))
            return
        analysis = replace(self._run, force=True).study(dialogues, drafter)
        self._offers.append(offered := self._run.offer(analysis))
        seen_all = self._approval.asks and not offered.quit
        if seen_all and not offered.waiting([*analysis.draft.lessons, *offered.chosen]):
            self._inbox.drop(entry)

    def _unusable(self, entry: Entry, why: str) -> None:
        self._screen.line((why, "red"))
        if not self._approval.asks:
            self._screen.line("Run `smb review` on a terminal to drop it.")
        elif self._screen.choose("Drop it?", {"yes": "take it out of the inbox", "no": "keep it"}) == "yes":
            self._inbox.drop(entry)
