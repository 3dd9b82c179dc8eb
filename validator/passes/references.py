"""Pass 4: links and paths, followed from SKILL.md through every Markdown file that it leads to."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Edit, Finding
from skillbank.core.text import shorten, squash
from skillbank.validator.catalogue import finding
from skillbank.validator.inventory import locate
from skillbank.validator.passes.markup import Piece, pieces
from skillbank.validator.skill import Skill
from skillbank.validator.source import Source

_SKILL_ROOT = r"(?:\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR|\{baseDir\})/"
_ROOTED = re.compile(_SKILL_ROOT)
_PATH = re.compile(rf"(?<![^\s\"'`=(])({_SKILL_ROOT})?((?:[\w.-]++/)*+[\w.-]++/?)(?![^\s\"'`),;:#])")
_NOT_LOCAL = re.compile(r"[a-zA-Z][\w+.-]*:|[/~]|www\.|[\w-]+\.(?:com|org|net|io|dev|ai)(?:/|$)")
_PLACEHOLDER = re.compile(r"[{}<>$*\[\]|…]|\.\.\.|\bpath/to\b|\b(?:foo|bar|xxx|your|my)(?:\b|_)", re.I)
_FILE_LIKE = re.compile(r"/|\.[a-zA-Z]\w{0,7}$")
_HAS_SUFFIX = re.compile(r"\w\.[a-zA-Z]\w{0,7}$")
_MAY_REFER = re.compile(r"\]\((?!https?:)|\]:|(?:href|src)=|\.md\b|scripts/|references/|assets/|SKILL_DIR|baseDir")
_CONVENTIONAL = ("scripts", "references", "assets")
# Links in these are for the documents that are made from them.
_TEMPLATE = re.compile(r"^assets/|template|example|sample|fixture", re.I)
_HTML_ANCHOR = re.compile(r"""\b(?:id|name)=["']([^"'\n]+)|\{#([\w-]+)\}""")


def check_references(skill: Skill) -> list[Finding]:
    return list(_Walk(skill).findings())


def _in_repository(file: str, path: str) -> tuple[str, ...]:
    """Where else a path that the skill lacks may lead."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path)), path, f"/{path}"


class _Walk:
    def __init__(self, skill: Skill) -> None:
        self.skill = skill
        self.ahead, self.seen = deque([SKILL_FILE]), {SKILL_FILE}
        self.reported: set[tuple[str, bool]] = set()
        self.anchors: dict[str, set[str]] = {}

    def findings(self) -> Iterator[Finding]:
        while self.ahead:
            file = self.ahead.popleft()
            source = Source(self.skill.text(file) or "")
            if not _MAY_REFER.search(source.text):
                continue
            for piece in pieces(self.skill, file, source):
                check = self._link if piece.kind == "link" else self._paths
                yield from check(file, source, piece)
            # A path that starts at the skill's root variable is checked anywhere, even in prose or frontmatter.
            for rooted in _ROOTED.finditer(source.text):
                if path := _PATH.match(source.text, rooted.start()):
                    yield from self._path(file, source, path, 0, is_own=True)

    def _find(self, file: str, path: str) -> str | None:
        """Markdown resolves a path against its own file, and agents also try the skill's root."""
        for base in (posixpath.dirname(file), ""):
            if (found := locate(self.skill, posixpath.join(base, path))) is not None:
                if found.lower().endswith(".md") and found in self.skill.files and found not in self.seen:
                    self.seen.add(found)
                    self.ahead.append(found)
                return found
        return None

    def _link(self, file: str, source: Source, link: Piece) -> Iterator[Finding]:
        written, _, anchor = _ROOTED.sub("", link.unescaped, 1).partition("#")
        path, at = unquote(written.partition("?")[0]).replace("\\", "/"), source.position(link.offset)
        if _NOT_LOCAL.match(path):
            return
        found = self._find(file, path) if path else file
        if _TEMPLATE.search(file):
            return
        if found is not None:
            if anchor and not self._has_anchor(found, unquote(anchor)):
                yield finding("broken-anchor", f"{found} has no heading that matches #{anchor}.", at, file=file)
            return
        full = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
        if real := self._by_lower_case.get(full.lower()):
            name = posixpath.relpath(real, posixpath.dirname(file) or ".")
            start = link.offset + link.text.lower().find(name.lower())
            fix = Edit(start, start + len(name), name) if start >= link.offset else None
            yield finding("link-case", f"The link says {path}, but the file is {name}.", at, file=file, fix=fix)
        elif _FILE_LIKE.search(path) and not _PLACEHOLDER.search(path):
            if full.startswith("../"):
                rule, message = "missing-path", f"{path} is outside the skill, and was not found."
            else:
                rule, message = "broken-link", f"The skill has no {shorten(full, 200)}."
            yield replace(finding(rule, message, at, file=file), unless=_in_repository(file, path))

    def _paths(self, file: str, source: Source, code: Piece) -> Iterator[Finding]:
        if "/" not in code.text and ".md" not in code.text:
            return
        for match in _PATH.finditer(code.text):
            folder, slash, _ = match[2].removeprefix("./").partition("/")
            # A fence is often an example, so only a call of one of the skill's scripts counts there.
            in_own_folder = folder in self._own_folders and (
                code.kind == "code" or (folder == "scripts" and folder in self.skill.folders)
            )
            if not match[1]:
                yield from self._path(file, source, match, code.offset, is_own=bool(slash) and in_own_folder)

    def _path(self, file: str, source: Source, match: re.Match[str], offset: int, is_own: bool) -> Iterator[Finding]:
        path = match[2].rstrip(".")
        if not _HAS_SUFFIX.search(path) or self._find(file, path) is not None or not is_own:
            return
        unless = (path,) if match[1] else _in_repository(file, path)
        if (path, bool(match[1])) in self.reported or _PLACEHOLDER.search(path) or _TEMPLATE.search(file):
            return
        self.reported.add((path, bool(match[1])))
        real = self._by_lower_case.get(posixpath.normpath(path).lower())
        message = f"The skill has no {path}" + (f", but it has {real}." if real else ".")
        found = finding("missing-path", message, source.position(offset + match.start()), file=file)
        yield replace(found, unless=unless)

    @cached_property
    def _own_folders(self) -> tuple[str, ...]:
        """A compiled skill holds lessons about the user's project, so a plain `scripts/x.sh` is the project's."""
        return () if "references/evidence" in self.skill.folders else _CONVENTIONAL

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in (*self.skill.folders, *self.skill.files)}

    def _has_anchor(self, file: str, anchor: str) -> bool:
        """Compares letters and digits alone, since every renderer makes its own slugs."""
        text = self.skill.text(file) if file in self.skill.files and file.lower().endswith(".md") else None
        if text is None or re.fullmatch(r"top|L\d+(?:-L\d+)?", anchor):
            return True
        if file not in self.anchors:
            tokens = self.skill.blocks(file)
            headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
            names = [re.sub(r"\]\([^()]*\)|<[^<>]*>", "", heading) for heading in headings]
            names += [match[1] or match[2] for match in _HTML_ANCHOR.finditer(text)]
            self.anchors[file] = set(map(squash, [*headings, *names]))
        return not self.anchors[file].isdisjoint((squash(anchor), squash(re.sub(r"-\d+$", "", anchor))))
