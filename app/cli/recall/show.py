import click

from skillbank.cli.options import clearance_option, json_option
from skillbank.cli.terminal.screen import say, say_json


@click.command(epilog="Example: smb show build-tooling")
@click.argument("name")
@clearance_option
@json_option
def show(name: str, clearance: bool, as_json: bool) -> None:
    """Print a whole skill."""
    from pathlib import Path

    from skillbank.api.recall.queries import show_skill

    skill = show_skill(Path.cwd(), name, clearance=clearance)
    if as_json:
        say_json(skill)
    elif "withheld" in skill:
        say(f"{name} is withheld: {skill['withheld']}.")
    else:
        say(f"{name}: {skill['description']}")
        say(f"In {skill['folder']}; {skill['tokens']:,} tokens, utility {skill['utility']:.2f}.\n\n{skill['body']}")
