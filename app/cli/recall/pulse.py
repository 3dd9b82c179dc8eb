import click

from skillbank.cli.options import clearance_option, json_option, limit_option
from skillbank.cli.terminal.screen import note, say, say_json, say_withheld


@click.command(epilog="Example: smb pulse @pnpm")
@click.argument("query", nargs=-1, required=True)
@click.option("--hops", type=click.IntRange(0, 5), default=2, show_default=True, help="How many edges to follow.")
@limit_option(10)
@clearance_option
@json_option
def pulse(query: tuple[str, ...], hops: int, limit: int, clearance: bool, as_json: bool) -> None:
    """Walk from an @entity, or any query, along the edges between skills, and print the scored paths."""
    from pathlib import Path

    from skillbank.api.recall import queries
    from skillbank.core.text import shorten

    bundle = queries.pulse(Path.cwd(), " ".join(query), hops=hops, limit=limit, clearance=clearance)
    if as_json:
        say_json(bundle)
        return
    for path in bundle["paths"]:
        say(f"{path['score']:.2f}  {path['name']}: {shorten(path['abstract'], 100)}")
        say("      " + " ".join(f"-[{step['edge']}: {step['via']}]-> {step['to']}" for step in path["steps"]))
    say_withheld(bundle["withheld"])
    if not bundle["paths"] and not bundle["withheld"]:
        note("No skill matches.")
