"""Copilot CLI's `events.jsonl`."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.shapes import Record, mapping, moment, string

_GENERATED = ("<skill-context", "You have not yet marked the task as complete")
_MARKS = re.compile(r"\A\[\[PLAN\]\] |\[📷 [^\]\n]{1,200}\] ?")
_REJECTED = "The user rejected this tool call."
_EXIT_CODE = re.compile(r"^<[^<>\n]{0,100}(?:exited|completed) with exit code (-?\d+)>\s*+\Z", re.M)
_SHELL_ESCAPE = "local_shell"


def recognises(record: Record) -> bool:
    return record.get("type") in ("session.start", "session.resume", "user.message") and bool(mapping(record, "data"))


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    log = Log("copilot-cli", "copilot-cli")
    for record in records:
        data = mapping(record, "data")
        if record.get("agentId") or data.get("parentToolCallId"):  # A sub-agent's.
            continue
        call = string(data.get("toolCallId"))
        time, id = moment(record.get("timestamp")), string(record.get("id"))
        match record.get("type"):
            case "session.start" | "session.resume":
                log.directory = log.directory or string(mapping(data, "context").get("cwd"))
            # Skills, schedules and other agents name themselves as the source.
            case "user.message" if data.get("source") in (None, "", "user") and not data.get("isAutopilotContinuation"):
                add_prompt(log, string(data.get("content")), time, id)
            case "assistant.message":
                log.reply(string(data.get("content")))
            case "tool.execution_start":
                add_call(log, string(data.get("toolName")), data.get("arguments"), call)
            case "tool.execution_complete":
                output = mapping(data, "result").get("content") or mapping(data, "error").get("message")
                add_result(log, string(output or data.get("result")), data.get("success") is False, call)
            case "abort":
                log.mark(Interruption())
            case "session.compaction_complete" if data.get("success") is not False:
                log.mark(Compaction())
    yield log.conversation()


def add_prompt(log: Log, text: str, time: datetime | None = None, id: str = "") -> None:
    if not text.lstrip().startswith(_GENERATED):
        log.user(_MARKS.sub("", text), time=time, id=id)


def add_call(log: Log, name: str, arguments: object, id: str = "") -> None:
    if name != _SHELL_ESCAPE:
        log.call("create_file" if name == "create" else name, arguments, id)


def add_result(log: Log, output: str, failed: bool, id: str = "") -> None:
    """A command that ran counts as a success whatever its exit code, which ends its output."""
    if failed and output.startswith(_REJECTED):
        log.mark(Interruption())
        log.user(output.partition("User feedback: ")[2])
    elif code := _EXIT_CODE.search(output):
        log.result(output, code[1] != "0", id)
    else:
        log.result(output, failed or None, id)
