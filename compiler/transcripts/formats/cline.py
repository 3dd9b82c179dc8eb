"""Cline's messages, in which tool output has the person's role and only tags mark what was typed."""

import re
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.content import add_assistant
from skillbank.compiler.transcripts.parsing.injected import inside
from skillbank.compiler.transcripts.parsing.shapes import Record, blocks, string, text_of, texts

_RESULT = re.compile(r"\[(\w+)(?:\]| .{0,5000}?\]) Result:\s*", re.S)
_ASKS_PERSON = ("ask_followup_question", "attempt_completion", "plan_mode_respond")
# Tool output may quote these tags, so they count only at the start, or after Cline's own introduction.
_TYPED = re.compile(
    r"(?:(?:The user (?:denied|approved|has provided|provided)|\[TASK RESUMPTION\]|New instructions)[^<]{0,2000})?"
    r"<(task|feedback|answer|user_message)>"
)


def recognises(record: Record) -> bool:
    parts = texts(record.get("content")) if record.get("role") == "user" else []
    return bool(parts) and parts[0].startswith("<task>") and "<environment_details>" in "".join(parts)


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    log = Log("messages", "cline")
    calls: Iterator[str] = iter(())  # Results name no call, but come in the order of the calls.
    for record in records:
        content = blocks(record.get("content"))
        if record.get("role") == "assistant":
            add_assistant(log, content)
            calls = (string(block.get("id")) for block in content if block.get("type") == "tool_use")
        elif record.get("role") == "user":
            for block in content:
                _add_user(log, text_of(block.get("content") or block).strip(), calls)
    yield log.conversation()


def _add_user(log: Log, text: str, calls: Iterator[str]) -> None:
    if result := _RESULT.match(text):
        text, call = text[result.end() :], next(calls, "")
        if result[1] not in _ASKS_PERSON and not text.startswith("The user denied"):
            log.result(text, id=call)
            return
    if text.startswith("The user denied"):
        log.mark(Interruption())
    if typed := _TYPED.match(text):
        log.user(inside(typed[1], text))
