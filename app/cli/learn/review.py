import click

from skillbank.cli.learn.drafter_options import DrafterFlags, model_options
from skillbank.cli.options import approval_options


@click.command(epilog="Example: smb review")
@approval_options
@model_options
def review(yes: bool, dry_run: bool, as_json: bool, drafting: DrafterFlags) -> None:
    """Approve or reject the lessons that wait for you.

    That is the lessons of the conversations that hooks noted, and whatever agents proposed or handed in. What you
    skip stays for next time. --yes leaves what came from agents waiting: only a person on a terminal approves that.
    """
    from pathlib import Path

    from skillbank.bank.store import Store
    from skillbank.cli.learn.inbox_walk import InboxWalk
    from skillbank.cli.terminal.approval import Approval

    InboxWalk(Store.open(Path.cwd()), drafting, Approval(yes, dry_run, as_json)).walk()
