import click

from skillbank.cli.govern.options import skill_option
from skillbank.cli.options import clearance_option, json_option
from skillbank.cli.terminal.screen import Screen, say_json


@click.command(epilog='Example: smb why "use pnpm"')
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
@skill_option
@clearance_option
@json_option
def why(text: tuple[str, ...], skill: str | None, clearance: bool, as_json: bool) -> None:
    """Show where a rule came from: the words, the day, the trigger and the commit.

    TEXT is the rule, a part of it, or words that were quoted for it.
    """
    from pathlib import Path

    from skillbank.api.govern import provenance
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.reports import show_why

    answer = provenance.why(Banks(Path.cwd(), clearance=clearance), " ".join(text), skill)
    if as_json:
        say_json(answer)
    else:
        show_why(Screen(), answer)
