"""Whether a command that somebody wrote down is one that the transcript shows working."""

import re
from collections.abc import Sequence

from skillbank.compiler.commands.command import Command, commands_of, joined
from skillbank.compiler.commands.portable import portable, portable_text
from skillbank.compiler.commands.runs import Action, Run
from skillbank.compiler.commands.shell import PLACEHOLDER


class Worked:
    """The commands that worked in one conversation."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._forms: dict[str, dict[str, list[Action]]] = {}

    def like(self, line: str) -> list[Action]:
        """Where its last command worked, if all of them did. Each must be whole: only a placeholder stands for more."""
        found = [self._like(command) for command in commands_of(acting_part(line))]
        return found[-1] if found and all(found) else []

    def _like(self, command: Command) -> list[Action]:
        written, forms = _bare(" ".join(command.words)), self._forms_of(command.program)
        if not re.search(PLACEHOLDER, written):
            return forms.get(written, [])
        if re.search(PLACEHOLDER, command.program):
            return []
        return list(dict.fromkeys(action for form, own in forms.items() if fits(written, form) for action in own))

    def _forms_of(self, program: str) -> dict[str, list[Action]]:
        """Its uses, each as it was typed and as it would be shown."""
        if program not in self._forms:
            forms = self._forms[program] = {}
            for action in (action for run in self._runs for action in run.actions):
                for own in (each for each in (action.command, *action.settings) if each.program == program):
                    typed, run = " ".join(own.words), action.run
                    ways = (
                        {typed, portable_text(typed, run.top), portable(Action(run, own, ()))} if action.worked else ()
                    )
                    for form in {_bare(way) for way in ways}:
                        forms.setdefault(form, []).append(action)
        return self._forms[program]


def acting_part(line: str) -> str:
    """Less its comments, its filters and whatever only looks. None of that could be checked."""
    return joined([each for each in commands_of(line) if each.kind != "look"])


def fits(written: str, line: str) -> bool:
    """Whether `line` is what was written, with something for each placeholder."""
    first, *rest = re.split(PLACEHOLDER, written)
    if not rest:
        return line == written
    position = len(first)
    for literal in rest[:-1]:
        if (position := line.find(literal, position + 1)) < 0:
            return False
        position += len(literal)
    return line.startswith(first) and line.endswith(rest[-1]) and position < len(line) - len(rest[-1])


def _bare(text: str) -> str:
    return " ".join(re.sub("['\"]", "", text).split())
