import click

from skillbank.cli.options import clearance_option, json_option, limit_option
from skillbank.cli.terminal.screen import Screen, say_json


@click.command(epilog="Example: smb log build-tooling")
@click.argument("name", required=False)
@limit_option(20)
@clearance_option
@json_option
def log(name: str | None, limit: int, clearance: bool, as_json: bool) -> None:
    """Show the history of the bank, or of one skill: lessons and the ledger."""
    from pathlib import Path

    from skillbank.api.govern import provenance
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.reports import show_log

    answer = provenance.log(Banks(Path.cwd(), clearance=clearance), name, limit)
    if as_json:
        say_json(answer)
    else:
        show_log(Screen(), answer, name)
