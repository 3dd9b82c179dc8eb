"""The conversation that is meant when no file is named."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from skillbank.compiler.drafters.model.answer import Answer
from skillbank.compiler.drafters.model.grounding import find_quote
from skillbank.compiler.transcripts.dialogue import Dialogue, to_dialogues
from skillbank.compiler.transcripts.discover import LogFile
from skillbank.compiler.transcripts.read import read_file
from skillbank.core.errors import InputError

# Set by an agent for the commands that it runs, and part of its log's name.
_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
_SEARCHED, _END_BYTES = 20, 200_000

Found = tuple[LogFile, Dialogue]


def newest_first(logs: Iterable[LogFile], caller: Sequence[str] | None = None) -> Iterator[Found]:
    """Those in which the person typed, each read only when asked for. The calling agent's own comes first.

    Those that a script may have started come last.
    A server gives as `caller` the ids that came with a call, because its environment names an earlier conversation.
    """
    ids = [id_ for variable in _SESSION_VARIABLES if (id_ := os.environ.get(variable))] if caller is None else caller
    logs = list(logs)
    own = [log for log in logs if any(id_ in log.path.name for id_ in ids)]
    own += [log for log in logs[:_SEARCHED] if caller and _ends_with(log, ids)]
    scripted: list[Found] = []
    for log in dict.fromkeys([*own, *logs]):
        with suppress(InputError):
            for each in (each for each in reversed(to_dialogues([read_file(log.path)])) if each.turns):
                if log in own or not all(turn.scripted for turn in each.turns):
                    yield log, each
                elif len(scripted) < _SEARCHED:
                    scripted.append((log, each))
    yield from scripted


def answered(conversations: Iterable[Found], answers: Sequence[Answer]) -> Found | None:
    """The recent conversation that holds most of the quotes, so it may have grown, or another have started, since."""
    entries = [entry for answer in answers for key in ("lessons", "candidates") for entry in answer.get(key, ())]
    entries = [entry for entry in entries if entry["quote"] or not entry.get("steps")]  # Commands need no quote.
    best, most = None, (0, 0)
    for found in islice(conversations, _SEARCHED):
        held = [_quoting(entry["quote"], found[1]) for entry in entries]
        as_cited = sum(not turns.isdisjoint(entry["turns"]) for entry, turns in zip(entries, held, strict=True))
        if as_cited == len(entries):
            return found
        if (score := (sum(map(bool, held)), as_cited)) > most:
            best, most = found, score
    return best


def _quoting(quote: str, dialogue: Dialogue) -> set[int]:
    return {turn.n for turn in dialogue.turns if find_quote(quote, turn.text)}


def _ends_with(log: LogFile, ids: Sequence[str]) -> bool:
    with suppress(OSError), log.path.open("rb") as file:
        file.seek(max(0, log.path.stat().st_size - _END_BYTES))
        end = file.read()
        return any(f'"{id_}"'.encode() in end for id_ in ids)
    return False
