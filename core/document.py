"""A `SKILL.md`, and edits to single items of it that leave every other byte alone."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import yaml
from markdown_it import MarkdownIt

from skillbank.core.files import File
from skillbank.core.frontmatter import find_frontmatter
from skillbank.core.markdown import plain
from skillbank.core.text import one_line, squash

PINNED = "Pinned"
"""The rules that go into every conversation. Only a person puts one there."""
OVERVIEW = "Overview"
WHEN = "When to use this skill"
PROCEDURE = "Procedure"
FACTS = "Facts"
TEMPLATE = "Output template"
GOTCHAS = "Gotchas"
ENTITIES = "Key entities"
CAUSES = "Causal links"
REFERENCES = "References"
SECTIONS = (OVERVIEW, WHEN, PROCEDURE, FACTS, TEMPLATE, GOTCHAS, ENTITIES, CAUSES, REFERENCES)
"""The sections that `smb` writes, in order."""

# The C loader is ten times as quick, and deep nesting crashes it. This many characters cannot nest that deep.
_SHALLOW = 2000
_MARKER = re.compile(r"( *)(?:(\d+)([.)])|([-+*]))")
_SUPPORTING = {squash(title) for title in (OVERVIEW, WHEN, ENTITIES, CAUSES, REFERENCES)}
_GENERAL = {
    squash(title) for title in (PINNED, *SECTIONS, "Rules", "Conventions", "Guidelines", "Instructions", "Steps")
}


@dataclass(frozen=True)
class Item:
    """An entry of a top-level list. `text` is its first paragraph; `lines` include what is nested in it."""

    section: str
    text: str
    lines: range
    is_general: bool = True
    """False under a heading that may narrow or reverse it, which is any but the title and a few usual ones."""

    @property
    def is_rule(self) -> bool:
        """Whether it tells the agent something, as opposed to routing, explaining or linking."""
        return squash(self.section) not in _SUPPORTING


@dataclass(frozen=True)
class _Heading:
    title: str
    line: int
    markup: str


@cache
def _block_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class SkillDocument:
    """Any Markdown file will do: one without frontmatter, such as `AGENTS.md`, has items and no fields."""

    text: str

    @classmethod
    def of(cls, file: File | None) -> "SkillDocument":
        """Bytes that are not UTF-8 come back out of `data` as they were, for the validator to report."""
        return cls(file.data.decode(errors="surrogateescape") if file else "")

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The frontmatter, every scalar as written. Empty if it is broken, which is the validator's to report."""
        span = find_frontmatter(self.text)
        text = self.text[span.start : span.end] if span else ""
        try:
            fields = yaml.load(text, yaml.CBaseLoader if len(text) < _SHALLOW else yaml.BaseLoader)
        except (yaml.YAMLError, UnicodeError, RecursionError):
            return {}
        return fields if isinstance(fields, dict) else {}

    @property
    def description(self) -> str:
        description = self.fields.get("description")
        return description if isinstance(description, str) else ""

    @property
    def metadata(self) -> dict[str, str]:
        metadata = self.fields.get("metadata")
        return {k: v for k, v in metadata.items() if isinstance(v, str)} if isinstance(metadata, dict) else {}

    def label(self, key: str) -> str:
        """A value of `metadata`, in whatever case, shape or place it was typed. The scope gate must not miss one."""
        for fields in (self.fields.get("metadata"), self.fields):
            for name, value in fields.items() if isinstance(fields, dict) else ():
                if name.lower() == key and value:
                    values = value if isinstance(value, list) else [value]
                    return one_line(", ".join(entry if isinstance(entry, str) else "?" for entry in values))
        return ""

    @property
    def is_restricted(self) -> bool:
        """Any other word, such as `confidential` or a typo, is taken for the strictest."""
        return self.label("sensitivity").lower() not in ("", "public", "internal")

    @property
    def body(self) -> str:
        span = find_frontmatter(self.text)
        return self.text[span.body :] if span else self.text

    @property
    def items(self) -> list[Item]:
        return self._outline[1]

    @property
    def rules(self) -> list[Item]:
        return [item for item in self.items if item.is_rule]

    @property
    def chapters(self) -> list[tuple[str, range]]:
        """The title and the lines of each `##` heading, with all that stands under it."""
        tops = [heading for heading in self._outline[0] if heading.markup in ("#", "##")]
        ends = [*(heading.line for heading in tops[1:]), len(self.lines)]
        return [(h.title, range(h.line, end)) for h, end in zip(tops, ends, strict=False) if h.markup == "##"]

    def section(self, title: str) -> list[Item]:
        return [item for item in self.items if squash(item.section) == squash(title)]

    def source(self, item: Item) -> str:
        """The item's Markdown as `with_item` takes it: no marker, and nested lines unindented."""
        first, *rest = (line.rstrip("\r\n") for line in self.lines[item.lines.start : item.lines.stop])
        text = _MARKER.sub("", first, count=1).lstrip()
        indent = re.compile(rf"^ {{0,{len(first) - len(text)}}}")
        return "\n".join([text, *(indent.sub("", line) for line in rest)])

    def whole_text(self, item: Item) -> str:
        """The item with all that is nested in it, on one line."""
        return plain(self.source(item))

    def with_item(self, section: str, markdown: str) -> "SkillDocument":
        """Add an item at the end of a section's list. A missing section is made in its usual place."""
        if siblings := self.section(section):
            last = siblings[-1].lines
            return self._spliced(range(last.stop, last.stop), _list_item(self._marker(last, step=1), markdown))
        item = _list_item("1." if section == PROCEDURE else "-", markdown)
        headings = self._outline[0]
        own = next((h for h in headings if squash(h.title) == squash(section)), None)
        if own:
            following = [h.line for h in headings if h.line > own.line]
        else:
            later = {squash(title) for title in SECTIONS[SECTIONS.index(section) if section in SECTIONS else -1 :]}
            following = [h.line for h in headings if squash(h.title) in later]
            item = f"## {section}\n{item}"
        end = self._content_end(following[0] if following else len(self.lines))
        gap_after = "\n" if following and end == following[0] else ""
        return self._spliced(range(end, end), f"\n{item}{gap_after}")

    def replacing(self, item: Item, markdown: str) -> "SkillDocument":
        return self._spliced(item.lines, _list_item(self._marker(item.lines, step=0), markdown))

    def without(self, item: Item) -> "SkillDocument":
        """Remove an item, and its heading if nothing else stood under it."""
        start, stop = item.lines.start, item.lines.stop
        starts = [heading.line for heading in self._outline[0]]
        heading = max((line for line in starts if line < start), default=None)
        end = min((line for line in starts if line > start), default=len(self.lines))
        if heading is not None and self._content_end(start) == heading + 1 and self._content_end(end) == stop:
            start = self._content_end(heading)
        return self._spliced(range(start, stop), "")

    def with_field(self, *keys: str, value: str) -> "SkillDocument":
        """Set a frontmatter value that exists, such as `("metadata", "version")`."""
        span = find_frontmatter(self.text)
        if span is None:
            raise KeyError(keys)
        node: Any = yaml.compose(self.text[span.start : span.end], yaml.BaseLoader)
        for key in keys:
            node = {name.value: child for name, child in node.value}[key]
        start = span.start + node.start_mark.index
        old = self.text[start : span.start + node.end_mark.index].rstrip()  # a block scalar ends in a line break
        return SkillDocument(self.text[:start] + yaml_string(value) + self.text[start + len(old) :])

    @cached_property
    def lines(self) -> list[str]:
        return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.text)

    @cached_property
    def _outline(self) -> tuple[list[_Heading], list[Item]]:
        skipped = self.text.count("\n") - self.body.count("\n")
        tokens = _block_parser().parse("\n" * skipped + self.body.removeprefix("\ufeff"))
        headings, items = [], []
        for index, token in enumerate(tokens):
            if token.map and token.type == "heading_open" and token.level == 0:
                headings.append(_Heading(tokens[index + 1].content, token.map[0], token.markup))
            elif token.map and token.type == "list_item_open" and token.level == 1:
                text = tokens[index + 2].content if tokens[index + 1].type == "paragraph_open" else ""
                lines = range(token.map[0], self._content_end(token.map[1]))
                heading = headings[-1] if headings else _Heading("", 0, "#")
                is_title = len(headings) <= 1 and heading.markup == "#"
                items.append(Item(heading.title, plain(text), lines, is_title or squash(heading.title) in _GENERAL))
        return headings, items

    def _content_end(self, line: int) -> int:
        """`line`, moved up past the blank lines before it."""
        while line and not self.lines[line - 1].strip():
            line -= 1
        return line

    def _marker(self, lines: range, step: int) -> str:
        """The list marker of the item on `lines`, counted on by `step`."""
        marker = _MARKER.search(self.lines[lines.start])
        if marker is None or marker[4]:
            return marker[0] if marker else "-"
        return f"{marker[1]}{int(marker[2]) + step}{marker[3]}"

    def _spliced(self, lines: range, new: str) -> "SkillDocument":
        newline = "\r\n" if self.lines and self.lines[0].endswith("\r\n") else "\n"
        head, tail = "".join(self.lines[: lines.start]), "".join(self.lines[lines.stop :])
        if new and head and not head.endswith(("\n", "\r")):
            head += newline
        return SkillDocument(head + new.replace("\n", newline) + tail)


def yaml_string(value: str) -> str:
    """A double-quoted YAML scalar. Dashes are spelled out because some loaders end the frontmatter at any `---`."""
    quoted = json.dumps(value, ensure_ascii=False).replace("---", "--\\x2d")
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _list_item(marker: str, markdown: str) -> str:
    first, *rest = markdown.split("\n")
    indent = " " * (len(marker) + 1)
    return "".join([f"{marker} {first}\n", *(f"{indent}{line}\n" if line else "\n" for line in rest)])
