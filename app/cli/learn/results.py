"""What the commands that compile print before the review, and after it."""

from collections.abc import Sequence

import click

from skillbank.api.compile.session import Result
from skillbank.api.compile.types import Analysis
from skillbank.api.shapes import compilation_json
from skillbank.bank.block.carry import files_with_block
from skillbank.bank.block.sync import plan_sync
from skillbank.bank.review import Outcome
from skillbank.bank.state import is_first_offer
from skillbank.bank.store import Store
from skillbank.cli.terminal.approval import Approval
from skillbank.cli.terminal.lessons import show_heading, show_triggers
from skillbank.cli.terminal.screen import Screen, note, say_json, warn
from skillbank.core.errors import SmbError
from skillbank.core.text import plural

_CORRECTIONS_A_LESSON = 3  # A model drafter finds about one rule in so many.


def show_analysis(screen: Screen, analysis: Analysis) -> None:
    for analysed in analysis.conversations:
        if analysed.triggers or len(analysis.conversations) == 1:
            show_heading(screen, analysed)
            show_triggers(screen, analysed)
    for dropped in analysis.draft.dropped:
        warn(f"dropped {dropped}.")


def show_result(approval: Approval, result: Result) -> None:
    screen, analysis = approval.screen, result.analysis
    if result.checkpointed:
        note("Saved a private checkpoint, which `smb recall --resume` brings back.")
    for skipped in result.skipped:
        screen.line((str(skipped), "dim"))
    if not analysis.due:
        screen.line("No trigger fired, so nothing was drafted. --force drafts regardless.")
    elif not (result.proposals or result.quit):
        screen.line(f"{_why_nothing(result, approval.asks)}, so nothing was written.")
    elif approval.asks and not any(outcome.written for outcome in result.outcomes):
        screen.line("Nothing was written.")
    if blocked := [outcome.review.change.name for outcome in result.outcomes if outcome.review.blocked]:
        note(f"The gate blocked {', '.join(blocked)}. On a terminal you can edit the draft or leave a lesson out.")
    if analysis.due and not approval.asks and (unsure := len(analysis.draft.candidates)):
        note(f"{plural(unsure, 'less certain candidate')} left out: run this on a terminal to tick any.")
    suggest_agent(analysis)


def _why_nothing(result: Result, was_asked: bool) -> str:
    if result.skipped:
        return "Nothing new to learn"
    draft = result.analysis.draft
    return "No lesson is ticked" if was_asked and (draft.lessons or draft.candidates) else "Nothing durable to learn"


def suggest_agent(analysis: Analysis) -> None:
    corrections = sum(len(analysed.corrections) for analysed in analysis.conversations)
    is_little = corrections >= _CORRECTIONS_A_LESSON * (len(analysis.draft.lessons) + 1)
    if is_little and analysis.drafter.startswith("local"):
        note(
            f"hint: The local drafter is sure of little in {corrections} corrections. "
            "Your agent finds more: have it answer `smb prompt`, and pass its reply with --answer."
        )


def finish(approval: Approval, results: Sequence[Result], others: Sequence[Outcome] = (), **fields: object) -> None:
    """Print the JSON of the whole run. Exits 1 if the gate blocked a change."""
    stores = (proposal.store for result in results for proposal, outcome in result.decided if outcome.written)
    if store := next((store for store in stores if not (store.top or store.branch)), None):
        _suggest_block(approval, store)
    if approval.as_json:
        say_json(compilation_json(results, others) | fields)
    approval.conclude([*others, *(outcome for result in results for outcome in result.outcomes)])


def _suggest_block(approval: Approval, store: Store) -> None:
    if files_with_block(store):
        return
    if not approval.asks:
        note(
            "hint: Agents often do not load a skill. `smb sync` puts its rules into AGENTS.md, which they always read."
        )
    elif is_first_offer(store.repository, "block"):
        approval.screen.line(
            "\nAgents often do not load a skill, but they always read AGENTS.md. smb can keep this there:"
        )
        try:
            if not approval.offer_sync(plan_sync(store), store):
                note("`smb sync` offers it again.")
        except (SmbError, click.Abort) as error:  # The skill is committed, whatever becomes of this.
            note(str(error))
