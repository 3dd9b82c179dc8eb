"""Ask which lesson is to go elsewhere: into another skill, under another heading, or into another bank."""

from dataclasses import replace

from skillbank.api.compile.reviewer import Move, Rescope
from skillbank.api.compile.session import CompileSession
from skillbank.api.proposal import Proposal
from skillbank.cli.terminal.screen import Screen
from skillbank.core.errors import InputError
from skillbank.core.globs import typed_globs
from skillbank.core.text import shorten

_REACHES = {
    "always": "pin it, so that every conversation has it",
    "task": "give it where a task calls for it",
    "files": "limit it to some paths",
}
_TO_PERSON = {"me": "keep it out of this repository, in your global bank"}
_TO_TEAM = {"project": "commit it here, for the team"}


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


def ask_reach(screen: Screen, proposal: Proposal, *, has_team: bool) -> Rescope | None:
    """None if the person leaves it as it is."""
    lessons = {lesson.text: lesson for lesson in proposal.rescopable}
    if not (lesson := lessons.get(_which(screen, list(lessons)) or "")):
        return None
    options = (_REACHES if lesson.is_one_line else {}) | (
        (_TO_TEAM if lesson.personal else _TO_PERSON) if has_team else {}
    )
    options["keep"] = "leave it as it is"
    screen.explain(options)
    choice, now = screen.choose("Its reach?", options, "keep"), Rescope(lesson.text, "task", (), lesson.personal)
    if choice in ("me", "project"):
        return Rescope(lesson.text, lesson.reach, lesson.paths, choice == "me")
    if choice == "files":
        return replace(now, paths=paths) if (paths := _paths(screen)) else None
    return None if choice == "keep" else replace(now, reach="always" if choice == "always" else "task")


def _paths(screen: Screen) -> tuple[str, ...]:
    while answer := screen.ask("Which paths? For example docs/** *.md:"):
        if globs := typed_globs(answer):
            return globs
        screen.line(("Give them from the top of the repository.", "red"))
    return ()


def _which(screen: Screen, lessons: list[str]) -> str | None:
    if len(lessons) == 1:
        return lessons[0]
    numbered = {str(number): text for number, text in enumerate(lessons, 1)}
    for number, text in numbered.items():
        screen.line(f"{number:>3}. {text}")
    while (answer := screen.ask("Which lesson?")) and answer not in numbered:
        screen.line((f"Type a number from 1 to {len(lessons)}.", "red"))
    return numbered.get(answer)
