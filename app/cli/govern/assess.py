from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb assess build-tooling accepted")
@click.argument("name")
@click.argument("verdict", metavar="accepted|ignored|corrected|0-100")
@click.option("--note", metavar="TEXT", default="", help="What happened, for the ledger.")
@governs
def assess(banks: "Banks", approval: "Approval", name: str, verdict: str, note: str) -> None:
    """Record whether a skill helped, as a commit to the ledger. It does not ask.

    Accepted raises the skill's utility, ignored lowers it a little, and corrected lowers it much. Utility orders close
    matches in a search.
    """
    from dataclasses import replace

    from skillbank.api.govern import actions
    from skillbank.api.proposal import put
    from skillbank.cli.terminal.approval import report_outcome

    proposal = actions.assess(banks, name, verdict, note)
    outcome = put(proposal, lambda _: True, dry_run=approval.dry_run)
    approval.screen.line((f"{name}: ", "bold"), outcome.review.change.reason)
    report_outcome(approval.screen, outcome, proposal.store)
    replace(approval, yes=True).finish(outcome)
