"""VS Code's Copilot Chat: a session as JSON, or as a log of patches to it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.shapes import Record, mapping, mappings, moment, string

COMPACTED = ("Summarized conversation history", "Compacted conversation")

_SNAPSHOT, _SET, _APPEND, _DELETE = range(4)


def recognises(record: Record) -> bool:
    if record.get("kind") == _SNAPSHOT:
        return "requests" in mapping(record, "v")
    return "requests" in record and ("responderUsername" in record or "sessionId" in record)


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    sessions: list[Record] = []
    for record in records:
        if record.get("kind") == _SNAPSHOT:
            sessions[-1:] = [mapping(record, "v")]
        elif "requests" in record:
            sessions.append(record)
        else:
            with suppress(LookupError, TypeError, ValueError):  # A patch to something that is not there.
                _patch(sessions[-1], record)
    for session in sessions:
        log = Log("copilot", "copilot")
        for request in mappings(session.get("requests")):
            _add_request(log, request)
        yield log.conversation()


def _patch(target: Any, patch: Record) -> None:
    *parents, key = patch["k"]
    for parent in parents:
        target = target[parent]
    if patch["kind"] == _SET:
        target[key] = patch["v"]
    elif patch["kind"] == _DELETE:
        del target[key]
    elif patch["kind"] == _APPEND:
        items = target.setdefault(key, []) if isinstance(target, dict) else target[key]
        items[patch.get("i", len(items)) :] = patch.get("v", [])


def _add_request(log: Log, request: Record) -> None:
    if request.get("shouldBeRemovedOnSend") == {"requestId": request.get("requestId")} or request.get("isHidden"):
        return  # Undone, or behind a restored checkpoint.
    if not request.get("confirmation") and not request.get("isSystemInitiated"):
        typed = string(mapping(request, "message").get("text") or request.get("message"))
        log.user(typed, time=moment(request.get("timestamp")), id=string(request.get("requestId")))
    for is_prose, items in groupby(mappings(request.get("response")), _is_prose):
        if is_prose:
            log.reply("".join(map(_prose, items)))
        else:
            for item in items:
                _add_step(log, item)
    if request.get("isCanceled") or mapping(request, "result", "errorDetails").get("message") == "Canceled":
        log.mark(Interruption())


def _is_prose(item: Record) -> bool:
    return item.get("kind") in (None, "inlineReference")


def _prose(item: Record) -> str:
    reference = mapping(item, "inlineReference")
    return string(item.get("value") or reference.get("name") or reference.get("path"))


def _add_step(log: Log, item: Record) -> None:
    if item.get("kind") == "textEditGroup":
        log.call("edit", mapping(item, "uri"))
    elif item.get("kind") == "toolInvocationSerialized":
        terminal = mapping(item, "toolSpecificData")
        line = mapping(terminal, "commandLine")
        command = line.get("userEdited") or line.get("original") or terminal.get("command")
        log.call(string(item.get("toolId")), {"command": command})
        code = mapping(terminal, "terminalCommandState").get("exitCode")
        output = string(mapping(terminal, "terminalCommandOutput").get("text"))
        log.result(output, None if code is None else code != 0)
    elif string(mapping(item, "content").get("value")).startswith(COMPACTED):
        log.mark(Compaction())
