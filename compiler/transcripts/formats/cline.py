"""Cline's messages, in which tool output has the person's role and only tags mark what was typed."""

import json
import re
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.content import add_assistant
from skillbank.compiler.transcripts.parsing.shapes import Record, blocks, embedded, string, text_of, texts

ASKS_PERSON = ("ask_followup_question", "attempt_completion", "plan_mode_respond")

_RESULT = re.compile(r"\[(\w+)(?:\]| .{0,5000}?\]) Result:\s*", re.S)
# Tool output may quote these tags, so they count only at the start, or after Cline's own introduction.
_TYPED = re.compile(
    r"(?:(?:The user (?:denied|approved|has provided|provided)|\[TASK RESUMPTION\]|New (?:instructions|message)"
    r"|You seem to be having trouble)(?:[^<]|<response>){0,2000}+)?<(task|feedback|answer|user_message)>"
)
_OFFERS = re.compile(r'<options>|<suggest|^(?:Options|Follow_up): |"(?:options|follow_up)":', re.M)
_MAX_OFFERS = 10_000
_WORKFLOW_END = "</explicit_instructions>"
_MENTION = re.compile(r" \(see below for [\w ]{1,30}\)")
_EXIT_CODE = re.compile(r"\b[Ee]xit code:? (-?\d+)")


def recognises(record: Record) -> bool:
    parts = texts(record.get("content")) if record.get("role") == "user" else []
    is_task = bool(parts) and parts[0].startswith(("<task>", "<user_message>", "<explicit_instructions"))
    return is_task and "<environment_details>" in "".join(parts)


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    log = Log("messages", "cline")
    calls: Iterator[tuple[str, str]] = iter(())  # Results name no call, but come in the order of the calls.
    offered = ""
    for record in records:
        content = blocks(record.get("content"))
        if record.get("role") == "assistant":
            add_assistant(log, content)
            used = [block for block in content if block.get("type") == "tool_use"]
            calls = iter([(string(block.get("name")), string(block.get("id"))) for block in used])
            asked = [block.get("input") for block in used if block.get("name") in ASKS_PERSON]
            offered = offers(text_of(content) + json.dumps(asked, ensure_ascii=False))
        elif record.get("role") == "user":
            for block in content:
                text = text_of(block.get("content") or block).strip()
                add_block(log, text, calls, offered, is_result=block.get("type") == "tool_result")
    yield log.conversation()


def offers(message: str) -> str:
    """The part of the agent's message that suggests answers."""
    start = _OFFERS.search(message)
    return message[start.start() : start.start() + _MAX_OFFERS] if start else ""


def add_block(log: Log, text: str, calls: Iterator[tuple[str, str]], offered: str, *, is_result: bool) -> None:
    """Add one block in the person's role. `calls` gives names and ids; `offered` is from `offers`."""
    result = _RESULT.match(text)
    if result or is_result:
        name, call = next(calls, ("", ""))
        if result:
            name, text = result[1], text[result.end() :]
        if _add_verdict(log, text):
            return
        if name not in ASKS_PERSON and not text.startswith(("The user denied", "The user approved")):
            code = _EXIT_CODE.search(text, 0, 500) if name == "execute_command" else None
            log.result(text, code[1] != "0" if code else None, call)
            return
    if text.startswith("The user denied"):
        log.mark(Interruption())
    _add_tagged(log, text, offered)


def _add_tagged(log: Log, text: str, offered: str) -> None:
    if text.startswith("<explicit_instructions"):
        text = text.partition(_WORKFLOW_END)[2].lstrip()
    if typed := _TYPED.match(text):
        # The first closing tag, because the files that a message mentions are appended to it.
        words, closing, _ = text[typed.end() :].partition(f"</{typed[1]}>")
        if not closing:
            log.warnings.append(f"a message was left out because its <{typed[1]}> tag is never closed")
        elif (typed[1] == "task" or not log.events) and "attempt_completion" in words:
            # An orchestrator's brief is stored like a task, but tells the sub-agent which tool to report with.
            log.warnings.append("the task seems to be another agent's brief, and was left out")
        elif not _was_offered(words.strip(), offered):
            log.user(_MENTION.sub("", words))


def _add_verdict(log: Log, text: str) -> bool:
    """Roo Code gives the person's answer to a request for approval as JSON."""
    verdict = embedded(text.partition("\n")[0]) if text.startswith('{"status":') else {}
    if verdict.get("status") not in ("denied", "approved", "guidance"):
        return False
    if verdict["status"] == "denied":
        log.mark(Interruption())
    log.user(string(verdict.get("feedback")))
    return True


def _was_offered(answer: str, offered: str) -> bool:
    """A click on a suggested answer is stored like a typed one."""
    if f">{answer}</suggest>" in offered or f">\n{answer}\n</suggest>" in offered:
        return True
    quoted = json.dumps(answer, ensure_ascii=False)
    return quoted in offered or json.dumps(quoted, ensure_ascii=False)[1:-1] in offered
