"""Claude Code's JSON lines, in file order: the chain of parents breaks at each compaction."""

from collections import deque
from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Compaction, Conversation
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.content import add_assistant, add_user
from skillbank.compiler.transcripts.parsing.injected import typed_part
from skillbank.compiler.transcripts.parsing.shapes import Record, blocks, mapping, moment, string, text_of, texts

_OWN_TYPES = ("queue-operation", "file-history-snapshot", "attachment")


def recognises(record: Record) -> bool:
    kind = record.get("type")
    return kind in _OWN_TYPES or "leafUuid" in record or (kind in ("user", "assistant") and "message" in record)


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    session, seen = _Session(), set()
    for record in records:
        uuid = string(record.get("uuid"))
        if uuid not in seen and not record.get("isSidechain"):
            session.add(record, uuid)
            if uuid:
                seen.add(uuid)
    yield session.log.conversation()


class _Session:
    def __init__(self) -> None:
        self.log = Log("claude-code", "claude-code")
        self.queue: deque[Record] = deque()
        # A message sent while the agent works may be recorded in up to three ways before the next reply.
        self.delivered: set[str] = set()
        self.sent: set[str] = set()
        self.follows: dict[str, str] = {}
        """For each record that is no message, such as a hook's or a built-in command's, the last message before it."""
        self.prompts: dict[str, int] = {}
        """Where the events of each prompt start, by the message that it follows."""

    def add(self, record: Record, uuid: str) -> None:
        parent = string(record.get("parentUuid"))
        parent = self.follows.get(parent, parent)
        is_prompt = _is_prompt(record)
        if is_prompt and parent:
            self._start_branch(parent)
        elif uuid and not (is_prompt or record.get("type") == "assistant" or _is_result(record)):
            self.follows[uuid] = parent
        if is_prompt:
            self.log.scripted = _is_scripted(record)
        self.log.directory = self.log.directory or string(record.get("cwd"))
        match record.get("type"):
            case "assistant":
                self.delivered.clear()
                add_assistant(self.log, mapping(record, "message").get("content"))
            case "user":
                self._add_user(record, uuid)
            case "system" if record.get("subtype") == "compact_boundary":
                self.log.mark(Compaction())
            case "queue-operation":
                self._follow_queue(record)
            case "attachment":
                sent = mapping(record, "attachment")
                is_prompt = sent.get("type") == "queued_command" and sent.get("commandMode") in (None, "prompt")
                if is_prompt and _from_person(sent):
                    self._deliver(text_of(sent.get("prompt")), record)

    def _start_branch(self, parent: str) -> None:
        """A rewind leaves its records in the file. It shows as a second prompt after the same message."""
        if parent in self.prompts:
            self.log.rewind(self.prompts[parent])
            self.delivered.clear()
            while self.prompts.popitem()[0] != parent:
                pass
        self.prompts[parent] = len(self.log.events)

    def _add_user(self, record: Record, uuid: str) -> None:
        content = mapping(record, "message").get("content")
        if record.get("isCompactSummary"):
            self.log.mark(Compaction())
        elif _from_person(record) and not (self.delivered and text_of(content) in self.delivered):
            add_user(self.log, content, moment(record.get("timestamp")), uuid)

    def _follow_queue(self, record: Record) -> None:
        """A user record follows `dequeue`. After `remove`, the queue may hold the only copy."""
        match record.get("operation"):
            case "enqueue":
                self.queue.append(record)
            case "dequeue" if self.queue:
                self.queue.popleft()
            case "remove" if self.queue:
                oldest = self.queue.popleft()
                self._deliver(text_of(record.get("content") or oldest.get("content")), oldest)
            case "popAll":
                self.queue.clear()

    def _deliver(self, text: str, record: Record) -> None:
        time = moment(record.get("timestamp"))
        id = string(record.get("uuid")) or (stable_id(time, text) if time else "")
        if text not in self.delivered and not (id and id in self.sent):
            self.log.user(text, time=time, id=id)
        self.delivered.add(text)
        self.sent.add(id)


def _from_person(record: Record) -> bool:
    return (
        not (record.get("isMeta") or record.get("planContent"))
        and record.get("promptSource") != "system"
        and mapping(record, "origin").get("kind") in (None, "human")
    )


def _is_prompt(record: Record) -> bool:
    """A message that the person sent at the prompt. Results, notices and built-in commands have their role too."""
    if record.get("type") != "user" or record.get("isCompactSummary") or not _from_person(record):
        return False
    return any(map(typed_part, texts(mapping(record, "message").get("content"))))


def _is_result(record: Record) -> bool:
    return any(block.get("type") == "tool_result" for block in blocks(mapping(record, "message").get("content")))


def _is_scripted(record: Record) -> bool:
    """Claude's own desktop app and editor extension send prompts through the SDK too, under their own names."""
    entry = string(record.get("entrypoint") or record.get("promptSource"))
    return entry.startswith(("sdk", "claude-code-github-action")) and not mapping(record, "origin")
