"""Put a person's words into Markdown so that they stay words."""

import re

from skillbank.core.text import one_line

CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_MARKUP = re.compile(
    r"`|(?<! )\*|\*(?! )|\\(?=[^\w\s]|_|$)|\[(?=[^\]]{0,200}\][(\[:])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<![^\W_])_|~(?=~)"
)
_ASCII = "!#-&*-;=?-_a-~"  # Less quotes and brackets.
_BRACKETED = r"<[^<>`\s]{0,60}>|\([^()`\s]{0,60}\)"
_CODE_OR_WORD = re.compile(rf"{CODE_SPAN.pattern}|(?:[{_ASCII}]|{_BRACKETED}){{1,200}}(?<![.,;:!?])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#>+=-]))")
# Claude Code runs !`command` and fills in $1 as it loads a skill, in code as well as in prose.
_LOAD_TIME_COMMAND = re.compile(r"(?<!\S)!(?=`)")
_ARGUMENT = re.compile(r"(?<!\\)\$(?=\d|ARGUMENTS)")
_KEPT_SPACE = "\uf8ff"
_ESCAPED_ARGUMENT = re.compile(r"\\\$(?=\d|ARGUMENTS)")
_ESCAPE = re.compile(r"\\([^\w\s]|_)|(?<!`)(`+)(?!`).+?(?<!`)\2(?!`)")
_EMPHASIS = re.compile(r"`[^`]*`|(?<!\S)(\*\*?)(?=[\w`])([^*]{1,200}?)(?<=[\w.:!`])\1(?![^\s.,;:!?])")


def inline(text: str) -> str:
    """One line of Markdown that reads as `text`. Code spans are kept; all other markup is escaped."""
    pieces, position, text = [], 0, one_line_around_code(text)
    for span in CODE_SPAN.finditer(text):
        pieces += [_MARKUP.sub(r"\\\g<0>", text[position : span.start()]), span[0]]
        position = span.end()
    pieces.append(_MARKUP.sub(r"\\\g<0>", text[position:]))
    return _inert(_BLOCK_START.sub(r"\1\\", "".join(pieces)))


def with_markup_as_code(text: str) -> str:
    """Put backticks around each word that `inline` would otherwise have to escape, such as `<div>` or `*.py`."""

    def as_code(word: re.Match[str]) -> str:
        is_whole = word[0] != "*" and word[0].count("[") == word[0].count("]")
        return code(word[0]) if not word[1] and is_whole and _MARKUP.search(word[0]) else word[0]

    return _CODE_OR_WORD.sub(as_code, text)


def one_line_around_code(text: str) -> str:
    """As `one_line`, but a run of spaces inside a code span stays: it may be an argument, as in `sed 's/a  b/c/'`."""
    kept = CODE_SPAN.sub(lambda span: re.sub("(?<= ) ", _KEPT_SPACE, span[0]), text.replace(_KEPT_SPACE, ""))
    return one_line(kept).replace(_KEPT_SPACE, " ")


def plain(markdown: str) -> str:
    """The inverse of `inline`."""
    return _ESCAPE.sub(lambda found: found[1] or _ESCAPED_ARGUMENT.sub("$", found[0]), one_line(markdown))


def without_emphasis(text: str) -> str:
    """Drop the stars around bold or italic words. Those of `2**10`, `**kwargs` and `dist/**` stay."""
    return _EMPHASIS.sub(lambda found: found[2] or found[0], text)


def code(text: str) -> str:
    """A code span that holds `text`, whatever backticks it has."""
    text = one_line(text)
    ticks, padding = "`" * (_longest_ticks(text) + 1), " " * ("`" in text)
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fence(text: str) -> str:
    """A code block that `text` cannot close."""
    ticks = "`" * max(3, _longest_ticks(text) + 1)
    return f"{ticks}text\n{_inert(text.strip()).replace('```!', '``` !')}\n{ticks}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _inert(markdown: str) -> str:
    return _ARGUMENT.sub(r"\\$", _LOAD_TIME_COMMAND.sub("! ", markdown))
