from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb restore build-tooling")
@click.argument("name")
@governs
def restore(banks: "Banks", approval: "Approval", name: str) -> None:
    """Bring a skill back from the archive."""
    from skillbank.api.govern import actions

    approval.carry_out(actions.restore(banks, name, approval.choose))
