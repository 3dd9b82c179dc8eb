from pathlib import Path
from typing import Literal

import click

from skillbank.cli.options import json_option
from skillbank.cli.terminal.screen import Screen, note, say_json


@click.command(epilog="Example: smb export -o bank.zip")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--output", "-o", required=True, type=click.Path(path_type=Path), help="A file that ends in .zip, or a new folder."
)
@click.option(
    "--target",
    type=click.Choice(["repo", "claude-ai"]),
    default="repo",
    help="A repository to push (the default), or one zip a skill to upload.",
)
@click.option("--quotes", is_flag=True, help="Keep people's own words: the quotes and tasks in the evidence.")
@json_option
def export(
    names: tuple[str, ...], output: Path, target: Literal["repo", "claude-ai"], quotes: bool, as_json: bool
) -> None:
    """Pack committed skills as a repository that is ready to push.

    Restricted skills stay out, secrets and home paths are redacted, and the result must pass the gate.
    """

    from skillbank.api.shipping import export_json, export_skills
    from skillbank.bank.store import Store
    from skillbank.core.text import plural
    from skillbank.validator.reporters import render_text, summary

    done, screen = export_skills(Store.open(Path.cwd()), output, names, quotes=quotes, target=target), Screen(as_json)
    for place in done.redacted:
        note(f"redacted: {place}")
    for text in done.notes:
        note(f"note: {text}")
    if as_json:
        say_json(export_json(done))
    if done.blocked:
        screen.rendered(render_text([report for report in done.reports if not report.ok], colour=screen.colour))
        screen.line(("Nothing was exported.", "red"), " Mend or waive the errors and commit, or name other skills.")
        raise SystemExit(1)
    screen.line(summary(done.reports))
    screen.line(("Exported ", "green"), f"{plural(len(done.reports), 'skill')} at {done.commit[:7]} to {output}.")
