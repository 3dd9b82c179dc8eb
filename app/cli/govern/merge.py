from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb merge pnpm-notes build-tooling")
@click.argument("source")
@click.argument("target")
@governs
def merge(banks: "Banks", approval: "Approval", source: str, target: str) -> None:
    """Fold one skill into another.

    TARGET gets the rules, prose, evidence, other files and assessments of SOURCE, which is removed. Rules that
    only look alike both stay, unless you choose otherwise on a terminal.
    """
    from skillbank.api.govern import actions

    approval.carry_out(actions.merge(banks, source, target, approval.choose))
