from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs
from skillbank.cli.terminal.screen import note

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb tidy --dry-run")
@governs
def tidy(banks: "Banks", approval: "Approval") -> None:
    """Propose merges, shorter skills, better descriptions, and skills to archive.

    On a terminal you decide on each diff. Without one, and without --yes or --dry-run, they are only listed.
    """
    from skillbank.api.govern.tidy import suggestions

    found, outcomes = suggestions(banks), []
    for each in found:
        into = f" into {each.into}" if each.into else ""
        approval.screen.line((f"{each.kind.capitalize()} {each.name}{into}", "bold"), f": {each.why}.")
        if approval.has_answer:
            outcomes.append(approval.offer(each.prepare()))
            approval.screen.line()
    if not found:
        approval.screen.line("Nothing to tidy.")
    elif not outcomes:
        note("Pass --dry-run to see the diffs, or --yes to commit them.")
    proposals = [{"kind": each.kind, "name": each.name, "into": each.into, "why": each.why} for each in found]
    approval.finish(*outcomes, proposals=proposals)
