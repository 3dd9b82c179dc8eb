import click

from skillbank.cli.options import budget_option, clearance_option, json_option
from skillbank.cli.terminal.screen import note, say, say_json


@click.command(epilog='Example: smb stats "add a field to the orders API"')
@click.argument("task", nargs=-1)
@budget_option
@clearance_option
@json_option
def stats(task: tuple[str, ...], budget: int, clearance: bool, as_json: bool) -> None:
    """Compare the tokens of replaying transcripts, of loading every skill, and of abstracts plus recall.

    With no TASK, recall is the mean over tasks that each need one of the skills.
    """
    from pathlib import Path

    from skillbank.api.govern import stats as api
    from skillbank.core.text import plural

    found = api.stats(Path.cwd(), " ".join(task), budget=budget, clearance=clearance)
    if as_json:
        say_json(found)
        return
    tokens = found["tokens"]
    say("Estimated tokens for each conversation:")
    if found["transcripts"]:
        say(
            f"{tokens['transcripts']:11,}  to replay the {plural(found['transcripts'], 'transcript')} behind the skills"
        )
    say(f"{tokens['skills']:11,}  to load {plural(found['skills'], 'skill')} whole")
    lean = tokens["abstracts"] + tokens["recall"]
    say(f"{lean:11,}  for abstracts ({tokens['abstracts']:,}) plus recall ({tokens['recall']:,})")
    if not found["transcripts"]:
        note("No skill records the size of a transcript that it came from.")
