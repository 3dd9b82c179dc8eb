"""What the commands that change the bank after compiling share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from skillbank.cli.options import approval_options, clearance_option, no_commit_option

skill_option = click.option("--name", "skill", metavar="NAME", help="Look only in this skill.")


def governs(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared flags, and hands it `banks` and `approval` in their place."""

    @approval_options
    @no_commit_option
    @clearance_option
    @wraps(command)
    def run(yes: bool, dry_run: bool, as_json: bool, no_commit: bool, clearance: bool, **own: Any) -> None:
        from pathlib import Path

        from skillbank.api.skill_lookup import Banks
        from skillbank.cli.terminal.approval import Approval

        banks = Banks(Path.cwd(), clearance=clearance, commit=not no_commit, dry_run=dry_run)
        command(banks, Approval(yes, dry_run, as_json), **own)

    return run
