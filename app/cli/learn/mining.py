"""From agents' logs to a walk through the diffs, as `mine` and `review` take it."""

import sys
from collections.abc import Sequence

import click

from skillbank.api.compile.mining import Miner, settle
from skillbank.api.shapes import Json
from skillbank.cli.learn.compiling import CONSIDERED, CompileRun, Offered
from skillbank.cli.terminal.lessons import show_lesson
from skillbank.cli.terminal.screen import can_ask, note, warn
from skillbank.compiler.drafters.model.drafter import ModelDrafter
from skillbank.compiler.mining.backlog import Recurrence, as_study
from skillbank.compiler.transcripts.discover import LogFile
from skillbank.core.errors import InputError
from skillbank.core.text import plural


def read_logs(run: CompileRun, logs: Sequence[LogFile]) -> bool:
    """Mine those that are new. False if the person would not have them sent to a model."""
    if not logs:
        return True
    local = Miner(run.store)
    miner = Miner(run.store, run.drafter(lambda: local.tokens(logs)))
    unread = list(logs) if run.force else miner.unread(logs)
    if unread and isinstance(miner.drafter, ModelDrafter):
        cost = f"{plural(len(unread), 'conversation')}, about {plural(miner.tokens(unread), 'token')} in all"
        note(f"To be sent to {miner.drafter.model.destination}: {cost}.")
        if not _may_send(run):
            return False
    warnings: list[str] = []
    hidden = not (unread and sys.stderr.isatty())
    with click.progressbar(length=len(unread), label="Reading", show_pos=True, hidden=hidden, file=sys.stderr) as bar:
        for count in miner.mine(unread, warnings.append):
            bar.update(count)
    for warning in warnings:
        warn(warning)
    seen = f", and skipped {len(logs) - len(unread):,} read before" * (len(unread) < len(logs))
    run.screen.line(f"Read {plural(len(unread), 'conversation')}{seen}.")
    return True


def offer_backlog(run: CompileRun, ranked: Sequence[Recurrence]) -> Offered:
    analysis = as_study(ranked)
    if not (run.approval.asks and analysis.draft.candidates):  # Else the checklist shows them.
        for number, lesson in enumerate(analysis.draft.lessons, 1):
            show_lesson(run.screen, lesson, f"{number:>3}. ")
    offered = run.offer(analysis)
    if run.approval.may_write:
        considered = [*analysis.draft.lessons, *analysis.draft.candidates[:CONSIDERED]]
        decided = set(considered) - set(offered.waiting(considered))
        settle(run.store, (each for each in ranked if each.lesson in decided))
    return offered


def ranking_json(ranked: Sequence[Recurrence]) -> list[Json]:
    return [{"text": each.lesson.text, "conversations": each.conversations} for each in ranked if each.sure]


def _may_send(run: CompileRun) -> bool:
    if can_ask() and not run.approval.yes:
        return run.screen.choose("Send them?", {"yes": "send them", "no": "send nothing"}) == "yes"
    if run.approval.yes or run.approval.dry_run:
        return True
    raise InputError("Nothing was sent: there is no terminal to ask on. Pass --yes, or use --drafter local.")
