from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillbank.cli.learn.drafter_options import DrafterFlags, DrafterName, base_url_option, command_option, model_option
from skillbank.cli.options import json_option
from skillbank.cli.terminal.screen import Screen, note, say_json

if TYPE_CHECKING:
    from skillbank.models.model import Model

_KINDS = click.Choice(["anthropic", "openai", "command"])


@click.command(epilog="Example: smb eval build-tooling --base-url http://127.0.0.1:8080/v1")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--drafter", type=_KINDS, help="The kind of model that answers. The default is your saved choice.")
@model_option
@base_url_option
@command_option
@click.option("--judge", type=_KINDS, help="The kind of model that grades what code cannot. The default is none.")
@click.option("--judge-model", metavar="NAME", help="As --model, for the judge.")
@click.option("--judge-base-url", metavar="URL", help="As --base-url, for the judge.")
@click.option("--judge-command", metavar="COMMAND", help="As --command, for the judge.")
@click.option("--runs", type=click.IntRange(1), default=3, show_default=True, help="Answers to each case on each side.")
@click.option("--min-delta", type=click.FloatRange(0, 1), help="Exit 1 unless each pass rate gains this much.")
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Default: .git/smb/evals.")
@click.option("--routing", is_flag=True, help="Ask no model: see whether a search finds each skill by its tasks.")
@json_option
def eval(
    names: tuple[str, ...],
    drafter: DrafterName | None,
    model: str | None,
    base_url: str | None,
    command: str | None,
    judge: DrafterName | None,
    judge_model: str | None,
    judge_base_url: str | None,
    judge_command: str | None,
    runs: int,
    min_delta: float | None,
    output: Path | None,
    routing: bool,
    as_json: bool,
) -> None:
    """Measure skills against no skill.

    A model answers each case with the skill and without it. An interrupted run goes on where it stopped.
    """

    from skillbank.api.shipping import evaluate_skills, missed_gains
    from skillbank.bank.store import Store
    from skillbank.ship.runner import describe

    judging = judge, judge_model, judge_base_url, judge_command
    if routing:
        if any([drafter, model, base_url, command, *judging, output, min_delta is not None]):
            raise click.UsageError("--routing asks no model, so it takes no model, judge, --min-delta or --output.")
        _check_routing(names, as_json)
        return
    answerer = _open(drafter, model, base_url, command)
    grader = _open(*judging) if any(judging) else None
    store, benchmarks = Store.open(Path.cwd()), []
    note(f"Asking {answerer.name} at {answerer.destination}.")
    for path, result in evaluate_skills(store, answerer, names, judge=grader, runs=runs, output=output, progress=note):
        Screen(as_json).line(f"{describe(result)}\n  {path}")
        benchmarks.append(result)
    if as_json:
        say_json({"benchmarks": benchmarks})
    if min_delta is not None and (missed := missed_gains(benchmarks, min_delta)):
        note("\n".join(missed))
        raise SystemExit(1)


def _check_routing(names: tuple[str, ...], as_json: bool) -> None:
    from skillbank.api.recall.findability import check_routing
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.reports import show_routing

    results = check_routing(Banks(Path.cwd()), names)
    show_routing(Screen(as_json), results)
    if as_json:
        say_json({"routing": results})
    if any(not miss["in_block"] for result in results for miss in result["missed"]):
        raise SystemExit(1)


def _open(kind: DrafterName | None, model: str | None, base_url: str | None, command: str | None) -> "Model":
    from skillbank.cli.learn.drafter_choice import model_choice
    from skillbank.core.errors import InputError
    from skillbank.models.choice import open_model

    choice = model_choice(DrafterFlags(kind, model, base_url, command))
    if choice.drafter == "local":
        raise InputError("There is no model, so nothing was measured. Pass --base-url, --command or --drafter.")
    return open_model(choice)
