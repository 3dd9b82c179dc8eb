import click

from skillbank.cli.learn.drafter_options import DrafterFlags, drafter_options
from skillbank.cli.options import approval_options, no_commit_option


@click.command(epilog="Example: smb compile session.txt")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[FILE]...")
@approval_options
@click.option("--name", metavar="NAME", help="Put every new lesson into this skill.")
@click.option("--force", is_flag=True, help="Draft even if no trigger fired, and offer rejected lessons again.")
@click.option("--trace", "traced", is_flag=True, help="Show each skill's five levels, from quotes to abstract.")
@click.option("--branch", metavar="NAME", help="Commit to this branch, without checking it out.")
@no_commit_option
@click.option("--global", "is_global", is_flag=True, help="Use your global bank, which serves every project.")
@click.option("--restricted", is_flag=True, help="Use your restricted bank, which no agent loads.")
@drafter_options
def compile(
    files: tuple[str, ...],
    yes: bool,
    dry_run: bool,
    as_json: bool,
    name: str | None,
    force: bool,
    traced: bool,
    branch: str | None,
    no_commit: bool,
    is_global: bool,
    restricted: bool,
    drafting: DrafterFlags,
) -> None:
    """Turn transcripts into reviewed, validated, committed skills.

    A FILE is a transcript, a folder of them, or - for standard input. With none, this repository's newest
    conversation is offered. You see the diff and the validator's findings, and nothing is written until you approve.
    """
    from pathlib import Path

    from skillbank.api.compile.drafting import tokens_to_send
    from skillbank.api.compile.session import CompileSession
    from skillbank.bank.banks import BankName, open_bank
    from skillbank.bank.repository import Repository
    from skillbank.cli.learn.conversations import named_dialogues, offer_recent, take_current
    from skillbank.cli.learn.drafter_choice import drafter_for
    from skillbank.cli.learn.results import finish, show_analysis
    from skillbank.cli.learn.reviewer import run_session
    from skillbank.cli.terminal.approval import Approval
    from skillbank.core.names import require_skill_name

    name = None if name is None else require_skill_name(name)
    if is_global and restricted:
        raise click.UsageError("--global and --restricted name different banks. Choose one.")
    bank: BankName = "global" if is_global else "restricted" if restricted else "project"
    store = open_bank(Path.cwd(), bank, branch, commit=not no_commit, dry_run=dry_run)
    approval = Approval(yes, dry_run, as_json)
    if files:
        dialogues = named_dialogues(files)
    elif drafting.answers or not approval.asks:
        dialogues = [take_current(Repository.containing(Path.cwd()), drafting.replies)]
    else:
        dialogues = offer_recent(Repository.containing(Path.cwd()), approval.screen)
    if not dialogues:
        finish(approval, [])
        return
    drafter = drafter_for(drafting, approval, lambda: tokens_to_send(store, dialogues))
    session = CompileSession.start(store, dialogues, drafter, approval.gate(store), name, force)
    show_analysis(approval.screen, session.analysis)
    finish(approval, [run_session(session, approval, traced)])
