import click

from skillbank.cli.options import approval_options
from skillbank.cli.terminal.screen import say_json


@click.command(epilog="Example: smb sync agents cursor")
@click.argument("targets", nargs=-1, type=click.Choice(("agents", "claude", "cursor", "copilot")))
@approval_options
def sync(targets: tuple[str, ...], yes: bool, dry_run: bool, as_json: bool) -> None:
    """Keep the pinned rules and an index of the skills in your agents' instruction files.

    By default these are the ones that exist, or else AGENTS.md. Only smb's own block changes; nothing is committed.
    """
    from pathlib import Path

    from skillbank.api.recall.sync import apply_sync, plan_sync
    from skillbank.cli.terminal.approval import Approval

    approval, change = Approval(yes, dry_run, as_json), plan_sync(Path.cwd(), targets)
    screen, paths = approval.screen, ", ".join(change.paths)
    screen.diff(change.diff())
    approved = bool(paths) and approval.unattended
    if paths and approval.asks:
        approved = screen.choose(f"Write {paths}?", {"yes": "write", "no": "leave them"}) == "yes"
    if approved:
        apply_sync(Path.cwd(), change)
        screen.line(("Wrote ", "green"), paths, ".")
    elif not paths:
        screen.line("Already in step.")
    if as_json:
        say_json({"files": change.paths, "diff": change.diff(), "written": approved})
    if paths:
        approval.require_answer()
