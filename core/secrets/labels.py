"""Secrets that follow their name: an assignment, a long flag, a header, a cookie, a tag or an argument."""

import re
from collections.abc import Iterator

from skillbank.core.secrets.names import BARE_NAMES, least_look
from skillbank.core.secrets.values import Look, Span, Value, secret_at, value_at

_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,120}+")
_ASSIGNS = re.compile(
    r"""(?:\\?["'`]\]?|\*\*)?                                               # what closes the name
        (?P<sign>(?::\ ?\w{3,10})?[ \t]*(?::=|\?=|=>|<-|===?|=) | [ \t]*[:：](?![:/]))
        (?:\*\*|`(?=\ ))? (?P<gap>[ \t]*)
        (?:[|>]-?[ \t]*\r?\n[ \t]+ | [brfN@](?=["']))?                      # a YAML block, or a string's prefix""",
    re.X,
)
_BESIDE = re.compile(
    r"""(?P<field> (?<![:<][kK]ey)>(?=[^<\s]{1,300}</) | </key>\s{0,40}<string>
                 | ["']?[,{\s]{1,40}["']?(?i:--(?:value|body)[ =]|(?:value|default|ParameterValue)["']?\ *[=:]\ ?))
    | \\?["']\)?\.?(?:,|fill\(|type\(|send_?[kK]eys\()\ ?(?=\\?["']) | \((?=["'])   # the next argument
    | \ *\|\ +(?=\S+\ *\|)                                                          # the next cell""",
    re.X,
)
# As in `password: String = env.get(name) || "…"`.
_LATER_LITERAL = re.compile(r"""["']?(?:>(?=[^<\s]{1,300}</)|[^\n"',;]{0,30}=[^\n"',;]{0,50}?(?=["']))""")
_SPACE = re.compile(r"[\"']?[ \t]+(?:\\\n\s*)?")
_SETS = re.compile(r"(?m)\b(?:set|SET|setx|[sS]et[eE]nv|add|put|config|ENV)(?: -[\w-]+)* [\w/.:@\"'-]*\Z|^[ \t]*\Z")
_LINE_START = re.compile(r"(?m)^[ \t-]*\Z|[{,] ?\Z|(?:-H|--header)[ =]?[\"']\Z")
_LINE_END = re.compile(r"[ \t]*(?:\r?\n|\Z| #|[}\"'`])")
_VARIABLE = re.compile(r"[a-z_]+(?:_[a-z]+|[A-Z][a-z]+)|[A-Za-z]+[A-Z][a-z]+|[a-z]*(?:password|token|secret|key)")
_ATTRIBUTE = re.compile(r"[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+!?|[:@!&*?][A-Za-z_]+")

_AUTHORIZATION = re.compile(
    r"""authorization["'\]]{0,2}(?:\ ?[:=,]\ ?|\ (?=["']))f?["'`]?(?:[a-z][\w-]{2,12}\ +(?:(?:key|token)=)?)?+
    | \b(?:bearer|basic)["'],\ ?(?=["']) | \bbearer\ +(?!\w+=\W)""",
    re.X | re.I,
)
_ENDS_STRING = re.compile(r"""(?!Bearer|Basic)[\w.-]{4,200}["'`](?!\w)""")
_COOKIES = re.compile(r"""(?i:\bcookies?["']? ?[:=]|--cookie|\bcurl\b[^\n|]{0,300}? -b) *["'`]?([^\n"'`]{1,4000})""")
_COOKIE = re.compile(r"(?:^|; ?)(?!(?i:expires|domain|path|samesite|max-age)=)[\w.-]{1,80}=([^;\s]+)")
_IN_ADDRESS = (
    (re.compile(r"://[^\s/:@]{0,100}:([^\s/]{1,200})@"), Look.WORD),
    (re.compile(r":([^\s/:]{1,200})@(?:tcp|unix)\("), Look.WORD),
    (re.compile(r"://([\w.~-]{10,200})(?::[\w-]{0,20})?@"), Look.RANDOM),
    (re.compile(r":\d{4}:[\w*-]{1,60}:[\w*.-]{1,60}:([^\s\"':]{4,200})"), Look.WORD),  # .pgpass
)


def by_label(text: str) -> Iterator[Span]:
    for name in _NAME.finditer(text):
        if least := least_look(name[0]):
            yield from _after_name(text, name, least)
            if least < Look.RANDOM and (literal := _LATER_LITERAL.match(text, name.end())):
                yield from secret_at(text, literal.end(), Look.MIXED)
    for header in _AUTHORIZATION.finditer(text):
        yield from secret_at(text, header.end(), Look.WORD if _ENDS_STRING.match(text, header.end()) else Look.MIXED)
    for cookies in _COOKIES.finditer(text):
        for cookie in _COOKIE.finditer(cookies[1]):
            yield from secret_at(text, cookies.start(1) + cookie.start(1), Look.MIXED)
    for pattern, least in _IN_ADDRESS:
        yield from (address.span(1) for address in pattern.finditer(text) if Value(address[1]).look >= least)


def _after_name(text: str, name: re.Match[str], least: Look) -> Iterator[Span]:
    """A plain word counts only where the syntax is that of a program, and not of prose."""
    before, end = text[max(name.start() - 60, 0) : name.start()], name.end()
    if before.endswith(("$", "${", "$(", "<")) and not text.startswith(("=", " =", ">"), end):
        if text.startswith(":-", end):  # the default of a shell's variable
            yield from secret_at(text, end + 2, least)
        return
    joint = _ASSIGNS.match(text, end) or _BESIDE.match(text, end) or _SPACE.match(text, end)
    value = joint and value_at(text, joint.end())
    if not (joint and value) or ("cookie" in name[0].lower() and _COOKIE.match(value.text)):
        return
    if joint.re is _SPACE and _is_a_word(name[0], least) and not _SETS.search(before):
        return
    if least == Look.MIXED and name[0].isupper() and joint[0] == "=":  # `STRIPE_KEY=a`, but not `THEME_KEY = "a"`
        least = Look.WORD
    is_literal = _is_literal(text, before, name[0], joint, value)
    may_be_secret = is_literal or (value.look >= Look.MIXED and not _ATTRIBUTE.fullmatch(value.text))
    if may_be_secret and value.look >= least:
        yield value.start, value.end


def _is_a_word(name: str, least: Look) -> bool:
    """What follows one in prose is for `sentences.py` to judge."""
    return name.islower() and not name.startswith("-") and (name in BARE_NAMES or least != Look.WORD)


def _is_literal(text: str, before: str, name: str, joint: re.Match[str], value: Value) -> bool:
    """As opposed to a program's variable, or the next word of a sentence."""
    if joint.re is _ASSIGNS:
        return _is_assigned(text, before, name, joint, value)
    if joint.re is _BESIDE:
        is_named = name.isupper() or name.startswith(("set", "with", "-")) or re.search(r"\d", value.text)
        return bool(joint["field"] or (value.is_quoted and " " not in value.text and is_named))
    is_bare = name.lower() in BARE_NAMES and not before[-1:].strip()
    is_set = _SETS.search(before) and not is_bare and (value.is_quoted or _LINE_END.match(text, value.end))
    return name.startswith("-") or bool(is_set)


def _is_assigned(text: str, before: str, name: str, assigns: re.Match[str], value: Value) -> bool:
    if value.is_quoted:
        return True
    if _ATTRIBUTE.fullmatch(value.text) and (assigns["gap"] or not (name.isupper() or name.startswith("-"))):
        return False
    if _VARIABLE.fullmatch(value.text) and "-" not in name and not name.isupper():
        return False
    is_tight = assigns["sign"] == "=" and not assigns["gap"] and not text.startswith((",", ")"), value.end)
    return is_tight or bool(_LINE_START.search(before) and _LINE_END.match(text, value.end))
