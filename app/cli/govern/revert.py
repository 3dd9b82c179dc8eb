from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs
from skillbank.cli.options import RECOVERED

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb revert build-tooling")
@click.argument("target", required=False, metavar="[COMMIT|NAME]")
@governs
def revert(banks: "Banks", approval: "Approval", target: str | None) -> None:
    """Undo a commit's changes to the bank, and keep what came after.

    With a skill's NAME, undo its latest change. With neither, undo the bank's latest change.
    """
    from skillbank.api.govern import actions

    for each in click.get_current_context().meta[RECOVERED]:
        if each.subject.startswith("revert: ") and (target or "") in each.subject:  # the same command again
            approval.screen.line(f"That was `{each.subject}`. Run this again to revert one more change.")
            approval.finish()
            return
    approval.carry_out(actions.revert(banks, target))
