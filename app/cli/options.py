"""Flags that mean the same in every command that has them."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import wraps
from typing import TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., None])

RECOVERED = "smb.recovered"

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Approve without asking. Validation still runs.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Stop after the diff and the findings.")
no_commit_option = click.option("--no-commit", is_flag=True, help="Only write the files.")
clearance_option = click.option("--clearance", is_flag=True, help="Include restricted skills.")
tag_option = click.option("--tag", "tags", multiple=True, metavar="TAG", help="Prefer skills with this tag.")
budget_option = click.option(
    "--budget", type=click.IntRange(1), default=2000, show_default=True, metavar="TOKENS", help="The most to spend."
)


def limit_option(default: int) -> Callable[[_Command], _Command]:
    return click.option(
        "--limit", "-n", type=click.IntRange(1, 10**6), default=default, show_default=True, help="The most to show."
    )


def format_option(styles: Sequence[str], default: str) -> Callable[[_Command], _Command]:
    """`--format`, as the argument `style`, with `--json` as the short form that other commands have."""
    choice = click.Choice(styles)
    named = click.option("--format", "style", type=choice, default=default, show_default=True, help="How to print.")
    short = click.option("--json", "style", flag_value="json", help="The same as --format json.")
    return lambda command: named(short(command))


def day_parser(direction: int) -> Callable[[str], date]:
    """Reads a date, or a number of days such as `7d`, counted back or on from today."""

    def day(value: str) -> date:
        try:
            if value.lower().endswith("d"):
                return date.today() + direction * timedelta(int(value[:-1]))
            return date.fromisoformat(value)
        except (ValueError, OverflowError) as error:
            raise ValueError(f"{value!r} is no date such as 2026-03-01, nor a number of days such as 7d.") from error

    return day


def approval_options(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that writes: the arguments of `Approval`, which are `yes`, `dry_run` and `as_json`."""
    return yes_option(dry_run_option(json_option(recovers(command))))


def recovers(command: Callable[..., None]) -> Callable[..., None]:
    """Ends a killed run's write before the command reads the bank. `RECOVERED` in the context's `meta` lists those."""

    @wraps(command)
    def run(**arguments: object) -> None:
        from pathlib import Path

        from skillbank.bank.recovery import recover
        from skillbank.cli.terminal.screen import note

        # A check may run in a commit's hook, while the run that makes the commit is alive.
        recovered = [] if arguments.get("check") else recover(Path.cwd())
        for each in recovered:
            note(f"note: {each}")
        click.get_current_context().meta[RECOVERED] = recovered
        command(**arguments)

    return run
