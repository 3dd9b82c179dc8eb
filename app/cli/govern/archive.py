from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog='Example: smb archive build-tooling --note "We left pnpm."')
@click.argument("name")
@click.option("--note", metavar="TEXT", default="", help="Why, for the ledger.")
@governs
def archive(banks: "Banks", approval: "Approval", name: str, note: str) -> None:
    """Move a skill, with its evidence, out of every agent's reach."""
    from skillbank.api.govern import actions

    approval.carry_out(actions.archive(banks, name, note))
