from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs
from skillbank.cli.terminal.screen import note

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb audit session.txt")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[FILE]...")
@governs
def audit(banks: "Banks", approval: "Approval", files: tuple[str, ...]) -> None:
    """Find rules that you had to say again, or that name what is gone.

    It reads the bank's evidence and any transcripts that you name. A recurrence is offered as an assessment of its
    skill as corrected, except in a shallow clone.
    """
    from skillbank.api.govern import actions, provenance
    from skillbank.cli.learn.conversations import named_dialogues
    from skillbank.cli.terminal.reports import show_audit, warn_of_missing_history

    report = provenance.audit(banks, named_dialogues(files))
    show_audit(approval.screen, report["rules"])
    fresh: dict[str, list[str]] = {}
    for rule in () if warn_of_missing_history(report) else report["rules"]:
        for said in rule["again"]:
            if not said["assessed"]:
                fresh.setdefault(rule["skill"], []).append(said["id"])
    outcomes = []
    if approval.has_answer:
        for name, words in fresh.items():
            outcomes.append(approval.offer(actions.assess(banks, name, "corrected", "Said again.", words=words)))
    elif fresh:
        note(f"Pass --yes to assess {', '.join(fresh)} as corrected.")
    approval.finish(*outcomes, **report)
