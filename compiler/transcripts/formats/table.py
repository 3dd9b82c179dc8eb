"""Every format that is read. The first reader that recognises a file reads it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.formats import (
    aider,
    chatgpt,
    claude_ai,
    claude_code,
    claude_export,
    cline,
    cline_export,
    codex,
    continue_export,
    copilot,
    copilot_cli,
    copilot_share,
    copilot_text,
    cursor,
    gemini,
    messages,
    opencode,
    opencode_export,
    pi,
    plain,
    specstory,
    windsurf,
)
from skillbank.compiler.transcripts.parsing.shapes import Record


class JsonReader(NamedTuple):
    """Reads records: the lines of a JSONL file, the items of an array, or a document's one object."""

    title: str
    recognises: Callable[[Record], bool]
    read: Callable[[Iterable[Record]], Iterable[Conversation]]


class TextReader(NamedTuple):
    title: str
    recognises: Callable[[str], bool]
    read: Callable[[str], Iterable[Conversation]]
    caveat: str = ""
    """What the format loses at a compaction or an interruption; shown if the file has one."""


JSON_READERS = (
    JsonReader("Claude Code", claude_code.recognises, claude_code.read),
    JsonReader("Codex", codex.recognises, codex.read),
    JsonReader("Codex", codex.recognises_history, codex.read_history),
    JsonReader("Gemini CLI", gemini.recognises, gemini.read),
    JsonReader("Cursor", cursor.recognises_records, cursor.read_records),
    JsonReader("Copilot Chat", copilot.recognises, copilot.read),
    JsonReader("Copilot CLI", copilot_cli.recognises, copilot_cli.read),
    JsonReader("OpenCode", opencode.recognises, opencode.read),
    JsonReader("Pi", pi.recognises, pi.read),
    JsonReader("ChatGPT", chatgpt.recognises, chatgpt.read),
    JsonReader("claude.ai", claude_ai.recognises, claude_ai.read),
    JsonReader("Cline", cline.recognises, cline.read),
    JsonReader("JSON lists of {role, content}", messages.recognises, messages.read),
)

TEXT_READERS = (
    TextReader("SpecStory", specstory.recognises, specstory.read),
    TextReader("Cline", cline_export.recognises, cline_export.read),
    TextReader("OpenCode", opencode_export.recognises, opencode_export.read),
    TextReader("Copilot CLI", copilot_share.recognises, copilot_share.read),
    TextReader("Windsurf", windsurf.recognises, windsurf.read),
    TextReader("Continue", continue_export.recognises, continue_export.read),
    TextReader("aider", aider.recognises, aider.read),
    TextReader("Cursor", cursor.recognises_export, cursor.read_export),
    TextReader("Cursor", cursor.recognises_text, cursor.read_text),
    TextReader("Claude Code", claude_export.recognises, claude_export.read, claude_export.CAVEAT),
    TextReader("Copilot Chat", copilot_text.recognises, copilot_text.read),
    TextReader("text with labels such as 'User:' and 'Assistant:'", plain.recognises, plain.read),
)

_READERS: tuple[JsonReader | TextReader, ...] = JSON_READERS + TEXT_READERS
FORMATS = ", ".join(dict.fromkeys(reader.title for reader in _READERS))
