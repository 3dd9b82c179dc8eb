"""Codex CLI's rollouts, and the `history.jsonl` that lists only prompts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.shapes import Record, embedded, mapping, moment, string, text_of, texts

_UUID_LENGTH = 36
_PROMPT_EVENTS = ("user_message", "item_completed")
_STEPS = {
    "message",
    "function_call",
    "custom_tool_call",
    "local_shell_call",
    "function_call_output",
    "custom_tool_call_output",
    "exec_command_end",
    "turn_aborted",
    "thread_rolled_back",
}
# Newer versions have the model write a script that calls the tools.
_SCRIPT_TOOL = re.compile(r"\btools\.(\w+)\(")
_SCRIPT_COMMAND = re.compile(r"""\bcmd"?: ?("(?:[^"\\]++|\\.)*+")""")
_SCRIPT_SESSION = re.compile(r'\bsession_id"?: ?(\d+)')


def recognises(record: Record) -> bool:
    if "payload" in record:
        return record.get("type") in ("session_meta", "response_item", "event_msg", "turn_context")
    return record.get("record_type") == "state" or record.keys() >= {"id", "timestamp", "instructions"}


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    rollout = _Rollout()
    for record in records:
        rollout.add(record)
    yield rollout.conversation()


def recognises_history(record: Record) -> bool:
    return record.keys() >= {"session_id", "ts", "text"}


def read_history(records: Iterable[Record]) -> Iterator[Conversation]:
    logs: dict[str, Log] = defaultdict(lambda: Log("codex", "codex"))
    for record in records:
        logs[string(record.get("session_id"))].user(string(record.get("text")), time=moment(record.get("ts")))
    return (log.conversation() for log in logs.values())


class _Rollout:
    """Each prompt is stored as an item, among injected context, and in most versions also as an event."""

    def __init__(self) -> None:
        self.log = Log("codex", "codex")
        self.origin = ""  # What a fork keeps of the current turn: its id, or else the parent session's.
        self.is_subagent = False
        self.counts: Counter[str] = Counter()
        self.unanswered: list[tuple[str, list[str], Record]] = []
        """The prompts since the agent last did anything, each with the kind of its record."""
        self.starts: list[int] = []
        """Where the events of each turn start."""

    def conversation(self) -> Conversation:
        self._add_prompts()
        return self.log.conversation()

    def add(self, record: Record) -> None:
        item = mapping(record, "payload") or record  # Early versions have no envelope.
        kind = string(item.get("type"))
        if (parts := _prompt_in(item)) is not None:
            self.unanswered.append((kind, parts, record))
        elif record.get("type") == "session_meta":
            self._add_prompts()
            self.log.directory = self.log.directory or string(item.get("cwd"))
            self.log.scripted = _is_scripted(item)
            self.origin = string(item.get("forked_from_id") or item.get("id"))
            self.is_subagent |= "subagent" in mapping(item, "source")
        elif record.get("type") == "compacted" or kind == "context_compacted":
            self._add_prompts()
            self.log.mark(Compaction())
        elif kind == "task_started" and len(string(item.get("turn_id"))) == _UUID_LENGTH:
            self._add_prompts()
            self.origin = item["turn_id"]
        elif kind in _STEPS and item.get("role") in (None, "assistant"):
            self._add_prompts()
            self._add_step(kind, item)

    def _add_prompts(self) -> None:
        """Only one kind of record counts. It is chosen for each turn, as one log may span versions of Codex."""
        kinds = {kind for kind, _, _ in self.unanswered}
        has_events = any(map(self.counts.get, _PROMPT_EVENTS))
        chosen = next(filter(kinds.__contains__, _PROMPT_EVENTS), None if has_events else "message")
        for kind, parts, record in self.unanswered:
            if kind == chosen and not self.is_subagent:
                self.starts.append(len(self.log.events))
                id = self.origin and stable_id(self.origin, self.counts[kind], parts)
                self.log.user(*parts, time=moment(record.get("timestamp")), id=id)
                self.counts[kind] += 1
        self.unanswered.clear()

    def _add_step(self, kind: str, item: Record) -> None:
        call = string(item.get("call_id"))
        match kind:
            case "message":
                self.log.reply(text_of(item.get("content")))
            case "custom_tool_call" if item.get("name") == "exec":
                self.log.call(*_called_by(string(item.get("input"))), call)
            case "function_call" | "custom_tool_call" | "local_shell_call":
                arguments = item.get("arguments") or item.get("input") or item.get("action")
                self.log.call(string(item.get("name")) or "shell", arguments, call)
            case "function_call_output" | "custom_tool_call_output":
                self.log.result(*_outcome(item.get("output")), call)
            case "exec_command_end" if self.log.resume(call, call):
                self.log.result(f"Exit code: {item.get('exit_code')}\n{string(item.get('aggregated_output'))}", id=call)
            case "turn_aborted":
                self.log.mark(Interruption())
            case "thread_rolled_back" if isinstance(turns := item.get("num_turns"), int) and turns > 0:
                self.log.rewind(min(self.starts[-turns:], default=len(self.log.events)))
                del self.starts[-turns:]


def _prompt_in(item: Record) -> list[str] | None:
    match item.get("type"):
        case "user_message":
            return texts(item.get("message"))
        case "item_completed" if mapping(item, "item").get("type") == "UserMessage":
            return texts(item["item"].get("content"))
        case "message" if item.get("role") == "user":
            return texts(item.get("content"))
    return None


def _is_scripted(session: Record) -> bool:
    """Whether it was started by `codex exec`, an SDK, a schedule or another agent."""
    is_driven = string(session.get("originator")).lower().startswith(("codex_exec", "codex_sdk", "claude"))
    return is_driven or session.get("source") in ("exec", "mcp") or session.get("thread_source") not in (None, "user")


def _called_by(script: str) -> tuple[str, object]:
    """The tool that a script calls, and its arguments."""
    tools = _SCRIPT_TOOL.findall(script) or ["exec"]
    if "apply_patch" in tools:
        return "apply_patch", script.replace("\\n", "\n")
    if tools[0] == "write_stdin":
        return tools[0], {"session_id": "".join(_SCRIPT_SESSION.findall(script)[:1])}
    commands = (string(embedded(f'{{"cmd": {literal}}}').get("cmd")) for literal in _SCRIPT_COMMAND.findall(script))
    return tools[0], {"cmd": "\n".join(commands)}


def _outcome(output: object) -> tuple[str, bool | None]:
    """A result may be stored as JSON, and a script may print several."""
    parts, codes = [], []
    for text in texts(output):
        nested = embedded(text) if text.startswith("{") else {}
        code = (mapping(nested, "metadata") or nested).get("exit_code")
        if "output" not in nested or (code is None and "session_id" not in nested):
            parts.append(text)
        elif code is None:
            parts.append(f"Process running with session ID {nested['session_id']}\n{string(nested['output'])}")
        else:
            parts.append(string(nested["output"]))
            codes.append(code)
    return "\n\n".join(parts), any(codes) if codes else None
