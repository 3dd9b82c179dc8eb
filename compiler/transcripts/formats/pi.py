"""Pi's session log: a header, then a tree of entries whose last is on the current branch."""

import re
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.shapes import (
    Record,
    blocks,
    branch,
    mapping,
    moment,
    string,
    text_of,
    words,
)

_SKILL = re.compile(r"\A<skill name=.*?(?:\n</skill>|\Z)", re.S)
_ATTACHED = re.compile(r'^<file name=".*?(?:</file>|\Z)', re.M | re.S)


def recognises(record: Record) -> bool:
    return record.get("type") == "session" and "cwd" in record and "timestamp" in record


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    log = Log("pi", "pi")
    entries: dict[str, Record] = {}
    last = ""
    for number, record in enumerate(records):
        if record.get("type") == "session":
            log.directory = string(record.get("cwd"))
            continue
        # The first version has no tree, and a damaged line must not cut off all that came before it.
        parent = record.get("parentId", last)
        linked = record | {"parentId": parent if parent is None or string(parent) in entries else last}
        last = string(record.get("id")) or f"#{number}"
        entries[last] = linked
    for entry in branch(entries, last, "parentId"):
        if entry.get("type") == "compaction":
            log.mark(Compaction())
        elif entry.get("type") == "message":
            _add_message(log, mapping(entry, "message"), string(entry.get("timestamp")))
    yield log.conversation()


def _add_message(log: Log, message: Record, stamp: str) -> None:
    content = message.get("content")
    match message.get("role"):
        case "user":
            text = _ATTACHED.sub("", _SKILL.sub("", text_of(content)))
            log.user(text, time=moment(stamp), id=stamp and stable_id(stamp, text))
        case "assistant":
            for block in blocks(content):
                if block.get("type") == "toolCall":
                    log.call(string(block.get("name")), block.get("arguments"), string(block.get("id")))
                else:
                    log.reply(words(block))
            if message.get("stopReason") == "aborted":
                log.mark(Interruption())
        case "toolResult":
            log.result(text_of(content), bool(message.get("isError")), string(message.get("toolCallId")))
