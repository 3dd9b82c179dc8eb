from typing import TYPE_CHECKING

import click

from skillbank.cli.learn.drafter_options import DrafterFlags, drafter_options
from skillbank.cli.terminal.screen import Screen, say_json, warn

if TYPE_CHECKING:
    from skillbank.api.compile.types import AnalysedConversation, Analysis


@click.command(epilog="Example: smb inspect session.txt")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True), metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each conversation.")
@drafter_options
def inspect(files: tuple[str, ...], as_json: bool, drafting: DrafterFlags) -> None:
    """Show the turns, triggers and lessons of transcripts.

    A FILE is a transcript, a folder of them, or - for standard input. Nothing is written, and no repository is needed.
    """
    from pathlib import Path

    from skillbank.api.compile.drafting import analyse_in
    from skillbank.api.compile.inputs import read_inputs
    from skillbank.api.shapes import inspection_json
    from skillbank.cli.learn.drafter_choice import choose_drafter
    from skillbank.cli.learn.results import suggest_agent
    from skillbank.cli.main import CANNOT_DO_THE_JOB, report_error

    drafter, inputs = choose_drafter(drafting), read_inputs(files)
    for warning in inputs.warnings:
        warn(warning)
    for error in inputs.errors:
        report_error(error)
    analysis = analyse_in(Path.cwd(), inputs.dialogues, drafter)
    for dropped in analysis.draft.dropped:
        warn(f"dropped {dropped}.")
    for index, analysed in enumerate(analysis.conversations):
        if as_json:
            say_json(inspection_json(analysed, analysis))
        else:
            click.echo("\n" * bool(index), nl=False)
            _show(analysed, analysis)
    if not as_json:
        suggest_agent(analysis)
    if inputs.errors:
        raise SystemExit(CANNOT_DO_THE_JOB)


def _show(analysed: "AnalysedConversation", analysis: "Analysis") -> None:
    from skillbank.cli.terminal.lessons import show_heading, show_lesson, show_triggers
    from skillbank.core.text import one_line, shorten

    screen = Screen()
    show_heading(screen, analysed)
    for turn in analysed.dialogue.turns:
        mark = " (correction)" * (turn.n in analysed.corrections)
        screen.line((f"{turn.n:>5}  ", "dim"), shorten(one_line(turn.text), 96), (mark, "yellow"))
    screen.line(("Triggers", "bold"))
    show_triggers(screen, analysed)
    lessons, candidates = analysed.own(analysis.draft.lessons), analysed.own(analysis.draft.candidates)
    screen.line(("Lessons", "bold"), ("" if lessons else "\n  none", "dim"))
    for lesson in lessons:
        show_lesson(screen, lesson, ("  [x] ", "green"))
    if candidates:
        screen.line(("Candidates", "bold"), (" (less certain; `smb compile` lets you tick them)", "dim"))
    for candidate in candidates:
        show_lesson(screen, candidate, "  [ ] ")
