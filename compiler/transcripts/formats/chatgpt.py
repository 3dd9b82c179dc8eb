"""`conversations.json` of a ChatGPT account export."""

from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.shapes import Record, branch, mapping, moment, string, text_of


def recognises(record: Record) -> bool:
    return "mapping" in record and ("current_node" in record or "title" in record)


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    for record in records:
        log = Log("chatgpt", "chatgpt")
        nodes = {id: mapping(node) for id, node in mapping(record, "mapping").items()}
        leaf = string(record.get("current_node"))
        if leaf not in nodes:
            leaf = max(reversed(nodes), key=lambda id: _created(nodes[id]), default="")
        # The other branches are edits and retries that the person left behind.
        for node in branch(nodes, leaf, "parent"):
            _add(log, mapping(node, "message"))
        yield log.conversation()


def _created(node: Record) -> float:
    time = moment(mapping(node, "message").get("create_time"))
    return time.timestamp() if time else 0


def _add(log: Log, message: Record) -> None:
    if mapping(message, "metadata").get("is_visually_hidden_from_conversation"):
        return
    role, content = mapping(message, "author").get("role"), mapping(message, "content")
    text = text_of(content.get("parts") or content.get("text"))
    if role == "tool":
        log.result(text)
    elif message.get("recipient") not in (None, "all"):
        log.call(string(message["recipient"]))
    elif content.get("content_type") in ("text", "multimodal_text"):
        if role == "user":
            log.user(text, time=moment(message.get("create_time")), id=string(message.get("id")))
        elif role == "assistant":
            log.reply(text)
