import click

from skillbank.cli.options import clearance_option, json_option, limit_option, tag_option
from skillbank.cli.terminal.screen import note, say, say_json, say_withheld


@click.command(epilog='Example: smb search "regenerate the API client" --explain')
@click.argument("query", nargs=-1, required=True)
@limit_option(10)
@tag_option
@click.option("--explain", is_flag=True, help="Say why each skill matched.")
@clearance_option
@json_option
def search(
    query: tuple[str, ...], limit: int, tags: tuple[str, ...], explain: bool, clearance: bool, as_json: bool
) -> None:
    """Rank the skills by their relevance to QUERY, from 0 to 1.

    QUERY may hold names, #tags and @entities. With -, each line of standard input is a query.
    """
    import sys
    from pathlib import Path

    from skillbank.api.recall.queries import search_each
    from skillbank.core.text import shorten

    many = query == ("-",)
    queries = (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer) if many else [" ".join(query)]
    for found in search_each(Path.cwd(), queries, limit=limit, tags=tags, clearance=clearance):
        if as_json:
            say_json(found)
            continue
        if many:
            say(f"> {found['query']}")
        for hit in found["hits"]:
            say(f"{hit['score']:.2f}  {hit['name']} ({hit['level']}): {shorten(hit['abstract'], 100)}")
            if explain:
                say(f"      {'; '.join(hit['why'])}")
        say_withheld(found["withheld"])
        if not found["hits"] and not found["withheld"]:
            note("No skill matches.")
