"""From agents' logs to a walk through the diffs, as `mine` and `review` take it."""

import sys
from collections.abc import Sequence

import click

from skillbank.api.compile.drafting import destination_of
from skillbank.api.compile.mining import Miner, open_backlog
from skillbank.api.compile.session import Result
from skillbank.api.compile.types import LogFile, Recurrence
from skillbank.api.shapes import Json
from skillbank.bank.store import Store
from skillbank.cli.learn.drafter_choice import drafter_for
from skillbank.cli.learn.drafter_options import DrafterFlags
from skillbank.cli.learn.reviewer import run_session
from skillbank.cli.terminal.approval import Approval
from skillbank.cli.terminal.lessons import show_lesson
from skillbank.cli.terminal.screen import can_ask, note, warn
from skillbank.core.errors import InputError
from skillbank.core.text import plural


def read_logs(
    store: Store, logs: Sequence[LogFile], drafting: DrafterFlags, approval: Approval, force: bool = False
) -> bool:
    """Mine those that are new. False if the person would not have them sent to a model."""
    if not logs:
        return True
    miner = Miner(store, drafter_for(drafting, approval, lambda: Miner(store).tokens(logs)))
    unread = list(logs) if force else miner.unread(logs)
    if unread and (destination := destination_of(miner.drafter)):
        cost = f"{plural(len(unread), 'conversation')}, about {plural(miner.tokens(unread), 'token')} in all"
        note(f"To be sent to {destination}: {cost}.")
        if not _may_send(approval):
            return False
    warnings: list[str] = []
    hidden = not (unread and sys.stderr.isatty())
    with click.progressbar(length=len(unread), label="Reading", show_pos=True, hidden=hidden, file=sys.stderr) as bar:
        for count in miner.mine(unread, warnings.append):
            bar.update(count)
    for warning in warnings:
        warn(warning)
    seen = f", and skipped {len(logs) - len(unread):,} read before" * (len(unread) < len(logs))
    approval.screen.line(f"Read {plural(len(unread), 'conversation')}{seen}.")
    return True


def offer_backlog(store: Store, ranked: Sequence[Recurrence], approval: Approval, force: bool = False) -> Result:
    session = open_backlog(store, ranked, approval.gate(store), force)
    if not (approval.asks and session.analysis.draft.candidates):  # Else the checklist shows them.
        for number, lesson in enumerate(session.lessons, 1):
            show_lesson(approval.screen, lesson, f"{number:>3}. ")
    return run_session(session, approval)


def ranking_json(ranked: Sequence[Recurrence]) -> list[Json]:
    return [{"text": each.lesson.text, "conversations": each.conversations} for each in ranked if each.sure]


def _may_send(approval: Approval) -> bool:
    if can_ask() and not approval.yes:
        return approval.screen.choose("Send them?", {"yes": "send them", "no": "send nothing"}) == "yes"
    if approval.yes or approval.dry_run:
        return True
    raise InputError("Nothing was sent: there is no terminal to ask on. Pass --yes, or use --drafter local.")
