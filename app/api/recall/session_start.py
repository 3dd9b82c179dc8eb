"""The answer to an agent's hook at the start of a conversation."""

import json
from contextlib import suppress
from pathlib import Path

from skillbank.api.recall.queries import recall
from skillbank.api.shapes import Json
from skillbank.core.errors import SmbError
from skillbank.models.guard import inside_drafter


def injection(data: bytes, options: Json) -> Json | None:
    """`options` are those of `recall`. An event that holds a prompt gets the recall for that prompt."""
    if inside_drafter():
        return None
    event = json.loads(data.strip() or "{}")
    folder = Path(event.get("cwd") or next(iter(event.get("workspace_roots") or ()), "."))
    if event.get("source") == "compact" and event.get("transcript_path"):
        _checkpoint(folder, event["transcript_path"])
    text, name = recall(folder, event.get("prompt", ""), **options)["text"], event.get("hook_event_name")
    if not text:
        return None
    if name == "sessionStart":  # Cursor
        return {"additional_context": text}
    return {"hookSpecificOutput": {"hookEventName": name or "SessionStart", "additionalContext": text}}


def _checkpoint(folder: Path, transcript: str) -> None:
    from skillbank.api.compile.inputs import read_inputs
    from skillbank.api.recall.notes import checkpoint

    with suppress(SmbError):  # the rest is worth recalling without it
        for dialogue in read_inputs([transcript]).dialogues:
            checkpoint(folder, dialogue)
