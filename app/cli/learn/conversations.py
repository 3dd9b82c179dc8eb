"""The conversations that a command takes: those that were named, or else a recent one."""

from collections.abc import Mapping, Sequence

from skillbank.api.compile.history import NONE_FOUND, current_conversation, recent_conversations
from skillbank.api.compile.inputs import read_inputs
from skillbank.api.compile.types import Dialogue, Found
from skillbank.bank.repository import Repository
from skillbank.cli.terminal.screen import Screen, note, warn
from skillbank.core.errors import InputError
from skillbank.core.text import one_line, plural, shorten

_OPTIONS = {"yes": "compile it", "older": "offer the one before", "no": "stop here"}


def named_dialogues(files: Sequence[str]) -> list[Dialogue]:
    inputs = read_inputs(files)
    for warning in inputs.warnings:
        warn(warning)
    return inputs.whole()


def take_current(repository: Repository, replies: Mapping[str, str] | None = None) -> Dialogue:
    found = current_conversation(repository, replies)
    note(f"Using the conversation {_described(found)}")
    return found[1]


def offer_recent(repository: Repository, screen: Screen) -> list[Dialogue]:
    """The one that the person takes, if any."""
    problem = NONE_FOUND
    for found in recent_conversations(repository):
        screen.line(f"A conversation {_described(found)}")
        if (choice := screen.choose("Compile it?", _OPTIONS)) != "older":
            return [found[1]] if choice == "yes" else []
        problem = "There is no older conversation."
    raise InputError(f"{problem} Name a transcript as FILE.")


def _described(found: Found) -> str:
    log, dialogue = found
    opening = shorten(one_line(dialogue.turns[0].text), 70)
    size = f"{dialogue.conversation.format}, {plural(len(dialogue.turns), 'turn')}"
    return f'of {log.changed:%Y-%m-%d %H:%M} ({size}) that starts "{opening}"'
