"""Cursor's Markdown export, and its agent transcripts as JSON lines or text."""

import re
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.content import add_assistant, add_user
from skillbank.compiler.transcripts.parsing.injected import trim
from skillbank.compiler.transcripts.parsing.labels import sections
from skillbank.compiler.transcripts.parsing.shapes import Record, mapping

_EXPORTED = re.compile(r"^_Exported on .{1,100} from Cursor", re.M)
_SPEAKER = re.compile(r"^--- *\n++\*\*(User|Cursor)\*\* *$", re.M)
_ROLE = re.compile(r"^(user|assistant|A): *$", re.M)
_STEP = re.compile(r"^\[(Thinking|Tool call|Tool result)\] ?", re.M)
_ARGUMENT = re.compile(r"^ +(\w+): (.*)", re.M)


def recognises_export(text: str) -> bool:
    return bool(_EXPORTED.search(text, 0, 2000))


def read_export(text: str) -> Iterator[Conversation]:
    log = Log("cursor", "cursor")
    for speaker, body in sections(list(_SPEAKER.finditer(text)), text):
        if speaker[1] == "User":
            log.user(trim(body))
        else:
            log.reply(trim(body))
    yield log.conversation()


def recognises_records(record: Record) -> bool:
    return "role" in record and "content" in mapping(record, "message")


def read_records(records: Iterable[Record]) -> Iterator[Conversation]:
    log = Log("cursor", "cursor")
    for record in records:
        content = mapping(record, "message").get("content")
        if record.get("role") == "user":
            add_user(log, content)
        elif record.get("role") == "assistant":
            add_assistant(log, content)
    yield log.conversation()


def recognises_text(text: str) -> bool:
    return bool(_ROLE.match(text.lstrip())) and "<user_query>" in text


def read_text(text: str) -> Iterator[Conversation]:
    log = Log("cursor", "cursor")
    for role, body in sections(list(_ROLE.finditer(text)), text):
        if role[1] == "user":
            log.user(body)
            continue
        reply, *steps = _STEP.split(body)
        log.reply(reply)
        for kind, step in zip(steps[::2], steps[1::2], strict=True):
            own, _, following = step.partition("\n\n")
            if kind == "Tool call":
                log.call(own.partition("\n")[0].strip(), dict(_ARGUMENT.findall(own)))
            if kind != "Thinking":
                log.reply(following)
    yield log.conversation()
