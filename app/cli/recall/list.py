import click

from skillbank.cli.options import clearance_option, json_option
from skillbank.cli.terminal.screen import note, say, say_json


@click.command(epilog="Example: smb list --global")
@click.option("--project", "bank", flag_value="project", help="Only this repository's bank.")
@click.option("--global", "bank", flag_value="global", help="Only your global bank.")
@click.option("--restricted", "bank", flag_value="restricted", help="Only your restricted bank.")
@clearance_option
@json_option
def list(bank: str | None, clearance: bool, as_json: bool) -> None:
    """List the skills of the project, global and restricted banks."""
    from pathlib import Path

    from skillbank.api.recall.queries import list_skills
    from skillbank.core.text import shorten

    skills = list_skills(Path.cwd(), bank=bank, clearance=clearance)
    if as_json:
        say_json({"skills": skills})
        return
    if not skills:
        note("There is no skill yet. `smb compile TRANSCRIPT` makes some.")
    width = max((len(skill["name"]) for skill in skills), default=0)
    for skill in skills:
        if "withheld" in skill:
            say(f"{skill['name']:{width}}  (withheld: {skill['withheld']})")
        else:
            origin = "" if skill["bank"] == "project" else f"({skill['bank']}) "
            say(f"{skill['name']:{width}}  {origin}{shorten(skill['abstract'], 100)}")
