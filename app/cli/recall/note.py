from datetime import date
from typing import TYPE_CHECKING

import click

from skillbank.cli.options import day_parser, json_option
from skillbank.cli.terminal.screen import say, say_json

if TYPE_CHECKING:
    from skillbank.bank.notes import NoteKind

_KINDS = ("decision", "pattern", "error", "status", "blocker")


@click.command(epilog='Example: smb note --kind blocker "Staging is down until the certificate is renewed"')
@click.argument("text", nargs=-1)
@click.option("--kind", "-k", type=click.Choice(_KINDS), default="decision", show_default=True, help="What it is.")
@click.option(
    "--expires", type=day_parser(1), help="The last day on which it counts: 2026-03-01, or 7d for a week from now."
)
@click.option("--done", metavar="ID", help="Close a note, so that it is no longer recalled.")
@json_option
def note(text: tuple[str, ...], kind: "NoteKind", expires: date | None, done: str | None, as_json: bool) -> None:
    """Keep a private note for later conversations. With no TEXT, list the notes.

    Blockers and status are in every recall until they are closed or expire. Write an error together with its fix.
    """
    from pathlib import Path

    from skillbank.api.recall.notes import add_note, close_note, list_notes

    if done and text:
        raise click.UsageError("--done takes one id and no text.")
    if expires and not text:
        raise click.UsageError("--expires belongs to a new note, so it needs TEXT.")
    if done:
        result = close_note(Path.cwd(), done)
        lines = [f"Closed {result['kind']} {done}: {result['text']}"]
    elif text:
        result = add_note(Path.cwd(), " ".join(text), kind, expires=expires)
        lines = [f"{'Noted' if result['new'] else 'Renewed'} {kind} {result['id']}."]
    else:
        result = {"notes": list_notes(Path.cwd())}
        lines = [f"{n['id']}  {n['day']}  {n['kind']:8}  {n['text']}" for n in result["notes"]]
    if as_json:
        say_json(result)
    else:
        say("\n".join(lines) or 'There is no note. `smb note "..."` makes one.', err=not lines)
