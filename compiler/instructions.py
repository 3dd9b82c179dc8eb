"""What the repository's own instruction files already tell every agent."""

from itertools import pairwise

from markdown_it import MarkdownIt

from skillbank.bank.store import Store
from skillbank.compiler.text.english import NEGATION
from skillbank.core.document import SkillDocument
from skillbank.core.markdown import plain, without_emphasis
from skillbank.core.sentences import split_sentences

INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")


def read_instructions(store: Store) -> dict[str, list[str]]:
    """The lines and sentences of each file, outside code blocks."""
    return {path: _sentences(SkillDocument.of(file).body) for path in INSTRUCTION_FILES if (file := store.file(path))}


def _sentences(markdown: str) -> list[str]:
    tokens = MarkdownIt("commonmark").disable("inline").parse(markdown)
    sentences, warning = [], ""
    for before, token in pairwise(tokens):
        text = plain(without_emphasis(token.content)) if token.type == "inline" else ""
        if before.type == "heading_open":
            # Under "Never do these", "Squash commits" means its opposite.
            warning = f"{text}: " if NEGATION.search(text) else ""
        sentences += [f"{warning}{sentence}" for sentence in split_sentences(text)]
    return sentences
