"""Tell what the person typed from what an agent put in their place.

Converted transcripts keep the wrappers of the agent that they came from, so every format passes here.
"""

import re

from skillbank.compiler.transcripts.conversation import Compaction, Interruption

_WRAPPER = re.compile(
    r"(?<!`)<(system[-_]reminder|system_notification|task-notification|teammate-message|ide_\w{1,30}"
    r"|local-command-\w{1,30}|command-(?:name|message|contents)|bash-(?:input|stdout|stderr)"
    r"|user-prompt-submit-hook|(?:session|hook|environment)_context|environment_details|turn_aborted"
    r"|user_(?:instructions|shell_command|info|action)|subagent_notification|recommended_plugins"
    r"|attached_files|additional_data|image_files|cursor_commands|in-app-browser-context|browser_instruction"
    r"|(?:goal|codex_internal)_context|heartbeat|scheduled-task|ci-monitor-event|system_instruction"
    r"|agent-message|cross-session-message|hook_prompt|ADDITIONAL_METADATA)(?: [^<>\n]{0,300})?>"
)
_PASTE = re.compile(r"(?<!`)</?pasted_content(?: [^<>\n]{0,100})?>")
_STAMP = re.compile(r"\A(?:<timestamp>[^<]{0,100}</timestamp>|(?:\[Image\]\s*)+(?=<))")
_SUMMARY = re.compile(
    r"This session is being continued from a previous conversation"
    r"|Another language model started to solve this problem|<state_snapshot>"
)
_INTERRUPT = re.compile(r"^\[Request interrupted by user[^\]\n]{0,30}\]", re.M)
_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]{1,100})</command-name>")
_COMMAND = re.compile(r"/([A-Za-z][\w:-]*+)(?:\s++|\Z)")
_BUILT_IN = re.compile(
    r"add-dir|agents|bashes|bug|cd|clear|color|compact|config|context|copy|cost|doctor|effort|exit|export"
    r"|extra-usage|fast|feedback|fork|help|hooks|ide|init|login|logout|mcp|memory|model|output-style"
    r"|permissions|plugins?|quit|release-notes|rename|resume|rewind|sandbox|skills|stats|status|statusline"
    r"|tasks|terminal-setup|theme|todos|upgrade|usage|vim"
)
# Whole messages that a program wrote, or that a button sent.
_GENERATED = re.compile(
    r"""Base\ directory\ for\ this\ skill: | Caveat:\ The\ messages\ below | \w{0,20}Stop\ hook\ feedback:
    | Implement\ the\ following\ plan: | Implement\ the\ plan\.\Z | PLEASE\ IMPLEMENT\ THIS\ PLAN:
    | A\ previous\ agent\ produced\ the\ plan\ below | Automation:\ .{0,200}\nAutomation\ ID:
    | Continue\ from\ where\ you\ left\ off\.\Z
    | (?:.{1,200}\n\n)?Implement\ the\ plan\ as\ specified,\ it\ is\ attached
    | Unknown\ (?:slash\ command|command|skill):\ \S+\Z | Error:\ Error\ during\ compaction
    | \#\ AGENTS\.md\ instructions | <INSTRUCTIONS> | <skill> | </?image\b[^>]{0,500}>\Z
    | \[Image:\ (?:source:|original\ )[^\]]{0,500}\]\Z | \{"task_id":
    | \[Terminal\ \S{1,40}\ notification: | Briefly\ inform\ the\ user\ about\ the\ task\ result
    | System:\ Please\ continue\.\Z | Tool\ loaded\.\Z
    | Here\ is\ (?:the|a\ summary\ of\ changes\ in\ the)\ user's\ editor\ context
    | @agent\ (?:Try\ Again\Z | \w{1,20}:\ ".{0,200}"\Z | \S{1,20}\Z)""",
    re.X,
)
# What an agent appends to a message: files, a command's expansion or output, a pointer to a task's result.
_APPENDED = re.compile(r"^ ?--- (?:Content from referenced files|Cursor Command: .{1,200}) ---", re.M)
_TASK_POINTER = re.compile(r"^(?:Read the output file to retrieve the result|Full transcript available at): .*", re.M)
# Codex's editors put what is open, selected or attached first, under headings, and the person's words last.
_EDITOR_CONTEXT = (
    "# Context from my IDE setup:",
    "# Files mentioned by the user:",
    "# Selected text:",
    "# In app browser:",
    "## My request:",
)
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.M)
# Codex stores a saved prompt as if it were typed. Spec Kit's mark where the person's own words go.
_SPEC_KIT = re.compile(r"## User Input\n\n```text\n(?:\$ARGUMENTS)?(.*?)\n```\n\nYou \*\*MUST\*\* consider", re.S)
_RULE = re.compile(r"-{3,}|\*{3,}|_{3,}|={3,}|")


def mark_in(message: str) -> Compaction | Interruption | None:
    """The event that a message in the person's role stands for, if any."""
    if _SUMMARY.match(message.lstrip()):
        return Compaction()
    if _INTERRUPT.search(message) or message.startswith("<turn_aborted>"):
        return Interruption()
    return None


def typed_part(message: str) -> str:
    """The person's own words in a message, or nothing."""
    message = _STAMP.sub("", message.replace("\r\n", "\n").strip())
    if _SUMMARY.match(message):
        return ""
    if message.startswith("<command-") and (command := _COMMAND_NAME.search(message)):
        return "" if _BUILT_IN.fullmatch(command[1]) else inside("command-args", message)
    text = _TASK_POINTER.sub("", _INTERRUPT.sub("", _without_wrappers(message)))
    text = trim(_APPENDED.split(text, maxsplit=1)[0])
    if text.startswith("<") and "<user_query>" in text:
        text = inside("user_query", text)
    if text.startswith("<USER_REQUEST>"):
        text = inside("USER_REQUEST", text)
    if text.startswith(_EDITOR_CONTEXT) or (text.startswith("#") and "\n## My request for Codex:" in text):
        text = "".join(_REQUEST.split(text, maxsplit=1)[1:]).strip()
    if arguments := _SPEC_KIT.match(text):
        text = arguments[1].strip()
    return "" if _GENERATED.match(text) or _is_command(text) else text


def without_paste_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """The text and, if it had a marked paste, the parts around those. A paste of several lines starts a line."""
    pieces = _PASTE.split(text)
    pieces[1::2] = [f"\n{paste}\n" if "\n" in paste.strip() else paste for paste in pieces[1::2]]
    return "".join(pieces).strip(), tuple(pieces[::2]) if len(pieces) > 1 else ()


def inside(tag: str, text: str) -> str:
    """What stands between the first opening of a tag and its last closing."""
    return text.partition(f"<{tag}>")[2].rsplit(f"</{tag}>", 1)[0].strip()


def trim(text: str) -> str:
    """Drop the blank lines and horizontal rules around a section."""
    lines = text.strip().split("\n")
    kept = [number for number, line in enumerate(lines) if not _RULE.fullmatch(line.strip())]
    return "\n".join(lines[kept[0] : kept[-1] + 1]).strip() if kept else ""


def _is_command(text: str) -> bool:
    """A sentence may start with a slash too, so only bare and built-in commands are taken for one."""
    command = _COMMAND.match(text)
    if not command:
        return False
    rest = text[command.end() :]
    return not rest or rest.startswith(("⎿", "is running…")) or bool(_BUILT_IN.fullmatch(command[1]))


def _without_wrappers(text: str) -> str:
    """An unclosed tag was cut short if it opens the message. Elsewhere the person is talking about it."""
    kept, position, unclosed = [], 0, set()
    for opening in _WRAPPER.finditer(text):
        if opening.start() < position or opening[1] in unclosed:
            continue
        closing = f"</{opening[1]}>"
        end = text.find(closing, opening.end())
        if end >= 0:
            kept.append(text[position : opening.start()])
            position = end + len(closing)
        elif opening.start() == 0:
            return ""
        else:
            unclosed.add(opening[1])
    return "".join(kept) + text[position:]
