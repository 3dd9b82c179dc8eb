"""The headings and items of a skill's Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import dropwhile, islice, pairwise, takewhile

from markdown_it import MarkdownIt

from skillbank.core.evidence import Evidence
from skillbank.core.markdown import plain
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import CAUSES, PINNED, is_supporting, may_narrow, purpose_in, role_of
from skillbank.core.text import squash

_BEFORE_REASON = re.compile(r"[:.!?][\"”)]? |[：。]")
_LONGEST_RULE = 1000
# On some keyboards the key that makes `#` turns the space after it into one that Markdown does not know.
_SPACE = "[\u00a0\u2007\u202f\u3000]"
_OTHER_SPACE = re.compile(rf"(?m)^ {{0,3}}#(?=.*{_SPACE}).*")


@dataclass(frozen=True)
class Heading:
    title: str
    lines: range
    markup: str

    @property
    def level(self) -> int:
        return {"=": 1, "-": 2}.get(self.markup, len(self.markup))


@dataclass(frozen=True)
class Item:
    """An entry of a top-level list, or a whole procedure that has a heading of its own."""

    section: str
    text: str
    """Its first paragraph less the reason, or a procedure's purpose."""
    lines: range
    details: range
    """The lines of its steps, or of whatever else is nested in it."""
    reason: str = ""
    is_reason_edited: bool = False
    """A person who did so may have added a condition, so the reason then counts when rules are compared."""
    scope: tuple[str, ...] = ()
    """The headings above it that may narrow or reverse it, which is any but the title and a few usual ones."""
    list_line: int | None = None
    """Where its list starts. A whole procedure is in none."""
    number: int | None = None

    @property
    def is_procedure(self) -> bool:
        return self.list_line is None

    @property
    def learned_reason(self) -> str:
        return "" if self.is_reason_edited else self.reason

    @property
    def is_general(self) -> bool:
        return not self.scope

    @property
    def is_pinned(self) -> bool:
        return role_of(self.section) == PINNED

    @property
    def is_rule(self) -> bool:
        """Whether it tells the agent something, as opposed to routing, explaining or linking."""
        return not is_supporting(self.section)


def purpose_of(text: str) -> str:
    """A procedure's text as its heading has it: "To cut a release:" becomes "cut a release"."""
    return re.sub(r"(?i)^(?:how )?to |[:.：。]+$", "", text) or text


@cache
def _block_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable("inline")


class Outline:
    """A colon may start a reason or a condition, so only a skill's evidence tells where a rule ends."""

    def __init__(self, markdown: str, lines: Sequence[str], evidence: Sequence[Evidence]) -> None:
        self._tokens = _block_parser().parse(_OTHER_SPACE.sub(lambda line: re.sub(_SPACE, " ", line[0]), markdown))
        self._lines, self._evidence = lines, evidence
        self.headings: list[Heading] = []
        self.items: list[Item] = []
        self._above: list[Heading] = []
        starts = [at for at, token in enumerate(self._tokens) if token.type == "heading_open" and not token.level]
        self.items += self._entries(Heading("", range(0), "#"), 0, starts[0] if starts else len(self._tokens))
        for start, stop in pairwise([*starts, len(self._tokens)]):
            heading = Heading(self._tokens[start + 1].content, self._span(start), self._tokens[start].markup)
            is_title = not self.headings and heading.level == 1
            self._above = [*(own for own in self._above if own.level < heading.level), *[heading] * (not is_title)]
            self.headings.append(heading)
            self.items += self._procedure(heading, start + 3, stop) or self._entries(heading, start, stop)

    def _procedure(self, heading: Heading, start: int, stop: int) -> list[Item]:
        """One item, where "Procedure: ..." heads numbered steps and at most a reason."""
        blocks = [at for at in range(start, stop) if not self._tokens[at].level and self._tokens[at].map]
        shape = [self._tokens[at].type.removesuffix("_open") for at in blocks]
        purpose = plain(purpose_in(heading.title))
        if not purpose or shape not in (["ordered_list"], ["paragraph", "ordered_list"]):
            return []
        texts = (record.text for record in self._evidence if rule_key(purpose_of(record.text)) == rule_key(purpose))
        reason = plain(self._tokens[blocks[0] + 1].content) if len(blocks) > 1 else ""
        steps = self._span(blocks[-1])
        return [Item(heading.title, next(texts, purpose), range(heading.lines.start, steps.stop), steps, reason)]

    def _entries(self, heading: Heading, start: int, stop: int) -> Iterator[Item]:
        scope = tuple(own.title for own in self._above if may_narrow(own.title))
        list_line = 0
        for at in range(start, stop):
            token = self._tokens[at]
            if token.map and token.type.endswith("_list_open") and not token.level:
                list_line = token.map[0]
            elif token.type == "list_item_open" and token.level == 1:
                lines, has_text = self._span(at), self._tokens[at + 1].type == "paragraph_open"
                text, reason = self._split(plain(self._tokens[at + 2].content) if has_text else "")
                details = range(self._span(at + 1).stop if has_text else lines.start, lines.stop)
                number = int(token.info) if token.info else None
                is_edited = bool(reason) and (rule_key(text), squash(reason)) not in self._reasons
                yield Item(heading.title, text, lines, details, reason, is_edited, scope, list_line, number)

    def _split(self, line: str) -> tuple[str, str]:
        if self._explained and rule_key(line) not in self._learned:
            for cut in reversed(list(_BEFORE_REASON.finditer(line, endpos=_LONGEST_RULE))):
                if text := self._explained.get(rule_key(line[: cut.end()].rstrip("： "))):
                    return text, line[cut.end() :].strip()
        return line, ""

    def _span(self, at: int) -> range:
        start, stop = self._tokens[at].map or (0, 0)
        return range(start, content_end(self._lines, stop))

    @cached_property
    def _learned(self) -> set[str]:
        return {rule_key(record.text) for record in self._evidence}

    @cached_property
    def _explained(self) -> dict[str, str]:
        """The rules that have a reason, unless it stands apart from them, under "Causal links"."""
        below = dropwhile(lambda line: line.strip() != f"## {CAUSES}", self._lines if self._reasons else ())
        apart = set(map(squash, takewhile(lambda line: not line.startswith("#"), islice(below, 1, None))))
        explained = (record for record in self._evidence if record.reason and squash(record.reason) not in apart)
        return {rule_key(record.text): record.text for record in explained}

    @cached_property
    def _reasons(self) -> set[tuple[str, str]]:
        return {(rule_key(record.text), squash(record.reason)) for record in self._evidence if record.reason}


def content_end(lines: Sequence[str], line: int) -> int:
    """`line`, moved up past the blank lines before it."""
    while line and not lines[line - 1].strip():
        line -= 1
    return line
