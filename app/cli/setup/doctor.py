import click

from skillbank.cli.options import json_option
from skillbank.cli.terminal.screen import Screen, say_json

_STYLES = {"ok": "green", "advice": "yellow", "broken": "red"}


@click.command(epilog="Example: smb doctor")
@json_option
def doctor(as_json: bool) -> None:
    """Check git, Semgrep, the skills, the hooks, the links and the chosen model, and say how to mend each.

    Exits 2 if something is broken. Advice is about what is optional.
    """
    from dataclasses import asdict
    from pathlib import Path

    from skillbank.api.doctor import examine
    from skillbank.cli.main import CANNOT_DO_THE_JOB

    checks = examine(Path.cwd())
    if as_json:
        say_json({"checks": list(map(asdict, checks))})
    for check in () if as_json else checks:
        Screen().line((f"{check.status:<7}", _STYLES[check.status]), (f"{check.name:<14}", "bold"), check.detail)
    if any(check.status == "broken" for check in checks):
        raise SystemExit(CANNOT_DO_THE_JOB)
