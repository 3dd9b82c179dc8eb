"""What Copy All puts on the clipboard in VS Code's Copilot Chat."""

import re
from collections import Counter
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation
from skillbank.compiler.transcripts.formats.copilot import COMPACTED
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.labels import sections

_AGENT = re.compile(r"^GitHub Copilot: ?", re.M)
_NAME = re.compile(r"^([\w-]{1,39}): ", re.M)
_STEP = re.compile(rf"^Ran terminal command: +(.+)|({'|'.join(COMPACTED)})", re.M)


def recognises(text: str) -> bool:
    return bool(_person(text))


def read(text: str) -> Iterator[Conversation]:
    log = Log("copilot", "copilot")
    labels = re.finditer(rf"^({re.escape(_person(text))}): |{_AGENT.pattern}", text, re.M)
    for label, body in sections(list(labels), text):
        if label[1]:
            log.user(body)
            continue
        position = 0
        for step in _STEP.finditer(body):
            log.reply(body[position : step.start()])
            position = step.end()
            if step[1]:
                log.call("terminal", {"command": step[1]})
            else:
                log.mark(Compaction())
        log.reply(body[position:])
    yield log.conversation()


def _person(text: str) -> str:
    """`User` or a GitHub login: of the labels before the first reply, the one before most of the others."""
    gaps = [_NAME.findall(gap) for gap in _AGENT.split(text)[:-1]]
    counts = Counter(name for names in gaps for name in set(names))
    return max(gaps[0] if gaps else [], key=lambda name: (counts[name], name == "User"), default="")
