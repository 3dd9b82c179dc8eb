"""What the validator reports."""

from dataclasses import dataclass
from typing import Literal

Pass = Literal["parse", "structure", "content", "references", "security"]
Severity = Literal["error", "warning", "info"]
Target = Literal["claude-code", "claude-ai", "codex", "copilot", "cursor", "gemini", "spec"]


@dataclass(frozen=True)
class Rule:
    """One thing that the validator looks for."""

    id: str
    pass_name: Pass
    severity: Severity
    summary: str
    remedy: str
    owasp: str | None = None
    binding_for: tuple[Target, ...] = ()
    """The targets for which it is an error, whatever its usual severity."""
    only_when_binding: bool = False


@dataclass(frozen=True)
class Edit:
    """Replaces `[start:end]` of a file's text, taken without a byte-order mark and with LF endings."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Finding:
    """One place where a rule applies. `file` is relative to the skill; positions count characters from 1."""

    rule: str
    pass_name: Pass
    severity: Severity
    file: str
    line: int
    column: int
    message: str
    remedy: str
    fix: Edit | None = None
    excerpt: str = ""
    """The source line, or the part of a long one that starts at `excerpt_column`."""
    excerpt_column: int = 1
    fingerprint: str = ""
    """A hash of the line's text, so that a waiver still applies after the line moves."""
    fingerprint_as_error: str = ""
    """A waiver of an error also covers the warning that a later release makes of it."""
    unless: tuple[str, ...] = ()
    """The finding lapses if one of these exists outside the skill. After a slash, a path starts at the repository."""
