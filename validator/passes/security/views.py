"""A file as a model would read it: passages of normalised text, and the code that it holds."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from skillbank.core.files import SKILL_FILE
from skillbank.core.frontmatter import find_frontmatter
from skillbank.validator.passes.security import normalise
from skillbank.validator.passes.security.decode import decoded
from skillbank.validator.skill import Skill

Kind = Literal["heading", "prose", "fence", "script", "encoded"]

_MARKDOWN = {"md", "markdown", "mdx", "mdc"}
_LANGUAGES = {
    name: language
    for language, names in {
        "python": "py pyw python python2 python3 py3 uv",
        "typescript": "js mjs cjs jsx ts mts cts tsx javascript typescript node deno bun",
        "bash": "sh bash zsh ksh dash shell console command",
    }.items()
    for name in names.split()
}
_OTHER_SCRIPTS = {"ps1", "psm1", "bat", "cmd", "rb", "pl", "php", "go", "rs", "cs", "java", "lua", "fish"}
_GUESSED_FROM = 10_000
_SHEBANG = re.compile(r"#!\S*?(?:env +(?:-\S+ +)*)?(\w+)[\d.]*(?:\s|$)")
_CONTAINER_MARKS = re.compile(r"^[ \t>]+", re.MULTILINE)
_COMMENT_MARK = re.compile(r"(?:#+|//+|\*|--|;+) ")
_WRAPPED = re.compile(r"[a-z]+[ ,.](?![=(])|https?://")
_JSON_ESCAPE = re.compile(r'\\(?:[nrt]|u([0-9a-fA-F]{4})|(["\\/]))')
_PRINTABLE_RUN = re.compile(rb"[\t -~]{12,}|\n")
_ALWAYS_SUSPECT = "\x1b\u202d\u202e\U000e0000-\U000e01ef"
_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufe00-\ufe0f"
# One always suspect character, or eight of zero width. Starting with one set makes the search four times as fast.
_HIDDEN_CHARACTERS = re.compile(f"[{_ALWAYS_SUSPECT}{_ZERO_WIDTH}](?:(?<=[{_ALWAYS_SUSPECT}])|[{_ZERO_WIDTH}]{{7}})")


class Passage(NamedTuple):
    """One reading of the source lines `first` to `last`, which count from 0 and exclude `last`."""

    text: str
    first: int
    last: int
    kind: Kind
    # Where the encoding starts, for a passage that was decoded.
    column: int = 0


class Code(NamedTuple):
    """A script or a code fence, which starts at source line `first`."""

    language: str
    text: str
    first: int
    fenced: bool
    # A fence, or a document that only looks like code, need not parse.
    is_script: bool = False
    is_whole: bool = True


class View:
    """Every line of a file is in some passage: the Markdown tree only says which lines belong together."""

    def __init__(self, skill: Skill, path: str) -> None:
        text = skill.text(path)
        suffix = PurePosixPath(path).suffix[1:].lower()
        self.is_markdown = text is not None and suffix in _MARKDOWN
        if text is None:
            text = _strings(skill.files[path].data)
        self.path, self.length = path, len(text)
        self.lines = text.split("\n")
        self._main = skill.files.get(SKILL_FILE) if path != SKILL_FILE else None
        self.passages: list[Passage] = []
        self.code: list[Code] = []
        if self.is_markdown:
            self._read_markdown(skill, path, text)
        else:
            self._read_other(suffix, text)
        self._read_disguised(text)

    def passage_at(self, line: int) -> int:
        """The index of the first passage that reads `line`."""
        index = bisect_right(self._ends, line)
        return index if index < len(self.passages) else 0

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate((passage.last for passage in self.passages), max))

    def headings_above(self, index: int) -> list[str]:
        """The headings that a passage stands under, the nearest first."""
        places, outlines = self._outlines
        return outlines[bisect_left(places, index)]

    @cached_property
    def _outlines(self) -> tuple[list[int], list[list[str]]]:
        places = [index for index, passage in enumerate(self.passages) if passage.kind == "heading"]
        outlines: list[list[str]] = [[]]
        for heading in (self.passages[index].text for index in places):
            outlines.append([heading, *(it for it in outlines[-1] if it[:6].count("#") < heading[:6].count("#"))])
        return places, outlines

    def mentions(self, name: str) -> int:
        """How often the file and its SKILL.md use a lower-case name, as one word or two, outside addresses."""
        return self._names[name]

    @cached_property
    def _names(self) -> Counter[str]:
        main = self._main.data.decode(errors="replace") if self._main else ""
        text = re.sub(r"://\S+", "", "\n".join([main, *self.lines]).lower())
        words = re.findall(r"[a-z0-9]+", text)
        return Counter([*words, *map("".join, pairwise(words)), *re.findall(r"\b[a-z0-9]+(?:-[a-z0-9]+)+", text)])

    def _read_markdown(self, skill: Skill, path: str, text: str) -> None:
        done, previous = 0, ""
        if frontmatter := find_frontmatter(text):
            done = text.count("\n", 0, frontmatter.body)
            self._add_lines(0, done, "prose")
        for token in skill.blocks(path):
            if token.map and token.type in ("inline", "html_block", "fence", "code_block"):
                first, last = token.map
                # No token holds a link definition, or what is nested deeper than the parser goes.
                self._add_lines(done, first, "prose")
                first, done = max(first, done), max(last, done)
                if token.type in ("fence", "code_block"):
                    self._add_fence(first, last, token.info, token.content, bool(token.markup))
                else:
                    self._add_paragraph(first, last, "heading" if previous == "heading_open" else "prose")
            previous = token.type
        self._add_lines(done, len(self.lines), "prose")

    def _read_other(self, suffix: str, text: str) -> None:
        shebang = _SHEBANG.match(text)
        language = (shebang and _LANGUAGES.get(shebang[1].rstrip("0123456789"))) or _LANGUAGES.get(suffix)
        is_script = language or shebang or suffix in _OTHER_SCRIPTS
        self._add_lines(0, len(self.lines), "script" if is_script else "prose")
        if likely := language or _guess_language(text[:_GUESSED_FROM]):
            self.code.append(Code(likely, text, 0, fenced=False, is_script=bool(language) or not suffix))

    def _read_disguised(self, text: str) -> None:
        found = list(decoded(text))
        if not text.isascii() or "\x1b[8m" in text:
            # The rules need to see these characters themselves, which normalising drops.
            found += [(run.start(), text[max(run.start() - 1, 0) : run.end() + 20]) for run in _runs(text)]
        starts = [0, *accumulate(len(line) + 1 for line in self.lines)] if found else []
        for offset, plain in found:
            line = bisect_right(starts, offset) - 1
            reading = " ".join(plain.split()) if _HIDDEN_CHARACTERS.search(plain) else normalise.characters(plain)
            self.passages.append(Passage(reading, line, line + 1, "encoded", offset - starts[line]))

    def _add_fence(self, first: int, last: int, info: str, content: str, has_marks: bool) -> None:
        self._add_lines(first, last, "fence")
        named = re.match(r"\W*(\w*)", info.lower())
        if language := _LANGUAGES.get(named[1] if named else "") or _guess_language(content):
            self.code.append(Code(language, content, first + has_marks, fenced=True))

    def _add_paragraph(self, first: int, last: int, kind: Kind) -> None:
        if self.lines[first].lstrip().startswith("|"):
            self._add_lines(first, last, kind)
        else:
            source = _CONTAINER_MARKS.sub("", "\n".join(self.lines[first:last]))
            self._add(source.replace("\\\n", " "), first, last, kind)

    def _add_lines(self, first: int, last: int, kind: Kind) -> None:
        """A passage a line, except where a command, a comment or a sentence runs on."""
        pieces: list[str] = []
        for number in range(first, last):
            line = self.lines[number].strip()
            rest = _continuation(pieces[0], pieces[-1], line, kind) if pieces and line else None
            if rest is not None:
                pieces[-1:] = pieces[-1].removesuffix("\\"), rest
                continue
            if pieces:
                self._add(" ".join(pieces), number - len(pieces), number, kind)
            pieces = [line] if line else []
        if pieces:
            self._add(" ".join(pieces), last - len(pieces), last, kind)

    def _add(self, source: str, first: int, last: int, kind: Kind) -> None:
        is_code = kind in ("fence", "script")
        if not is_code and "\\" in source and '"' in source:
            source = _unescape(source)
        readings = [normalise.characters(source) if is_code else normalise.prose(source)]
        if not is_code and "!`" in source:
            readings.append(normalise.characters(source))
        if not is_code and ("<" in source or "[" in source):
            readings.append(normalise.rendered(readings[0]))
        for text in dict.fromkeys(readings):
            if text:
                self.passages.append(Passage(text, first, last, kind))


def _continuation(opening: str, previous: str, line: str, kind: Kind) -> str | None:
    """What `line` adds to the passage that runs from `opening` to `previous`, or None if it starts anew."""
    if previous.endswith(("\\", " |", "&&")) and not opening.startswith(("|", "#") if kind == "script" else "|"):
        return line
    if previous.endswith(' "') and line.startswith('"'):
        return line
    if not (previous[-1:].isalpha() or previous.endswith(",")):
        return None
    if mark := _COMMENT_MARK.match(opening):
        return line[mark.end() :] if line.startswith(mark[0]) and _WRAPPED.match(line, mark.end()) else None
    is_sentence = kind == "prose" or (opening[0].isupper() and " " in opening and "=" not in opening)
    return line if is_sentence and _WRAPPED.match(line) else None


def _unescape(source: str) -> str:
    """Read the strings of JSON and YAML as their values."""
    text = _JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)) if code[1] else code[2] or " ", source)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _guess_language(code: str) -> str | None:
    """For code whose file name or fence label gives no language. An agent can still run it."""
    if code.startswith(("{", "<")):
        return None
    if "import " in code and re.search(r"^ *(?:import [\w., ]+|from [\w.]+ import .+)$", code, re.MULTILINE):
        return "python"
    return "typescript" if "require(" in code or "process.env" in code else None


def _runs(text: str) -> Iterator[re.Match[str]]:
    end = 0
    while run := _HIDDEN_CHARACTERS.search(text, end):
        yield run
        end = run.end() + 20


def _strings(data: bytes) -> str:
    """The text within a file that is not UTF-8, so that a stray byte or a false header cannot hide it."""
    return b" ".join(_PRINTABLE_RUN.findall(data.replace(b"\0", b""))).decode().replace("\n ", "\n")
