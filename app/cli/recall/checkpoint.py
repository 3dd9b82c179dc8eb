from typing import Any, BinaryIO

import click

from skillbank.cli.options import json_option
from skillbank.cli.terminal.screen import note, say, say_json


@click.command(epilog="Example: smb checkpoint session.txt && smb recall --resume")
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[TRANSCRIPT]...")
@click.option("--list", "listing", is_flag=True, help="List the checkpoints, newest first.")
@click.option("--export", "exporting", is_flag=True, help="Print all checkpoints as JSON, for --import.")
@click.option("--import", "imported", type=click.File("rb"), metavar="FILE", help="Add exported checkpoints.")
@json_option
def checkpoint(
    files: tuple[str, ...], listing: bool, exporting: bool, imported: BinaryIO | None, as_json: bool
) -> None:
    """Save where a conversation stands as private notes, for `smb recall --resume`."""
    from pathlib import Path

    from skillbank.api.recall import notes
    from skillbank.core.text import plural

    if sum(map(bool, (files, listing, exporting, imported))) != 1:
        raise click.UsageError("Give a transcript, or one of --list, --export and --import.")
    if exporting:
        say_json(notes.export_checkpoints(Path.cwd()))
        return
    if imported:
        say(f"Imported {plural(notes.import_checkpoints(Path.cwd(), imported.read()), 'checkpoint')}.", err=as_json)
    found = _save(files) if files else notes.list_checkpoints(Path.cwd())
    if as_json:
        say_json({"checkpoints": found})
        return
    for saved in found:
        say(f"{saved['id']}  {saved['time'][:10]}  {plural(len(saved['notes']), 'note'):8}  {saved['title']}")
        for each in saved["notes"] if files else ():
            say(f"  {each['id']}  {each['kind']:8}  {each['text']}")
    if not found:
        note("There is no checkpoint.")


def _save(files: tuple[str, ...]) -> list[dict[str, Any]]:
    from pathlib import Path

    from skillbank.api.recall import notes
    from skillbank.cli.learn.conversations import named_dialogues

    return [saved for dialogue in named_dialogues(files) if (saved := notes.checkpoint(Path.cwd(), dialogue))]
