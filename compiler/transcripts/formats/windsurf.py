"""The Markdown export of Windsurf's Cascade, which Antigravity shares."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.labels import code_spans, open_fence_warning, opens, outside, sections

_TITLE = re.compile(r"^# (?:Cascade )?Chat Conversation *$", re.M)
_ROLE = re.compile(r"^### (User Input|Planner Response) *$", re.M)
# The agent's steps have no heading: they follow the person's words as paragraphs in italics.
_STEP = re.compile(
    r"(?<=\n\n)\*(?:User (?P<verdict>accepted|rejected) the command `"
    r"|(?P<verb>Analyzed|Checked|Created|Deleted|Edited|Listed|Proposed|Read|Ran|Running|Searched|Updated|Viewed"
    r"|(?:Grep|Semantic) searched) .*\*$)",
    re.M,
)
_COMMAND_END = re.compile(r"` ?\*$", re.M)
_FILE = re.compile(r"\]\(file://(?:/(?=\w:))?([^)#\n]{1,500})")
_CONTEXT = re.compile(r"\[Snippet identifier=.*?(?:\[/Snippet\]|\Z)|@\[TerminalName: [^\]\n]{1,100}\]", re.S)


def recognises(text: str) -> bool:
    is_dialogue = bool(_ROLE.match(text.lstrip())) and "\n### Planner Response\n" in text
    return is_dialogue or (opens(_TITLE.search(text, 0, 2000), text) and bool(_ROLE.search(text)))


def read(text: str) -> Iterator[Conversation]:
    log = Log("windsurf")
    code, mistaken = code_spans(list(_ROLE.finditer(text)), _is_person, text)
    roles = outside(code, _ROLE, text)
    log.warnings += open_fence_warning(roles, mistaken, text)
    for role, body in sections(roles, text):
        steps = list(_STEP.finditer(body))
        words = body[: steps[0].start()] if steps else body
        if _is_person(role):
            log.user(_CONTEXT.sub("", words))
        else:
            log.reply(words)
        for step, rest in sections(steps, body):
            _add_step(log, step, rest)
    yield log.conversation()


def _is_person(role: re.Match[str]) -> bool:
    return role[1] == "User Input"


def _add_step(log: Log, step: re.Match[str], rest: str) -> None:
    if step["verdict"]:
        command, *after = _COMMAND_END.split(rest, maxsplit=1)
        log.call("run_command", {"command": command if after else ""})
        if step["verdict"] == "rejected":
            log.mark(Interruption())
        rest = "".join(after)
    else:
        path = _FILE.search(step[0])
        log.call(step["verb"].lower(), {"path": path and path[1]})
    log.reply(rest)
