"""The Markdown task export of Cline and its forks: Roo Code, Kilo Code and IBM Bob."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.formats.cline import ASKS_PERSON, add_block, offers
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.labels import opens, quotation_warning, sections

_OPENING = r"\*\*User:\*\*\n\n<(?:task>|user_message>|explicit_instructions)"
_FIRST = re.compile(rf"^{_OPENING}", re.M)
_ANY_LABEL = re.compile(r"^\*\*(?:User|Assistant):\*\*$", re.M)
# No rule stands before a task's first message, also where several exports were joined.
_ROLE = re.compile(rf"^(?:---\n\n|(?={_OPENING}))\*\*(User|Assistant|Tool|Reasoning|Unknown):\*\*$", re.M)
_DETAILS = "<environment_details>"
_SIGNS = (_DETAILS, "] Result:", "</attempt_completion>")  # People trim the details before they share a task.
_DIRECTORY = re.compile(r"^# Current Work(?:ing|space) Directory \((.{1,500})\) Files$", re.M)
_READS = ("[read_", "[search_", "[list_", "[execute_command", "[use_mcp", "[access_mcp", "[web_", "[Tool]")
# The export joins a message's blocks with a bare line feed, so each is known only by how it starts.
_BLOCK = re.compile(
    r"^(?=\[Tool(?: \(Error\))?\]$|<environment_details>$"
    r"|New (?:instructions for|message to respond).{0,200}:\n<user_message>$)",
    re.M,
)
_AFTER_FEEDBACK = re.compile(r"(?<=</feedback>)\n(?=\[\w{1,60} for )")
_NATIVE_RESULT = re.compile(r"\[Tool(?: \(Error\))?\]\s*")
_STEP = re.compile(
    r"<(thinking|[a-z]{1,20}(?:_[a-z]{1,20}){1,4}(?=>\s{0,20}<))>|^\[(?:Tool Use: (\w+)|Reasoning)\]$", re.M
)
_NATIVE_STEP = re.compile(r"^\[Tool Use: \w+\]$", re.M)
_KEYS = ("command", "path", "result", "response", "question")
_NATIVE_KEY = re.compile(
    r"^(Command|Path|Result|Response|Question|Content|Diff|Cwd|Timeout|Options|Follow_up|[A-Z][a-z]++_\w++): ", re.M
)
_EDITS = ("apply_diff", "insert_content")


def recognises(text: str) -> bool:
    first = _ANY_LABEL.search(text, 0, 2000)
    if not first or not opens(first, text):
        return False
    is_task = bool(_FIRST.match(text, first.start())) and any(sign in text for sign in _SIGNS)
    return is_task or "</environment_details>\n\n---\n\n**Assistant:**" in text


def read(text: str) -> Iterator[Conversation]:
    log = Log("cline", "cline")
    calls: Iterator[tuple[str, str]] = iter(())
    offered, in_output = "", False
    for role, body in sections(list(_ROLE.finditer(text)), text):
        body = body.strip()
        if in_output and not role[0].startswith("---"):
            log.warnings.append(quotation_warning(role, text))
            break
        # The editor's details end every message, so a result without them has not ended.
        in_output = role[1] == "User" and body.startswith(_READS) and _DETAILS not in body
        if role[1] == "Assistant":
            calls, offered = iter(list(_add_agent(log, body))), offers(body)
        elif role[1] in ("User", "Tool"):
            if not log.directory and (directory := _DIRECTORY.search(body)):
                log.directory = directory[1]
            for block in _blocks(body):
                native = _NATIVE_RESULT.match(block)
                add_block(log, block[native.end() if native else 0 :], calls, offered, is_result=bool(native))
    yield log.conversation()


def _blocks(body: str) -> list[str]:
    # Feedback that came with an approval stands before the result.
    parts = _AFTER_FEEDBACK.split(body, maxsplit=1) if body.startswith("The user provided") else [body]
    return [block.strip() for part in parts for block in _BLOCK.split(part)]


def _add_agent(log: Log, body: str) -> Iterator[tuple[str, str]]:
    """Add the replies and calls of one message, and yield the name and id of each call."""
    position = 0
    while step := _STEP.search(body, position):
        log.reply(body[position : step.start()])
        if step[1]:
            closing = f"</{step[1]}>"
            end = found if (found := body.find(closing, step.end())) >= 0 else len(body)
            position, name, arguments = end + len(closing), step[1], _tagged(body[step.end() : end])
        else:
            following = _NATIVE_STEP.search(body, step.end())
            position = following.start() if following else len(body)
            name, arguments = step[2] or "thinking", _listed(body[step.end() : position])
        if name == "thinking":
            continue
        if name in ASKS_PERSON:
            log.reply(arguments.get("result") or arguments.get("response") or arguments.get("question", ""))
        else:
            log.call("edit_file" if name in _EDITS else name, arguments, str(position))
        yield name, str(position)
    log.reply(body[position:])


def _tagged(call: str) -> dict[str, str]:
    return {key: call.partition(f"<{key}>")[2].partition(f"</{key}>")[0].strip() for key in _KEYS}


def _listed(call: str) -> dict[str, str]:
    found = [(key[1].lower(), value.strip()) for key, value in sections(list(_NATIVE_KEY.finditer(call)), call)]
    return dict(reversed(found))
