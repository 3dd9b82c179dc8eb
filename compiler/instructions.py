"""What the repository's own instruction files already tell every agent."""

from markdown_it import MarkdownIt

from skillbank.bank.store import Store
from skillbank.core.document import SkillDocument
from skillbank.core.markdown import plain
from skillbank.core.sentences import split_sentences

INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")


def read_instructions(store: Store) -> dict[str, list[str]]:
    """The lines and sentences of each file, outside code blocks."""
    return {path: _sentences(SkillDocument.of(file).body) for path in INSTRUCTION_FILES if (file := store.file(path))}


def _sentences(markdown: str) -> list[str]:
    tokens = MarkdownIt("commonmark").disable("inline").parse(markdown)
    paragraphs = [plain(token.content.replace("**", "")) for token in tokens if token.type == "inline"]
    return [sentence for paragraph in paragraphs for sentence in split_sentences(paragraph)]
