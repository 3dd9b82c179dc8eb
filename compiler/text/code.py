"""Code and quotations within a sentence: found, set aside while the words around them change, and put back."""

import re

from skillbank.compiler.text.commands import find_commands
from skillbank.compiler.text.entities import listed
from skillbank.core.markdown import code, with_markup_as_code, without_emphasis

_SUFFIX = "|".join(sorted({*listed("endings"), "R", "jpg", "jpeg"}))
_PATH = rf"""
    (?![A-Z][a-z]+\.js\b|(?i:node|next|vue|three)\.js\b)@?[\w.~/\\*<>-]*[\w*>]\.(?:{_SUFFIX})(?!\w)
    | [\w.-]+(?:/(?:[\w.-]|\(\w+\)|\[[\w.]+\])+)+\.(?:{_SUFFIX})(?!\w)
    | [A-Z]:\\[\w\\.-]*\w
    | (?:~|\.\.?|@)?/[A-Za-z_.][\w./*{{}}<>-]*(?<!\.)
    | [\w.-]+/(?:[\w.-]+/)*(?![\w/*<{{])
    | (?:src|lib|apps?|docs|tests?|packages|scripts|config|assets|public|\.\w+)/[\w./*<>-]*(?<!\.)
    | [\w-]+/[\w/-]*_[\w/-]+ | \.[a-z][\w.-]+\w"""
_ANGLED = r"(?:\w+(?:::\w+)*)?<[A-Za-z/][^<>`]{0,60}(?:<[^<>`]{1,60}>[^<>`]{0,20})?>"
_IDENTIFIER = r"""
    [A-Z][A-Z0-9_]+=[\w./-]*\w | --[a-z][\w=-]*\w | [\w.:]*\w\((?!e?s\))[\w.,'"]{0,30}\)
    | [\w.]*[A-Za-z0-9]_\w[\w.]*(?<!\.) | _[a-z]\w* | @[A-Z]\w+ | [A-Z][a-z]+(?:[A-Z][a-z]+){2,}
    | (?!macOS|watchOS|tvOS)[a-z]{2,}[A-Z][A-Za-z0-9]+(?:\.\w+)*
    | (?!www\.)[A-Za-z]{2,}(?:\.(?!(?:com|org|net|io|dev|ai|js)\b)[a-z]\w+)+ | \w+(?:::\w+)+"""
# Outside backticks, Markdown would read these as emphasis.
_STARRED = r"[\w./-]*\*\*[\w./*{},-]*(?<![.,])|[\w./-]*\*[./][\w./*-]*\w|\*[a-z]\w*|__\w+__(?:\.\w+|/)?"
_SPAN = re.compile(
    rf"""(?P<kept>``.+?``|`[^`]+`|"[^"]+"|“[^”]+”|「[^」]+」|(?<!\w)'[^' ][^']*'(?!\w)|https?://\S*[\w/]|\S+@\w+\.[\w.]*\w
        |\[REDACTED\])
    |(?<![\w./@\\$*{{}})\]<-])(?:(?:{_ANGLED}){{1,8}}|{_STARRED}|{_PATH}|{_IDENTIFIER})(?![\w/(\\*]|[.-]\w)""",
    re.X | re.A,
)
_BOLD = re.compile(r"`[^`]*`|(?<!\S)\*\*[^*]{1,200}\*\*(?![^\s.,;:!?])")  # Single stars may be a glob's.
_IS_PATH = re.compile(_PATH, re.X | re.A)
_IS_COMMAND = re.compile(r"(?:\w+=\S+ )*(?:\./\S+\.(?:sh|py)$|\./[\w/-]+ |[a-z][\w./-]* [\w./-])")

_FIRST_MARK = 0xE000
MARK = "[\ue000-\uf8ff]"
"""Matches a span that was set aside: a character of the private use area, which has no case and is no word."""


class Spans:
    """The spans set aside from the sentences of one lesson."""

    def __init__(self) -> None:
        self._spans: list[str] = []

    def hide(self, text: str) -> str:
        """`text` with a mark for each span. Code that was typed bare gets its backticks."""
        text = re.sub(MARK, "", text)
        kept = [span.span() for span in _SPAN.finditer(text) if span["kept"]]
        for start, end, is_certain in reversed(list(find_commands(text))):
            if not any(first < start < last or first < end < last for first, last in kept):
                text = text[:start] + self.mark(code(text[start:end]) if is_certain else text[start:end]) + text[end:]
        return _SPAN.sub(lambda span: self.mark(self.show(span["kept"] or code(span[0]))), text)

    def mark(self, span: str) -> str:
        self._spans.append(span)
        return chr(_FIRST_MARK + len(self._spans) - 1)

    def show(self, text: str) -> str:
        return re.sub(MARK, lambda mark: self._spans[ord(mark[0]) - _FIRST_MARK], text)


def with_backticks(text: str) -> str:
    """`text` with its paths, commands and names as code, and so every word that Markdown would take for markup."""
    spans, text = Spans(), _BOLD.sub(lambda bold: without_emphasis(bold[0]), text)
    return with_markup_as_code(spans.show(spans.hide(text)))


def code_in(text: str) -> list[str]:
    spans = Spans()
    marked = (spans.show(mark) for mark in re.findall(MARK, spans.hide(text)))
    return [span.strip("` ") for span in marked if span.startswith("`")]


def paths_in(text: str) -> list[str]:
    return [span for span in code_in(text) if _IS_PATH.fullmatch(span)]


def commands_in(text: str) -> list[str]:
    return [span for span in code_in(text) if span in listed("programs") or _IS_COMMAND.match(span)]
