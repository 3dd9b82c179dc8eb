"""aider's `.aider.chat.history.md`, to which each run appends a conversation."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from skillbank.compiler.transcripts.conversation import Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.shapes import moment

_RUN = re.compile(r"^# aider chat started at (.*)", re.M)
_NOTICE = re.compile(r"^> (?:Aider v\d|Tokens: \d|Applied edit to )", re.M)
_CHAT_COMMAND = re.compile(r"/(?:ask|code|architect|context)\s+")
_COMMAND = re.compile(r"/[a-z-]+(?:\s|\Z)|!|<blank>\Z")
_SHELL = re.compile(r"(?:/run |/test |!)(.+)")
_ANSWER = re.compile(r"\? \(Y\)es/\(N\)o")


def recognises(text: str) -> bool:
    is_excerpt = text.lstrip().startswith(("#### ", "> ")) and _NOTICE.search(text)
    return bool(is_excerpt or _RUN.search(text, 0, 2000))


def read(text: str) -> Iterator[Conversation]:
    # The model's own headings lack the two spaces that end an input line, unless an editor trimmed them all.
    ending = "  " if "  \n" in text else ""
    runs = ["", *_RUN.split(text)]
    for time, body in zip(runs[::2], runs[1::2], strict=True):
        log, started, echo = Log("aider", "aider"), moment(time.strip()), ""
        for kind, lines in groupby(body.split("\n"), lambda line: _kind(line, ending)):
            if kind == "input":
                typed = (line[5:].rstrip() for line in lines if not _ANSWER.search(line))
                echo = _add_input(log, "\n".join(typed).strip(), echo, started)
            elif kind == "notice":
                for line in lines:
                    _add_notice(log, line[2:].strip())
            elif reply := "\n".join(lines).strip():
                log.reply(reply)
                echo = ""
        yield log.conversation()


def _kind(line: str, ending: str) -> str:
    if line.startswith("#### ") or line == "####":
        return "input" if line.endswith(ending) else "reply"
    return "notice" if line.startswith("> ") or line == ">" else "reply"


def _add_input(log: Log, text: str, echo: str, started: datetime | None) -> str:
    """Add an input line. aider logs `/ask text` again as `text`, so return the echo to expect."""
    command = _CHAT_COMMAND.match(text)
    if command or (text != echo and not _COMMAND.match(text)):
        text = text[command.end() :] if command else text
        log.user(text, time=started, id=stable_id(started, len(log.events), text) if started else None)
    elif text == "/undo":
        log.mark(Interruption())
    elif shell := _SHELL.match(text):
        log.call("shell", {"command": shell[1]})
    return text if command else ""


def _add_notice(log: Log, notice: str) -> None:
    if notice.startswith("Applied edit to "):
        log.call("edit", {"path": notice.removeprefix("Applied edit to ")})
        log.result("", failed=False)
    elif notice.startswith("Running "):
        log.call("shell", {"command": notice.removeprefix("Running ")})
    elif notice.startswith("^C again to exit"):
        log.mark(Interruption())
