import os
import sys
from typing import TYPE_CHECKING, get_args

import click

from skillbank.cli.options import format_option
from skillbank.core.finding import Target

if TYPE_CHECKING:
    from skillbank.validator.report import Report


@click.command(epilog="Example: smb validate .agents/skills/build-tooling --target spec")
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@format_option(["text", "json", "sarif", "github"], default="text")
@click.option("--staged", is_flag=True, help="Check the skills that the next commit changes, as staged.")
@click.option("--since", metavar="REF", help="Check the skills changed since REF, by REF's settings and waivers.")
@click.option(
    "--target",
    "targets",
    type=click.Choice(get_args(Target)),
    multiple=True,
    help="Make an agent's own limits errors. May be repeated.",
)
@click.option("--strict", is_flag=True, help="Block on warnings too.")
@click.option("--fix", is_flag=True, help="Make the safe edits first.")
@click.option("--baseline", metavar="REASON", help="Waive today's findings, so that only new ones are reported.")
@click.option("--no-cache", is_flag=True, help="Check unchanged skills again.")
def validate(
    paths: tuple[str, ...],
    style: str,
    staged: bool,
    since: str | None,
    targets: tuple[Target, ...],
    strict: bool,
    fix: bool,
    baseline: str | None,
    no_cache: bool,
) -> None:
    """Check skills: parse, structure, content, references and security.

    A PATH is a skill, a file inside one, or a tree to search. With none, this repository's skills are checked.
    Exits 1 if a skill is blocked, and 2 if the check could not be made.
    """
    if since is not None and (staged or paths):
        raise click.UsageError("--since chooses the skills itself, so it takes no PATH and no --staged.")
    if (fix or baseline is not None) and (staged or since is not None):
        raise click.UsageError("--fix and --baseline work on files on disk. Run them without --staged or --since.")
    if baseline is not None and not baseline.strip():
        raise click.UsageError("--baseline needs a reason.")

    from skillbank.bank import validation
    from skillbank.core.text import plural, printable
    from skillbank.validator.memory import collect_seldom
    from skillbank.validator.policy import WAIVERS_FILE, Policy
    from skillbank.validator.reporters import shown_path

    collect_seldom()
    for file in validation.fix_paths(paths) if fix else ():
        click.echo(f"Fixed {printable(shown_path(file))}", err=True)
    if since is not None:
        reports = validation.validate_since(
            since, targets=targets, strict=strict, use_cache=not no_cache, workers=_cores()
        )
    else:
        run = validation.validate_staged if staged else validation.validate_paths
        reports = run(paths, targets=targets, strict=strict, use_cache=not no_cache, workers=_cores())
    if reports or not staged or style != "text":
        click.echo(_render(reports, style))
    if baseline is not None:
        added = Policy(validation.repository_root()).add_waivers(reports, baseline)
        told = f"Added {plural(added, 'waiver')} to {WAIVERS_FILE}. Commit it for the hook and CI."
        click.echo(told if added else "There is nothing to waive.", err=True)
    elif not all(report.ok for report in reports):
        raise SystemExit(1)


def _cores() -> int:
    """Past four, the workers only wait for Semgrep, and each takes memory."""
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 4)


def _render(reports: list["Report"], style: str) -> str:
    from skillbank.validator import reporters

    if style == "sarif":
        from importlib.metadata import version

        from skillbank.validator.catalogue import all_rules

        return reporters.render_sarif(reports, all_rules(), version("skill-memory-bank"))
    if style == "text":
        return reporters.render_text(reports, colour=not os.environ.get("NO_COLOR"))
    return reporters.render_json(reports) if style == "json" else reporters.render_github(reports)
