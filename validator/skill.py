"""A skill as the passes see it: its files, as text and as Markdown blocks."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillbank.core.files import SKILL_FILE, Files
from skillbank.core.finding import Finding
from skillbank.core.frontmatter import find_frontmatter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_WITH_TEXT = ("heading_open", "inline", "html_block", "fence", "code_block")
# Tokens take several times the memory of their text, so past this much Markdown a file is parsed whenever it is needed.
_KEPT_LENGTH = 2_500_000


@cache
def markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


@dataclass
class Skill:
    """`folder` is where the skill is or will be. Its content comes from `files`, never from the disk."""

    folder: Path
    files: Files
    notes: tuple[Finding, ...] = ()
    """What was found while the files were read, such as one that could not be."""
    _blocks: dict[str, list["Token"]] = field(default_factory=dict, repr=False)
    _environments: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    _parsed: int = field(default=0, repr=False)

    @cached_property
    def folders(self) -> set[str]:
        """Every folder that holds a file. The skill's own is the empty path."""
        return {"", *(path[:end] for path in self.files for end, mark in enumerate(path) if mark == "/")}

    def text(self, path: str) -> str | None:
        """The file without a byte-order mark and with LF endings, or None if it is not UTF-8 text."""
        data = self.files[path].data
        try:
            return None if b"\0" in data else data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            return None

    def blocks(self, path: str) -> list["Token"]:
        """The block tokens of a Markdown file's body, with the file's own line numbers.

        Inline content is left unparsed, since parsing all of it would be most of the validator's time.
        Other files than SKILL.md can be many and long, and keep only the tokens that have text.
        """
        if path in self._blocks:
            return self._blocks[path]
        text = self.text(path) or ""
        if frontmatter := find_frontmatter(text):
            text = "\n" * text.count("\n", 0, frontmatter.body) + text[frontmatter.body :]
        parser, tokens = markdown_parser(), list["Token"]()
        self._environments[path] = {}
        parser.block.parse(text, parser, self._environments[path], tokens)
        if path != SKILL_FILE:
            tokens = [it for it in tokens if it.type in _WITH_TEXT]
        self._parsed += len(text)
        if path == SKILL_FILE or self._parsed <= _KEPT_LENGTH:
            self._blocks[path] = tokens
        return tokens

    def definition_lines(self, path: str) -> list[int]:
        """The lines of a Markdown file on which a link is defined, as in `[label]: target`."""
        if path not in self._environments:
            self.blocks(path)
        definitions = self._environments[path].get("references", {})
        return [definition["map"][0] + 1 for label, definition in definitions.items() if label[0] != "^"]
