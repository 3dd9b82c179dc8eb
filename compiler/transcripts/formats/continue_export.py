"""The Markdown that Continue's `/share` writes, in which every message is a quotation."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.labels import opens, sections

_ROLE = re.compile(r"^#### _(User|Assistant)_ *\n\n(?=>)", re.M)
_QUOTED = re.compile(r"^> ?(.*)", re.M)


def recognises(text: str) -> bool:
    return opens(_ROLE.search(text, 0, 2000), text)


def read(text: str) -> Iterator[Conversation]:
    log = Log("continue", "continue")
    for role, body in sections(list(_ROLE.finditer(text)), text):
        message = "\n".join(_QUOTED.findall(body))
        if role[1] == "User":
            log.user(message)
        else:
            log.reply(message)
    yield log.conversation()
