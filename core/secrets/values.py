"""The value that stands where a secret could, and how much it looks like one."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

Span = tuple[int, int]


class Look(IntEnum):
    """The vaguer its label, the more a value must look like a secret."""

    REFERENCE = 0
    """It names a secret or stands in for one: a variable, a call, a path, a placeholder."""
    WORD = 1
    COMPOUND = 2
    """A number, or words and numbers with hyphens between them, as names are too."""
    MIXED = 3
    """Letters with digits or symbols, as people make passwords."""
    RANDOM = 4


_QUOTED = re.compile(
    r"""(?:\*\*)? (?: \\(["'])(?P<a>[^\n]{1,300}?)\\\1
                    | ("{3}|["'`])(?P<b>(?:\\.|(?!\3)[^\n\\]){1,300})\3(?![A-Za-z\d])
                    | [“„‘«「]\ ?(?P<c>[^\n]{1,300}?)\ ?[”“’»」] )
        | (?P<stars>\*\*?)(?P<d>[^\s*]{1,300})(?P=stars)(?!\w)""",
    re.X,
)
# A `;`, `&` or `,` belongs to the value unless another assignment follows it.
_BARE = re.compile(
    r"""(?: [^\s"'`;&,<\\«»\u2010-\u2027\u2190-\u21ff\u3000-\ud7af\uff00-\uffef]{1,300}+ | <(?!/) | \\(?![nr"'])
          | ;(?!\ ?[\w.-]{1,30}(?:\ \w{1,15}){0,2}=) | (?!&&)[&,](?!\ ?[\w.-]{1,30}=) ){1,20}""",
    re.X,
)
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_REFERENCE = re.compile(
    r"""# A variable or a template.
      \\?\$(?:[({]|env:|[A-Z_\d]+\b|[a-z_]+\d?\b|[A-Za-z]+\b).* | .*(?:\$\{|\{\{|\$\(|\#\{|\$[A-Z_]{3,}\b).*
    | .*\{(?:[\w.]{2,60}|\d)?[}\[].* | %[\w(].*% | %[sd(].* | [:@!&*?][a-z_]+ | [A-Z][A-Z\d]*(?:_[A-Z]+\d?)+
    # A placeholder, or a value that was masked or cut short.
    | [<\[].* | [\W_x]+ | .*(?:\.\.\.|…|\*\*\*|(?i:xxxx|[-_]xxx)).* | [a-z\d_-]{1,16}[_-]
    | (?i:(?:your|insert|replace|enter|paste)(?:[\ _-].*|(?:api|token|secret|key|pass).*) | .*[_-]here)
    # The next flag, a redirection, a path, a glob or an address.
    | -[A-Za-z][a-z-]*(?:=.*)? | --[a-z].* | \d?>.*
    | /[a-z]? | (?:[A-Z]+:)?[/\\][\w.-]*[a-z]{3}(?:[/\\.].*)? | [~.]{1,2}[/\\].*
    | @[\w~-]*[./].* | \.[a-z]{3}.* | .*[/*]\*?\.?\*.* | .*\*\.\w+ | .*://.* | (?:env|file|fd|arn|vault|id|type)[:=/].*
    | [\w./@+-]+\.(?:pem|key|crt|pub|p8|p12|pfx|jks|txt|json|ya?ml|toml|env|gpg|asc|md|py|[jt]sx?|sh|com|org|net|io)
    # Code: a call, an index, an attribute, a keyword or a type.
    | [A-Za-z_]+\d{0,2} (?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3})*
        (?:\[ | \[.*\] | <.*> | \(.*\) | \([a-z_.]*[(\[]? | \([\d.]+ | \([a-z_.]*\(?\).*)
    | (?:process|os|self|this|config|settings|secrets?|env|args|vars?|req|import)(?:\??\.|->)[\w.?]+!?
    | [A-Za-z_.?]+(?:\.|::|->)\w*(?i:password|token|secret|key)\w*!? | \d+(?:\.\d+)+
    | (?i:true|false|null|nil|none|undefined|yes|no|on|off|\d|str(?:ing)?|int|bool(?:ean)?|bytes|text|any
        |required(?:\|.*)?|optional|redacted|await|new|inherit|include|omit|same-origin|read|write
        |pass(?:word)?|passwd|pwd|token|secret|(?:api[_-]?)?key|value)""",
    re.X | re.S,
)
_TERM = re.compile(
    r"""# A name with a digit in it.
      (?:sha|md|aes|rsa|[hrep]s|ed|x|p|base|utf|argon|pbkdf|pkcs|oauth|ipv|http|tls|rfc|iso|cve|u?int|float|v|fido
        |chacha|secp|wpa|python|node|gpt|uuidv?)[-_\#]?\d[a-z\d.-]{0,10} | 1password | auth0 | [a-z]+(?:\.\w+){3}.*
    # A measure, a date, a version, or a file's line.
    | [\d.,:+~$-]+-?(?:[a-z]|ms|[kmg]i?b|min|sec|bit|byte|char|digit|hour|day|minute|character)s?\+?
    | \d{4}-\d\d-\d\d.* | .*(?:@|==)[v^~]?\d+\.\d.* | .*/.*@v\d+ | [~^]?\d+(?:\.\d+)+(?::\d+)? | \w+\.\w{2,4}:\d+""",
    re.X | re.I,
)
# Signs of a link, a regular expression, a rate, a date's format, a call or another assignment.
_CODE = re.compile(
    r"""\]\( | \\[.|swdb] | \(\? | \][{+] | [a-z]{3}\|[a-z]{3} | ^\( | ^\W{0,2}\d[\d.]*\w?/\w | %[A-Za-z]\W%
    | \w\(\w+\) | ^[\w.-]+=[\w.:/-]+$""",
    re.X,
)
_PART = r"(?:[A-Z]?[a-z]+\d{0,2}|[A-Z]+\d?|[a-z]\d{1,2}[a-z]|\d{1,4})"
_COMPOUND = re.compile(rf"{_PART}(?:[-_/:. ]{_PART})+|\d{{4,}}")
_OF_A_SAMPLE = {
    "test",
    "demo",
    "sample",
    "dummy",
    "fake",
    "mock",
    "change",
    "password",
    "secret",
    "token",
    "key",
    "value",
}
_SAMPLE = re.compile(
    rf"""(?:(?:{"|".join(_OF_A_SAMPLE)}|admin|user|root|guest|postgres|pass|foo|abc|my|the|a|your|some|new|old|super
        |very|secure|strong|dev|local|me|p@ssw[o0]rd|pwd?|api|access|valid|wrong|invalid|bar|def|xyz|sk|pk|live
        |123|456|789|0|1234|12345|678|hunter2)[-_.!]?){{1,8}}
    | .*(?:example|placeholder).* | (?:[a-z]{{1,8}}[-_]){{0,3}}(?:abc123|abcdef|12345).*""",
    re.X,
)
_RUNS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_UNSPEAKABLE = re.compile(r"[a-z]*[b-df-hj-np-tv-xz]{7}[a-z]*")
_ENOUGH = 120
"""Characters by which to judge a value."""
_SYMBOL = re.compile(r"[!@#$%^&*+?~;]")


class Value(NamedTuple):
    text: str
    start: int = 0
    is_quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def look(self) -> Look:
        return _look(self.text[:_ENOUGH])


@lru_cache(maxsize=1 << 12)
def _look(text: str) -> Look:
    if _REFERENCE.fullmatch(text):
        return Look.REFERENCE
    if _TERM.fullmatch(text) or _CODE.search(text):
        return Look.WORD
    if _COMPOUND.fullmatch(text):
        return Look.COMPOUND
    if len(text) < 6 or " " in text or not re.search("[A-Za-z]", text):
        return Look.WORD
    runs, has_digit = len(_RUNS.findall(text)), bool(re.search(r"\d", text))
    if has_digit and ((runs >= 5 and len(text) >= 10) or (_SYMBOL.search(text) and not text.islower())):
        return Look.RANDOM
    if text.isascii() and (runs > max(4, len(text) / 3) or _UNSPEAKABLE.fullmatch(text)):
        return Look.RANDOM if len(text) >= 12 else Look.MIXED
    return Look.MIXED if has_digit or _SYMBOL.search(text.strip("!*+")) else Look.WORD


def value_at(text: str, at: int) -> Value | None:
    if quoted := _QUOTED.match(text, at):
        group = next(name for name in "abcd" if quoted[name])
        return Value(quoted[group], quoted.start(group), is_quoted=True)
    value = bare[0].rstrip(".,;:?\\|*") if (bare := _BARE.match(text, at)) else ""
    for _ in range(4):  # brackets that it did not open
        if value[-1:] in _OPENERS and value.count(value[-1]) > value.count(_OPENERS[value[-1]]):
            value = value[:-1].rstrip(".,;")
    return Value(value, at) if value else None


def secret_at(text: str, at: int, least: Look) -> Iterator[Span]:
    if (value := value_at(text, at)) and value.look >= least:
        yield value.start, value.end


def is_sample(secret: str) -> bool:
    """Whether it is of the kind that documentation makes up, such as `test123` or `jwt-signing-secret`."""
    words = re.findall(r"[^-_. ]+", secret := secret[:_ENOUGH].lower())
    describes = all(re.fullmatch(r"[a-z]+|v\d", word) for word in words) and not _OF_A_SAMPLE.isdisjoint(words)
    return describes or bool(_SAMPLE.fullmatch(secret))
