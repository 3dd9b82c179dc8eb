"""Code and quotations within a sentence: found, set aside while the words around them change, and put back."""

import re

from skillbank.compiler.text.english import FUNCTION_WORDS, any_of, word_set

# Names that are no English word and are written in lower case, even at the start of a sentence.
PROGRAMS = word_set("""
    adb alembic apt aws bun cargo cmake composer conda curl deno docker dotnet eslint flutter gcloud gh git
    gradle helm jest kubectl mvn mypy npm npx pip pipenv pipx pnpm podman poetry prisma pytest rails rg rsync ruff sed
    ssh sudo systemctl terraform tox tsc twine uv uvx vitest wrangler yarn""")
_SUBCOMMANDS = word_set("""
    add apply audit build check checkout ci clean clippy commit deploy dev down exec fetch fmt format gen generate init
    install lint merge migrate plan publish pull push rebase reset restart stash start status sync tag test
    up upgrade""")
_ARGUMENT = r"(?:--?[A-Za-z][\w=:/.-]*(?<![.:])|[\w.~-]*[/_=][\w./=*-]*(?<!\.)|\w+\.[a-z]{1,4}\b|origin \w+)"
_SCRIPT = rf"(?!{any_of(FUNCTION_WORDS)}\b)[a-z][\w:-]*(?<!:)"
_COMMAND = rf"""
    (?:{any_of(PROGRAMS)}(?:\ compose)?\ (?:run(?:\ {_SCRIPT})?|{any_of(_SUBCOMMANDS)}(?::\w+)?)(?![\w/-]|\.\w)
    | (?<=[Rr]un\ )(?:make|just|go)\ {_SCRIPT}
    | python3?\ -m\ [\w.]*\w
    | (?:{any_of(PROGRAMS)}|rm|python3?)(?=\ --?[a-z])
    | (?<=[Rr]un\ )\./[\w./-]*\w
    )(?:\ {_ARGUMENT})*"""
_SUFFIX = (
    "c|cc|cfg|conf|cpp|cs|css|csv|dart|env|exs?|go|h|hpp|html|ini|ipynb|java|jpe?g|js|json|jsx|kt|lock|log|md|mjs|pdf|"
    "php|png|prisma|proto|py|R|rb|rs|rst|scss|sh|sql|svelte|svg|swift|tex|tf|toml|ts|tsx|txt|vue|xml|ya?ml"
)
_PATH = rf"""
    (?![A-Z][a-z]+\.js\b|(?i:node|next|vue|three)\.js\b)@?[\w.~/\\*<>-]*[\w*>]\.(?:{_SUFFIX})(?!\w)
    | [A-Z]:\\[\w\\.-]*\w
    | (?:~|\.\.?|@)?/[A-Za-z_.][\w./*{{}}<>-]*(?<!\.)
    | [\w.-]+/(?:[\w.-]+/)*(?![\w/*<{{])
    | (?:src|lib|apps?|docs|tests?|packages|scripts|config|assets|public|\.\w+)/[\w./*<>-]*(?<!\.)
    | [\w-]+/[\w/-]*_[\w/-]+ | \.[a-z][\w.-]+\w"""
_IDENTIFIER = r"""
    [A-Z][A-Z0-9_]+=[\w./-]*\w | --[a-z][\w=-]*\w | [\w.:]*\w\((?!e?s\))[\w.,'"]{0,30}\)
    | [\w.]*[A-Za-z0-9]_\w[\w.]*(?<!\.) | _[a-z]\w* | @[A-Z]\w+ | [A-Z][a-z]+(?:[A-Z][a-z]+){2,}
    | (?!macOS|watchOS|tvOS)[a-z]{2,}[A-Z][A-Za-z0-9]+(?:\.\w+)*
    | (?!www\.)[A-Za-z]{2,}(?:\.(?!(?:com|org|net|io|dev|ai|js)\b)[a-z]\w+)+ | \w+(?:::\w+)+"""
_SPAN = re.compile(
    rf"""(?P<kept>``.+?``|`[^`]+`|"[^"]+"|“[^”]+”|「[^」]+」|(?<!\w)'[^' ][^']*'(?!\w)|https?://\S*[\w/]|\S+@\w+\.[\w.]*\w
        |\[REDACTED\])
    |(?<![\w./@\\$-])(?:{_COMMAND}|{_PATH}|{_IDENTIFIER})(?![\w/(\\]|[.-]\w)""",
    re.X | re.A,
)
_IS_PATH = re.compile(_PATH, re.X | re.A)
_IS_COMMAND = re.compile(rf"(?:\w+=\S+ )*(?:{any_of(PROGRAMS)}\b|\./\S+\.(?:sh|py)$|\./[\w/-]+ |[a-z][\w./-]* [\w./-])")

_FIRST_MARK = 0xE000
MARK = "[\ue000-\uf8ff]"
"""Matches a span that was set aside: a character of the private use area, which has no case and is no word."""


class Spans:
    """The spans set aside from the sentences of one lesson."""

    def __init__(self) -> None:
        self._spans: list[str] = []

    def hide(self, text: str) -> str:
        return _SPAN.sub(lambda span: self.mark(span["kept"] or ticked(span[0])), re.sub(MARK, "", text))

    def mark(self, span: str) -> str:
        self._spans.append(span)
        return chr(_FIRST_MARK + len(self._spans) - 1)

    def show(self, text: str) -> str:
        return re.sub(MARK, lambda mark: self._spans[ord(mark[0]) - _FIRST_MARK], text)


def ticked(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def code_in(text: str) -> list[str]:
    spans = (span[0] for span in _SPAN.finditer(text) if not span["kept"] or span[0].startswith("`"))
    return [span.strip("` ") for span in spans]


def paths_in(text: str) -> list[str]:
    return [code for code in code_in(text) if _IS_PATH.fullmatch(code)]


def commands_in(text: str) -> list[str]:
    return [code for code in code_in(text) if _IS_COMMAND.match(code)]
