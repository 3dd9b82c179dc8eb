from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs, skill_option

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog='Example: smb forget "use pnpm"')
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
@skill_option
@governs
def forget(banks: "Banks", approval: "Approval", text: tuple[str, ...], skill: str | None) -> None:
    """Remove one rule and its evidence, and do not learn it again.

    If TEXT matches several rules, they are listed and nothing changes. Git's history keeps what was committed.
    """
    from skillbank.api.govern import actions

    approval.carry_out(actions.forget(banks, " ".join(text), skill))
