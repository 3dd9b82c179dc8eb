"""Secrets that only their place in a command, a query or a call gives away."""

import re
from collections.abc import Iterator
from functools import cache

from skillbank.core.secrets.values import Look, Span, Value, secret_at, value_at
from skillbank.core.tables import read_table

_REST = r"(?:\\\n|(?!&&|\. )[^\n|;`]){0,300}"
_PARTS = {
    "(?P<arguments> ... )": f"(?P<arguments> {_REST})",
    " ... ": rf"Q?{_REST}?[ \t]Q?",
    "ARG": r"""(?!-)(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s|;&`]{1,200})""",
    "USER:": r"""(?:\\?\s|Q,){0,12}Q?(?!\d+:)[^\s:"'/]{0,80}:(?!/)""",
    "Q": "[\"']",
}
_WORD = re.compile(r"[\w-]+")
_ARGUMENT = re.compile(r"""(?<= )(?=["']?[\w!#%^][^\s:/=]*(?!\S))""")
_LONG_FLAG = re.compile(r" --[\w-]+ \Z")
_OPEN_QUOTE = re.compile(r"""(["'])[^\s"']*[:%,]\Z""")


def by_position(text: str) -> Iterator[Span]:
    places = _places()
    for word in _WORD.finditer(text):
        for pattern, least in places.get(word[0].lower(), ()):
            if place := _compiled(pattern).match(text, word.end()):
                yield from _secrets(text, place, least)


def _secrets(text: str, place: re.Match[str], least: Look) -> Iterator[Span]:
    if place.lastgroup == "secret":
        yield place.span("secret")
    elif place.lastgroup == "arguments":
        for argument in _ARGUMENT.finditer(text, *place.span("arguments")):
            if not _LONG_FLAG.search(text, place.start(), argument.start()):  # Its name says what its value is.
                yield from secret_at(text, argument.start(), least)
    elif quote := _OPEN_QUOTE.search(place[0]):  # as in `-u "admin:two words"`
        whole = value_at(text, place.start() + quote.start())
        if whole and (secret := text[place.end() : whole.end]) and Value(secret).look >= least:
            yield place.end(), whole.end
    else:
        yield from secret_at(text, place.end(), least)


@cache
def _places() -> dict[str, list[tuple[str, Look]]]:
    places: dict[str, list[tuple[str, Look]]] = {}
    for look, table in read_table("core.secrets", "positions").items():
        for words, patterns in table.items():
            for word in words.split():
                places.setdefault(word, []).extend((pattern, Look[look.upper()]) for pattern in patterns)
    return places


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    for name, part in _PARTS.items():
        pattern = pattern.replace(name, part)
    return re.compile(pattern)
