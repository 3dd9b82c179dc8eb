"""Take secrets and home paths out of text before it reaches a model, a file or an export."""

import json
import re
from collections.abc import Callable, Iterable

from skillbank.core.secrets.labels import by_label
from skillbank.core.secrets.positions import by_position
from skillbank.core.secrets.sentences import by_sentence, near_a_name
from skillbank.core.secrets.shapes import by_shape
from skillbank.core.secrets.values import Look, Span, Value, is_sample

REDACTED = "[REDACTED]"

_HOME = re.compile(
    r"""(?:file://|(?<![\w.~/-])) (?:(?:/mnt)?/[a-z](?=/Users))? /(?:home|Users)/
        (?!(?:\d+|dashboard|settings|index|about|profile|login|feed|page)\b(?![\w-]))  # a route of a web page
        (?P<unix>[\w.-]*\w)
    | (?:file://)?/?\b[A-Za-z](?::|%3A)[\\/]{1,2}[Uu]sers[\\/]{1,2}(?P<windows>[\w.-]+(?:\ [\w.-]+)?(?=[\\/])|[\w.-]+)
    | (?<![\w.~/:-])/root(?=/)""",
    re.X,
)
# Stand-ins for a person, and the accounts of images and services.
_NOBODY = re.compile(
    r"(?i)(?:(?:your|my|some|the|example|test|app|dev)[ _-]?)?(?:user)?[ _-]?(?:name)?\d?|you|me|foo|x+|shared|public"
    r"|default|all users|app|node|runner|ubuntu|ec2-user|vscode|linuxbrew|jovyan|nonroot|claude|sandbox|agent|site|git"
)
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_FENCE = re.compile(r"\A\ufeff?\s*(?:```(?:json)?)?|```\s*\Z")
# The first release ended a password at any of these marks.
_LEFT_OVER = re.compile(r"(?<=\[REDACTED\])(`?)[;&,](?![\w ]{1,30}=|&)[^\s`\"']{0,200}[^\s`\"'.,]")


def redact(text: str) -> str:
    """`text` with each secret replaced by `[REDACTED]` and each home folder by `~`."""
    return _HOME.sub("~", without_secrets(text))


def without_secrets(text: str) -> str:
    return _hidden(text, [*_secrets(text), *near_a_name(text)])


def redact_document(text: str) -> str:
    """As `redact`, for what was written to be read by others: its made-up passwords and users stay."""
    text = _hidden(text, (span for span in _secrets(text) if not is_sample(text[slice(*span)])))
    return _HOME.sub(lambda home: home[0] if _NOBODY.fullmatch(home["unix"] or home["windows"] or "") else "~", text)


def redact_transcript(text: str) -> str:
    """As `redact`, for a text that may be JSON, whose escapes would hide a secret and must stay whole."""
    return _in_each_string(text, redact)


def redact_again(text: str) -> str:
    """For text or JSON that an earlier version redacted. It may have copied a secret without its label."""
    found: set[str] = set()

    def labelled(own: str) -> str:
        own = _LEFT_OVER.sub(r"\1", own)
        found.update(secret for span in _secrets(own) if Value(secret := own[slice(*span)]).look >= Look.MIXED)
        return without_secrets(own)

    def wherever(own: str) -> str:
        for secret in sorted(found, key=len, reverse=True):
            own = own.replace(secret, REDACTED)
        return own

    text = _in_each_string(text, labelled)
    return _in_each_string(text, wherever) if found else text


def _in_each_string(text: str, change: Callable[[str], str]) -> str:
    """Any text but JSON or JSON lines is one string."""
    if not (_is_json(_FENCE.sub("", text)) or all(map(_is_json, filter(str.strip, text.split("\n"))))):
        return change(text)

    def changed(string: re.Match[str]) -> str:
        new = change(old := json.loads(string[0]))
        return string[0] if new == old else json.dumps(new)

    text = _JSON_STRING.sub(changed, text)
    # A label may be the key, or the string before.
    strings = (string.span() for string in _JSON_STRING.finditer(text))
    values = {(start + 1, end - 1) for start, end in strings if not text[end : end + 9].lstrip().startswith(":")}
    return _hidden(text, values.intersection(by_label(text)))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _secrets(text: str) -> list[Span]:
    return [*by_shape(text), *by_label(text), *by_position(text), *by_sentence(text)]


def _hidden(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join(pieces) + text[position:]
