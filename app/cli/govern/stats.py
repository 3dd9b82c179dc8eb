import click

from skillbank.cli.options import budget_option, clearance_option, json_option
from skillbank.cli.terminal.screen import say, say_json


@click.command(epilog='Example: smb stats "add a field to the orders API"')
@click.argument("task", nargs=-1)
@budget_option
@clearance_option
@json_option
def stats(task: tuple[str, ...], budget: int, clearance: bool, as_json: bool) -> None:
    """Count the tokens that the bank costs: those always loaded, and those of a recall.

    With no TASK, the recall is the median over tasks that each need one of the skills.
    """
    from pathlib import Path

    from skillbank.api.govern import stats as api
    from skillbank.core.text import plural

    found = api.stats(Path.cwd(), " ".join(task), budget=budget, clearance=clearance)
    if as_json:
        say_json(found)
        return
    tokens, learned = found["tokens"], found["learned"]
    parts = f"the rules in AGENTS.md ({tokens['block']:,}) and the skills' descriptions ({tokens['abstracts']:,})"
    say("Estimated tokens:")
    say(f"{tokens['always']:9,}  always loaded: {parts}")
    say(f"{tokens['recall']:9,}  for {'the recall of this task' if task else 'a typical recall'}")
    say(f"{tokens['skills']:9,}  to load {plural(found['skills'], 'skill')} whole")
    if learned["skills"]:
        say(
            f"What was learned from {plural(found['transcripts'], 'transcript')} takes {learned['tokens']:,} tokens"
            f" in {plural(learned['skills'], 'skill')}. To read those again would take {tokens['transcripts']:,}."
        )
