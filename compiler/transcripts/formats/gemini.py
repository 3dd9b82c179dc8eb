"""Gemini CLI's chats: one object, or a log of messages and updates."""

import re
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.shapes import (
    Record,
    blocks,
    mapping,
    mappings,
    moment,
    string,
    text_of,
    texts,
)

_NOT_TYPED = re.compile(r"\?|/[\w:-]+(?:\s|\Z)|Please continue\.\Z")


def recognises(record: Record) -> bool:
    is_message = record.get("type") in ("user", "gemini") and record.keys() >= {"id", "content"}
    return is_message or record.keys() >= {"sessionId", "projectHash"}


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    header: Record = {}
    messages: dict[str, Record] = {}
    for record in records:
        header = record if "sessionId" in record else header
        if (rewound := string(record.get("$rewindTo"))) in messages:
            while messages.popitem()[0] != rewound:
                pass
        # A compaction replaces the whole list, so earlier messages are kept, by id.
        listed = mappings(record.get("messages") or mapping(record, "$set").get("messages"))
        for message in listed or [record]:
            if "type" in message:
                messages[string(message.get("id")) or f"#{len(messages)}"] = message
    log = Log("gemini", "gemini")
    if header.get("kind") != "subagent":
        for id, message in messages.items():
            _add(log, message, stable_id(string(header.get("sessionId")), id, moment(message.get("timestamp"))))
    yield log.conversation()


def _add(log: Log, message: Record, id: str) -> None:
    content = message.get("content")
    if message.get("type") == "user":
        typed = "\n".join(texts(message.get("displayContent") or content))
        if not _NOT_TYPED.match(typed):
            log.user(typed, time=moment(message.get("timestamp")), id=id)
    elif text_of(content).lstrip().startswith(("<state_snapshot>", "Chat history compressed")):
        log.mark(Compaction())
    elif message.get("type") == "gemini":
        log.reply(text_of(content))
        for call in mappings(message.get("toolCalls")):
            _add_call(log, call)
    elif text_of(content).startswith("Request cancelled"):
        log.mark(Interruption())


def _add_call(log: Log, call: Record) -> None:
    log.call(string(call.get("name")), call.get("args"))
    if call.get("status") == "cancelled":
        log.mark(Interruption())
        return
    responses = (mapping(part, "functionResponse", "response") for part in blocks(call.get("result")))
    output = "\n".join(string(response.get("output") or response.get("error")) for response in responses)
    # A command that fails is still a `success`, and then its output names the exit code.
    failed = call.get("status") == "error"
    log.result(output, failed if failed or "Exit Code: " not in output else None)
