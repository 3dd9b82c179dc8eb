"""Ask which lesson is to go into which other skill."""

from skillbank.api.compile.reviewer import Move
from skillbank.api.compile.session import CompileSession
from skillbank.api.proposal import Proposal
from skillbank.cli.terminal.screen import Screen
from skillbank.core.errors import InputError
from skillbank.core.text import shorten


def ask_move(screen: Screen, session: CompileSession, proposal: Proposal) -> Move | None:
    """None if the person answers with Enter alone."""
    lesson = _which(screen, proposal.movable)
    if lesson and (others := [name for name in session.skill_names if name != proposal.change.name]):
        screen.line((shorten(f"The bank has {', '.join(others)}.", 600), "dim"))
    while lesson and (skill := screen.ask("To which skill? A new name makes one:")):
        try:
            session.check_move(move := Move(lesson, skill))
        except InputError as error:
            screen.line((str(error), "red"))
        else:
            return move
    return None


def _which(screen: Screen, lessons: list[str]) -> str | None:
    if len(lessons) == 1:
        return lessons[0]
    numbered = {str(number): text for number, text in enumerate(lessons, 1)}
    for number, text in numbered.items():
        screen.line(f"{number:>3}. {text}")
    while (answer := screen.ask("Which lesson?")) and answer not in numbered:
        screen.line((f"Type a number from 1 to {len(lessons)}.", "red"))
    return numbered.get(answer)
