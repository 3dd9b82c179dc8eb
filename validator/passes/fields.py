"""The frontmatter's YAML as plain values, each with its place in the file."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from skillbank.core.finding import Edit, Finding
from skillbank.core.frontmatter import Frontmatter
from skillbank.validator.catalogue import finding
from skillbank.validator.source import Source

MAX_CHARACTERS = 65_536
MAX_DEPTH = 20
MAX_VALUES = 10_000
"""Counted with aliases expanded."""

Key = tuple[str | int, ...]

_TAG = "tag:yaml.org,2002:"
_TOO_DEEP = f"nests more than {MAX_DEPTH} levels deep"
_NO_BREAK_SPACE = re.compile(r"^ *(?:[\w-]+:)?\xa0", re.M)
_TEXT_FIELD = re.compile(
    r"^(?:name|description|when_to_use|compatibility|license|argument-hint|(?:globs|paths)(?=: +\*)):[ ]+"
    r"(?![\s\"'#]|[|>][-+\d]*\s)(.*(?:\n[ ]+(?![\w-]+:\s)[^\s#].*)*)",
    re.M,
)


@dataclass(frozen=True)
class Span:
    """Offsets of a key and of its value. A `plain` value is a scalar without quotes."""

    key: int
    start: int
    end: int
    plain: bool


@dataclass
class Fields:
    values: dict[str, Any] = field(default_factory=dict)
    spans: dict[Key, Span] = field(default_factory=dict)


class _LimitError(Exception):
    pass


def quoted(text: str) -> str:
    """A YAML string that reads as `text` would have unquoted. Its line breaks stay where they are."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def read_fields(source: Source, frontmatter: Frontmatter) -> tuple[Fields | None, list[Finding]]:
    text = source.text[frontmatter.start : frontmatter.end]
    reader = _Reader(source, frontmatter.start)
    try:
        root = _compose(text)
        if root is not None and not isinstance(root, yaml.MappingNode):
            return None, [finding("invalid-yaml", "The frontmatter is not a map of keys to values.", (2, 1))]
        values = reader.value(root, ()) if root else {}
    except _LimitError as limit:
        return None, [finding("limit-exceeded", f"The frontmatter {limit}.")]
    except yaml.YAMLError as error:
        return None, _unquoted_text(source, frontmatter) or [_syntax_error(source, frontmatter, error)]
    return Fields(values, reader.spans), reader.findings


def _compose(text: str) -> yaml.Node | None:
    if len(text) > MAX_CHARACTERS:
        raise _LimitError(f"has more than {MAX_CHARACTERS:,} characters")
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):  # The composer recurses, so the depth is measured first.
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise _LimitError(_TOO_DEEP)
    root: yaml.Node | None = yaml.compose(text, yaml.CSafeLoader)
    return root


class _Reader:
    def __init__(self, source: Source, offset: int) -> None:
        self.source, self.offset = source, offset
        self.spans: dict[Key, Span] = {}
        self.findings: list[Finding] = []

    def value(self, node: yaml.Node, path: Key, key: yaml.Node | None = None) -> Any:
        if len(path) > MAX_DEPTH:
            raise _LimitError(_TOO_DEEP)
        if len(self.spans) > MAX_VALUES:
            raise _LimitError(f"holds more than {MAX_VALUES:,} values once its aliases are expanded")
        if not node.tag.startswith(_TAG) or "python" in node.tag:
            raise yaml.MarkedYAMLError(problem=f"found the unknown tag {node.tag}", problem_mark=node.start_mark)
        marks = ((key or node).start_mark, node.start_mark, node.end_mark)
        at, start, end = (self.offset + mark.index for mark in marks)
        self.spans[path] = Span(at, start, end, plain=isinstance(node, yaml.ScalarNode) and not node.style)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        # Only the kind of a number or date is ever checked, so one stand-in serves for all.
        kinds = {"null": None, "bool": True, "int": 0, "float": 0, "timestamp": 0}
        return kinds.get(node.tag.removeprefix(_TAG), node.value)

    def _mapping(self, node: yaml.MappingNode, path: Key) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, item in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else f"?{key.start_mark.index}"
            if name in values:
                first, _ = self.source.position(self.spans[(*path, name)].key)
                at = self.source.position(self.offset + key.start_mark.index)
                message = f"The key {name} stands on line {first} and again on line {at[0]}."
                self.findings.append(finding("duplicate-key", message, at))
                if len(self.findings) > MAX_VALUES:
                    raise _LimitError(f"repeats more than {MAX_VALUES:,} keys")
            else:
                values[name] = self.value(item, (*path, name), key)
        return values


def _unquoted_text(source: Source, frontmatter: Frontmatter) -> list[Finding]:
    """The usual cause of bad YAML: free text that holds YAML's own punctuation."""
    findings = []
    for match in _TEXT_FIELD.finditer(source.text, frontmatter.start, frontmatter.end):
        key, value = match[0].partition(":")[0], match[1].rstrip()
        if _is_valid(match[0]) or not _is_valid(quoted(value)):
            continue
        colon = re.search(r":(?!\S)", value)
        cause = "a colon that YAML takes for the start of a map" if colon else "punctuation that YAML takes for syntax"
        at = source.position(match.start(1) + (colon.start() if colon else 0))
        fix = Edit(match.start(1), match.start(1) + len(value), quoted(value))
        findings.append(finding("invalid-yaml", f"The unquoted {key} holds {cause}.", at, fix=fix))
    return findings


def _is_valid(text: str) -> bool:
    try:
        root = _compose(text)
        if root:
            _Reader(Source(text), 0).value(root, ())
    except (yaml.YAMLError, _LimitError):
        return False
    return True


def _syntax_error(source: Source, frontmatter: Frontmatter, error: yaml.YAMLError) -> Finding:
    if space := _NO_BREAK_SPACE.search(source.text, frontmatter.start, frontmatter.end):
        problem, offset = "found a no-break space in place of a space", space.end() - 1 - frontmatter.start
    elif isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        problem, offset = " ".join(filter(None, (error.problem, error.context))), error.problem_mark.index
        if error.context_mark and frontmatter.start + offset >= frontmatter.end:
            offset = error.context_mark.index  # A quote or bracket was left open, so point at where it starts.
    else:
        control = re.compile(yaml.reader.Reader.NON_PRINTABLE).search(source.text, frontmatter.start)
        problem, offset = "found a control character", control.start() - frontmatter.start if control else 0
    at = source.position(frontmatter.start + offset)
    return finding("invalid-yaml", f"The frontmatter is not valid YAML: {problem}.", at)
