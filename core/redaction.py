"""Take secrets and home paths out of text before it reaches a model, a file or an export."""

import re
from collections.abc import Iterable

from skillbank.core.secrets.labels import by_label
from skillbank.core.secrets.positions import by_position
from skillbank.core.secrets.sentences import by_sentence, near_a_name
from skillbank.core.secrets.shapes import by_shape
from skillbank.core.secrets.values import Span, is_sample

REDACTED = "[REDACTED]"

_HOME = re.compile(
    r"(?:file://|(?<![\w.~/-]))(?:(?:/mnt)?/[a-z](?=/Users))?/(?:home|Users)/(?P<unix>[\w.-]*\w)"
    r"|(?:file://)?/?\b[A-Za-z](?::|%3A)[\\/]{1,2}[Uu]sers[\\/]{1,2}(?P<windows>[\w.-]+(?: [\w.-]+)?(?=[\\/])|[\w.-]+)"
    r"|(?<![\w.~/:-])/root(?=/)"
)
# Stand-ins for a person, and the accounts of images and services.
_NOBODY = re.compile(
    r"(?i)(?:(?:your|my|some|the|example|test|app|dev)[ _-]?)?(?:user)?[ _-]?(?:name)?\d?|you|me|foo|x+|shared|public"
    r"|default|all users|app|node|runner|ubuntu|ec2-user|vscode|linuxbrew|jovyan|nonroot|claude|sandbox|agent|site|git"
)


def redact(text: str) -> str:
    """`text` with each secret replaced by `[REDACTED]` and each home folder by `~`."""
    return _HOME.sub("~", without_secrets(text))


def without_secrets(text: str) -> str:
    return _hidden(text, [*_secrets(text), *near_a_name(text)])


def redact_document(text: str) -> str:
    """As `redact`, for what was written to be read by others: its made-up passwords and users stay."""
    text = _hidden(text, (span for span in _secrets(text) if not is_sample(text[slice(*span)])))
    return _HOME.sub(lambda home: home[0] if _NOBODY.fullmatch(home["unix"] or home["windows"] or "") else "~", text)


def _secrets(text: str) -> list[Span]:
    return [*by_shape(text), *by_label(text), *by_position(text), *by_sentence(text)]


def _hidden(text: str, spans: Iterable[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join(pieces) + text[position:]
