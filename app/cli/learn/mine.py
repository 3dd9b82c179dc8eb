from datetime import date

import click

from skillbank.cli.learn.drafter_options import DrafterFlags, model_options
from skillbank.cli.options import approval_options, day_parser


@click.command(epilog="Example: smb mine --since 2026-01-31")
@click.option(
    "--since", type=day_parser(-1), help="Only conversations from this day on: 2026-03-01, or 7d for a week ago."
)
@approval_options
@click.option("--force", is_flag=True, help="Read what was read before, and offer rejected lessons again.")
@model_options
def mine(since: date | None, yes: bool, dry_run: bool, as_json: bool, force: bool, drafting: DrafterFlags) -> None:
    """Learn from every conversation that agents keep of this repository.

    Lessons are ranked by how many conversations they recur in. A file is read again only when it has changed, and
    a lesson is offered until you approve or reject it.
    """
    from pathlib import Path

    from skillbank.api.compile.history import NONE_FOUND, logs
    from skillbank.api.compile.mining import backlog
    from skillbank.bank.store import Store
    from skillbank.cli.learn.mining import offer_backlog, ranking_json, read_logs
    from skillbank.cli.learn.results import finish
    from skillbank.cli.terminal.approval import Approval

    store = Store.open(Path.cwd())
    approval, found = Approval(yes, dry_run, as_json), logs(store.repository)
    chosen = [log for log in found if since is None or log.changed.date() >= since]
    if not chosen:
        approval.screen.line(f"No conversation has changed since {since}." if found else NONE_FOUND)
    ranked = []
    if read_logs(store, chosen, drafting, approval, force):
        ranked = backlog(store, {str(log.path) for log in chosen} if since else None, force)
        if chosen and not ranked:
            approval.screen.line("Nothing new to learn.")
    finish(approval, [offer_backlog(store, ranked, approval, force)] if ranked else [], lessons=ranking_json(ranked))
