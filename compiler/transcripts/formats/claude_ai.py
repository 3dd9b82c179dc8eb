"""`conversations.json` of a claude.ai account export, or one conversation from it."""

from collections.abc import Iterable, Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.content import add_assistant, add_user
from skillbank.compiler.transcripts.parsing.shapes import Record, branch, mappings, moment, string, texts


def recognises(record: Record) -> bool:
    return "chat_messages" in record


def read(records: Iterable[Record]) -> Iterator[Conversation]:
    for record in records:
        log = Log("claude-ai", "claude-ai")
        for message in _current_branch(record):
            content = message["content"] if texts(message.get("content")) else message.get("text")
            if message.get("sender") == "human":
                add_user(log, content, moment(message.get("created_at")), string(message.get("uuid")))
            else:
                add_assistant(log, content)
        yield log.conversation()


def _current_branch(record: Record) -> list[Record]:
    messages = mappings(record.get("chat_messages"))
    nodes = {string(message.get("uuid")): message for message in messages}
    parents = {string(message.get("parent_message_uuid")) for message in messages} - {""}
    if parents.isdisjoint(nodes):
        return messages
    leaf = string(record.get("current_leaf_message_uuid"))
    if leaf not in nodes:
        leaf = max(reversed(nodes), key=lambda uuid: string(nodes[uuid].get("created_at")))
    return branch(nodes, leaf, "parent_message_uuid")
