"""What `opencode export` prints."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Interruption
from skillbank.compiler.transcripts.parsing.builder import Log, stable_id
from skillbank.compiler.transcripts.parsing.shapes import Record, mapping, mappings, moment, string, texts

_REJECTED = "The user rejected permission to use this specific tool call"


def recognises(record: Record) -> bool:
    return string(mapping(record, "info").get("id")).startswith("ses_")


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    for session in records:
        log = Log("opencode", "opencode")
        log.directory = string(mapping(session, "info").get("directory"))
        if not mapping(session, "info").get("parentID"):  # A sub-agent's prompts are its parent's.
            _add_messages(log, _not_undone(session))
        yield log.conversation()


def _not_undone(session: Record) -> list[Record]:
    """After `/undo` the messages stay in the session until the next prompt."""
    undone, messages = mapping(session, "info", "revert").get("messageID"), mappings(session.get("messages"))
    return list(takewhile(lambda message: not undone or mapping(message, "info").get("id") != undone, messages))


def _add_messages(log: Log, messages: list[Record]) -> None:
    last: list[str] = []
    replayed: list[str] = []  # After an overflow, the last prompt is copied under new ids.
    for message in messages:
        info, parts = mapping(message, "info"), mappings(message.get("parts"))
        if any(part.get("type") == "compaction" for part in parts):
            log.mark(Compaction())
            replayed = last
        elif info.get("role") == "user":
            last = texts([part for part in parts if not (part.get("synthetic") or part.get("ignored"))])
            if last != replayed:
                time = moment(mapping(info, "time").get("created"))  # A fork keeps this, but not the id.
                log.user(*last, time=time, id=stable_id(time, last) if time else None)
            replayed = []
        elif not info.get("summary"):
            for part in parts:
                _add_part(log, part)
            if mapping(info, "error").get("name") == "MessageAbortedError":
                log.mark(Interruption())


def _add_part(log: Log, part: Record) -> None:
    if part.get("type") == "text":
        log.reply(string(part.get("text")))
    elif part.get("type") == "tool":
        state = mapping(part, "state")
        log.call(string(part.get("tool")), state.get("input"))
        if state.get("status") == "error":
            add_error(log, string(state.get("error") or state.get("output")))
        elif state.get("status") == "completed":
            log.result(string(state.get("output")), bool(mapping(state, "metadata").get("exit")))


def add_error(log: Log, error: str) -> None:
    if error.removeprefix("Error: ").startswith(_REJECTED):
        log.mark(Interruption())
        log.user(error.partition(" with the following feedback: ")[2])
    else:
        log.result(error, True)
