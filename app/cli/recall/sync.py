from typing import TYPE_CHECKING

import click

from skillbank.cli.options import approval_options
from skillbank.cli.terminal.screen import note, say_json

if TYPE_CHECKING:
    from skillbank.bank.store import Store
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb sync --check")
@click.argument("targets", nargs=-1, type=click.Choice(("agents", "claude", "gemini", "cursor", "copilot")))
@approval_options
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a block is out of date.")
@click.option("--admit", metavar="NAME", help="Let the rules of this imported skill in, and commit that.")
def sync(targets: tuple[str, ...], yes: bool, dry_run: bool, as_json: bool, check: bool, admit: str | None) -> None:
    """Keep a block of rules and skills in AGENTS.md, and have your agents read it.

    Claude Code and Gemini CLI get an import where they need one. `cursor` and `copilot` write a copy, for versions that
    do not read AGENTS.md. Your own text stays as it is, and nothing is committed.
    """
    from pathlib import Path

    from skillbank.bank.block.sync import in_conflict, plan_refresh, plan_sync, targets_of, usual_sync
    from skillbank.bank.store import Store
    from skillbank.cli.terminal.approval import Approval

    approval, store = Approval(yes, dry_run or check, as_json), Store.open(Path.cwd())
    if admit is not None:
        _admit(approval, store, admit)
        return
    planned = plan_refresh(store) if check else plan_sync(store, targets) if targets else usual_sync(store)
    change, written = planned.change, approval.offer_sync(planned, store)
    if not change.paths:
        approval.screen.line("Already in step." if change.before else "There is no block to check.")
    if as_json:
        say_json({"files": change.paths, "diff": change.diff(), "written": written})
    if check and (conflicted := in_conflict(change.before)):
        note(f"{', '.join(conflicted)} holds the markers of a merge conflict. Resolve it, and run `smb sync`.")
        raise SystemExit(1)
    if change.paths and check:
        command = " ".join(["smb sync", *targets_of(change.before)])
        note(f"The block in {', '.join(change.paths)} is out of date. Run `{command}`, and commit the result.")
        raise SystemExit(1)
    if change.paths:
        approval.require_answer()


def _admit(approval: "Approval", store: "Store", name: str) -> None:
    from skillbank.api.govern.admission import admission
    from skillbank.api.skill_lookup import Banks

    if proposal := admission(Banks(store.root).skill(name)):
        approval.carry_out(proposal)
    else:
        approval.screen.line(f"No rule of {name} waits to be admitted.")
        approval.finish()
