"""Claude Code's `/export` text, and copies of its terminal."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Event, Interruption, Typed
from skillbank.compiler.transcripts.formats import plain
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.labels import sections

CAVEAT = (
    "an export leaves out what came before a compaction and what was typed into a rejection; "
    "the session's JSONL file in ~/.claude/projects has the rest"
)

_BANNER = re.compile(r"^(?:│ ✻ Welcome to Claude Code|(?:╭───|[ ▐▛███▜▌▗▖▝▘▟▙]{8,20}) Claude Code v\d)", re.M)
_DIRECTORY = re.compile(r"(?:cwd: |  )((?:~|/|[A-Z]:\\)\S*+) *+(?:│|$)", re.M)
_AGENT = re.compile(r"^[⏺●] ", re.M)
_PROMPT = re.compile(r"^([>❯]) ", re.M)
_START = r"""^(?: (?P<agent> [⏺●][ ]
                 | (?<=\n\n)\ \ (?= [A-Z]\w{1,30}\(.*+(?:\n\ {4}.*+){0,3}\n\ \ ⎿ | Update\ Todos$
                                  | \w.{0,100}\(ctrl\+.\ to\ expand\)$ ) )
    | (?P<prompt> GLYPH(?:\ |$) )
    | (?P<compaction> (?:✻|═++|=++)\ (?i:(?:previous\ )?conversation\ compacted) )
    | [✻✽✶✳✢※∴╭═] | ─{20} | (?<=\n\n)!\  )"""
_RESULT = re.compile(r"^ {0,2}⎿ *", re.M)
_CALL = re.compile(r"([A-Z]\w{1,30}(?: [A-Z]\w{1,30})?)\((.*)\)", re.S)
_STOPPED = re.compile(r"Interrupted|User rejected|Tool use rejected|No \(tell Claude")
_MENU_CURSOR = re.compile(r"\d\. (?:Yes|No)\b")
_LIST_ITEM = re.compile(r"[-*•] |\d+[.)] ")
_WRAP_COLUMN = 70


def recognises(text: str) -> bool:
    first = _BANNER.search(text) or _AGENT.search(text)
    if not first or plain.recognises(text[: first.start()]):
        return False
    return first.re is _BANNER or "⎿" in text or bool(_PROMPT.search(text))


def read(text: str) -> Iterator[Conversation]:
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    banners = [banner.start() for banner in _BANNER.finditer(text)]
    log = Log("claude-export", "claude-code")
    if banners and (directory := _DIRECTORY.search(text, banners[0], banners[0] + 3000)):
        log.directory = "" if "…" in directory[1] else directory[1]
    history = _History(log.events)
    for start, end in pairwise([0, *banners, len(text)]):
        history.add(_screen(text[start:end]))
    yield log.conversation()


class _History:
    """Scrollback repeats the session under each redrawn banner: keep what is new."""

    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.prompts: list[int] = []  # Where in the events each prompt is.
        self.first: dict[Event, int] = {}  # For each wording, the first prompt that had it.

    def add(self, screen: list[Event]) -> None:
        shown = [index for index, event in enumerate(screen) if isinstance(event, Typed)]
        start = self.first.get(screen[shown[0]], len(self.prompts)) if shown else 0
        pairs = zip(self.prompts[start : start + len(shown)], shown, strict=False)
        copies = len(list(takewhile(lambda pair: self.events[pair[0]] == screen[pair[1]], pairs)))
        if copies and start + copies == len(self.prompts):  # The latest turn, drawn again with more of it.
            del self.events[self.prompts.pop() :]
            screen = screen[shown[copies - 1] :]
        elif copies:
            screen = screen[shown[copies] :] if copies < len(shown) else []
        for event in screen:
            if isinstance(event, Typed):
                self.first.setdefault(event, len(self.prompts))
                self.prompts.append(len(self.events))
            self.events.append(event)


def _starts(text: str) -> Iterator[re.Match[str]]:
    """The glyphs that open a block. A `>` in the middle of a prompt's paragraph is a quotation."""
    first = _PROMPT.search(text)
    previous = None
    for glyph in re.finditer(_START.replace("GLYPH", first[1] if first else "❯"), text, re.M | re.X):
        between = text[previous.end() : glyph.start()] if previous and previous["prompt"] else "\n\n"
        if not glyph[0].startswith(">") or between.endswith("\n\n") or "⎿" in between:
            yield glyph
        previous = glyph


def _screen(text: str) -> list[Event]:
    log = Log("claude-export")
    for glyph, body in sections(list(_starts(text)), text):
        head, *results = _RESULT.split(body)
        if glyph["agent"]:
            _add_agent(log, head.strip(), results)
        elif glyph["compaction"]:
            log.mark(Compaction())
        elif glyph["prompt"] and not _MENU_CURSOR.match(head) and not _is_input_box(text, glyph.start()):
            log.user(_unwrap(head))
        if any(map(_STOPPED.match, results)):
            log.mark(Interruption())
    return log.events


def _is_input_box(text: str, position: int) -> bool:
    """Under a rule stands what is not yet sent, or a suggestion."""
    return text.endswith("─\n", 0, position)


def _add_agent(log: Log, head: str, results: list[str]) -> None:
    call = _CALL.fullmatch(head)
    if head.startswith("User rejected"):
        log.mark(Interruption())
    elif call:
        argument = " ".join(call[2].split())
        whole = "" if argument.endswith("…") else argument
        log.call("Edit" if call[1] == "Update" else call[1], {"command": whole, "path": whole})
        output = "\n".join(line.strip() for result in results for line in result.strip().split("\n"))
        if output and not _STOPPED.match(output):
            log.result(output, output.startswith("Error"))
    elif head == "Update Todos" or head.endswith(" to expand)"):
        log.call(head.partition(" ")[0])
    else:
        log.reply(_unwrap(head))


def _unwrap(text: str) -> str:
    """Join the lines that the terminal broke, and keep the breaks that were typed."""
    lines = [line.removeprefix(" ").removeprefix(" ") for line in text.strip().split("\n")]
    pieces = []
    for line, following in pairwise(lines):
        filled = f"{line} {following.partition(' ')[0]}"
        columns = (len(filled) + len(filled.encode())) // 2  # Three bytes of CJK take two columns.
        wrapped = columns >= _WRAP_COLUMN and line and following and not _LIST_ITEM.match(following)
        pieces.append(f"{line[:-1]}\n" if line.endswith("\\") else line + (" " if wrapped else "\n"))
    return "".join(pieces) + lines[-1]
