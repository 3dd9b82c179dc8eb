"""What the commands that compile print before the review, and after it."""

from collections.abc import Sequence

from skillbank.api.compile.session import Result
from skillbank.api.compile.types import Analysis
from skillbank.api.shapes import compilation_json
from skillbank.bank.review import Outcome
from skillbank.cli.terminal.approval import Approval
from skillbank.cli.terminal.lessons import show_heading, show_triggers
from skillbank.cli.terminal.screen import Screen, note, say_json, warn
from skillbank.core.text import plural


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
        screen.line(f"Nothing {'new' if result.skipped else 'durable'} to learn, so nothing was written.")
    elif approval.asks and not any(outcome.written for outcome in result.outcomes):
        screen.line("Nothing was written.")
    if blocked := [outcome.review.change.name for outcome in result.outcomes if outcome.review.blocked]:
        note(f"The gate blocked {', '.join(blocked)}. On a terminal you can edit the draft or leave a lesson out.")
    if analysis.due and not approval.asks and (unsure := len(analysis.draft.candidates)):
        note(f"{plural(unsure, 'less certain candidate')} left out: run this on a terminal to tick any.")


def finish(approval: Approval, results: Sequence[Result], others: Sequence[Outcome] = (), **fields: object) -> None:
    """Print the JSON of the whole run. Exits 1 if the gate blocked a change."""
    if approval.as_json:
        say_json(compilation_json(results, others) | fields)
    approval.conclude([*others, *(outcome for result in results for outcome in result.outcomes)])
