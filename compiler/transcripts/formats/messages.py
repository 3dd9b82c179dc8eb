"""Lists of `{role, content}` messages, in OpenAI's or Anthropic's style, bare or inside an object."""

from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.content import add_assistant, add_user
from skillbank.compiler.transcripts.parsing.shapes import Record, mapping, mappings, moment, string, text_of


def recognises(record: Record) -> bool:
    return any(map(_is_message, _listed(record) or [record]))


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    bare = Log("messages")
    for record in records:
        if listed := _listed(record):
            log = Log("messages")
            log.directory = string(record.get("workspaceDirectory"))
            for message in listed:
                _add(log, message)
            yield log.conversation()
        else:
            _add(bare, record)
    if bare.events:
        yield bare.conversation()


def _is_message(record: Record) -> bool:
    return "role" in record and ("content" in record or "parts" in record)


def _listed(record: Record) -> list[Record]:
    items = mappings(record.get("messages") or record.get("history") or record.get("contents"))
    return [mapping(item, "message") or item for item in items]


def _add(log: Log, message: Record) -> None:
    content = message.get("content") or message.get("parts")
    match string(message.get("role")).lower():
        case "user" | "human":
            time = message.get("timestamp") or mapping(message, "meta").get("sentAt")
            add_user(log, content, moment(time))
        case "assistant" | "model" | "ai":
            add_assistant(log, content)
            for call in mappings(message.get("tool_calls") or message.get("toolCalls")):
                function = mapping(call, "function")
                log.call(string(function.get("name")), function.get("arguments"), string(call.get("id")))
        case "tool":
            log.result(text_of(content), id=string(message.get("tool_call_id") or message.get("toolCallId")))
