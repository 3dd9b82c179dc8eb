"""The Markdown that OpenCode's `/export` and `/copy` write."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation
from skillbank.compiler.transcripts.formats.opencode import add_error
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.injected import trim
from skillbank.compiler.transcripts.parsing.labels import opens, quotation_warning, sections

_HEADER = re.compile(r"^\*\*Session ID:\*\* ses_\w+ *\n\*\*Created:", re.M)
_SUB_AGENT = re.compile(r"\(@[\w-]{1,60} subagent\)$", re.M)
_ROLE = re.compile(r"^---\n\n## (?:(User)|Assistant(?: \((.*)\))?) *$", re.M)
_TOOL = re.compile(r"^(?:\*\*Tool: ([\w.-]++)\*\*|```\nTool: ([\w.-]++))$", re.M)
_INPUT = re.compile(r"\s*+\*\*Input:\*\*\n```json\n(.*?)(?:\n```|\Z)", re.S)
_OUTPUT = re.compile(r"\s*+\*\*(Output|Error):\*\*\n```\n")
_NOTICE = "▣ DCP"  # From the context-pruning plugin. The export drops the flag that marks it as not typed.
_FENCE = re.compile(r"^```", re.M)
_OUTPUT_START = re.compile(r"\*\*(?:Output|Error):\*\*\n```\n")


def recognises(text: str) -> bool:
    return opens(_HEADER.search(text, 0, 2000), text)


def read(text: str) -> Iterator[Conversation]:
    log = Log("opencode", "opencode")
    # A sub-agent's prompts are its parent's.
    roles = [] if _SUB_AGENT.search(text.lstrip().partition("\n")[0]) else list(_ROLE.finditer(text))
    in_output = False
    for role, body in sections(roles, text):
        if in_output:
            log.warnings.append(quotation_warning(role, text))
            break
        if role[1]:
            log.user("" if body.lstrip().startswith(_NOTICE) else trim(body))
        elif (role[2] or "").startswith("Compaction"):
            log.mark(Compaction())
        else:
            _add_agent(log, body)
            fences = [len(_FENCE.findall(output)) for output in _OUTPUT_START.split(body)[1:][-1:]]
            in_output = fences == [0]
            # With an even number the output may still be open, and what follows a quotation.
            log.scripted = any(count % 2 == 0 for count in fences)
    yield log.conversation()


def _add_agent(log: Log, body: str) -> None:
    tools = list(_TOOL.finditer(body))
    prose = trim(body[: tools[0].start()] if tools else body)
    # Nothing marks the end of the thinking, so a reply after it is taken to be its last paragraph.
    log.reply(prose.rpartition("\n\n")[2] if prose.startswith("_Thinking:_") else prose)
    for tool, details in sections(tools, body):
        arguments = _INPUT.match(details)
        log.call(tool[1] or tool[2], arguments and arguments[1])
        if result := _OUTPUT.match(details, arguments.end() if arguments else 0):
            output = details[result.end() :].rsplit("\n```", 1)[0]
            if result[1] == "Error":
                add_error(log, output)
            else:
                log.result(output)
