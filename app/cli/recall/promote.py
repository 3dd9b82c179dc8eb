import click

from skillbank.cli.options import approval_options


@click.command(epilog="Example: smb promote 3fa81c07 --name database")
@click.argument("note_id", metavar="ID")
@click.option("--name", metavar="NAME", help="Put the lesson into this skill.")
@click.option("--as", "wording", metavar="TEXT", help="The lesson in your own words, in place of the note's.")
@approval_options
def promote(note_id: str, name: str | None, wording: str | None, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Turn a note into a lesson: shown as a diff, validated and committed. The note is then closed."""
    from pathlib import Path

    from skillbank.api.recall.notes import close_note, promotion
    from skillbank.bank.store import Store
    from skillbank.cli.terminal.approval import Approval
    from skillbank.core.names import require_skill_name

    approval, name = Approval(yes, dry_run, as_json), None if name is None else require_skill_name(name)
    proposal = promotion(Store.open(Path.cwd()), note_id, name, wording, approval.choose, dry_run=dry_run)
    if approval.carry_out(proposal).written:
        close_note(Path.cwd(), note_id)
