"""The commands of the agent that are worth repeating."""

import re

from skillbank.compiler.transcripts.conversation import ToolCall
from skillbank.core.redaction import redact

_LONGEST = 160
_EXPLORATION = re.compile(
    r"(?:ls|ll|dir|cat|bat|head|tail|less|grep|rg|ag|find|fd|tree|pwd|which|type|wc|echo|printf|stat|file|du|df|ps|lsof|"
    r"env|printenv|sleep|diff|jq|awk|nl|sed -n"
    r"|git (?:status|log|diff|show|blame|grep|ls-files|rev-parse|remote))(?: |$)"
    r"|git branch(?: -[avr]+)?$|cd ['\"]?(?:[/~]|\w:)|.* (?:--help|--version)$"
)


def is_exploration(command: str) -> bool:
    return bool(_EXPLORATION.match(command))


def action(call: ToolCall) -> str | None:
    """The call's command line, redacted and without the exploration that leads up to it."""
    line = (call.command or "").strip().removesuffix(" 2>&1")
    if "\n" in line or len(line) > _LONGEST:
        return None
    while is_exploration(line):
        line = line.partition(" && ")[2]
    return redact(line) or None


def succeeded(call: ToolCall) -> bool:
    """A pipe or a list ends with the status of its last command, which says nothing of the first."""
    return call.failed is False and not re.search(r"[|;]", call.command or "")
