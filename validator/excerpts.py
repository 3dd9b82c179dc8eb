"""Ties each finding to its source line: an excerpt to show, and a fingerprint for waivers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256

from skillbank.core.finding import Finding
from skillbank.validator.skill import Skill

WIDTH = 110
_KEY_LIKE = re.compile(r"(?=[\w+!@#%&*^=-]{0,80}\d)[\w+!@#%&*^=-]{10,}")


def fingerprint(finding: Finding, line_digest: str = "") -> str:
    return sha256(ascii((finding.rule, finding.severity, finding.file, line_digest)).encode()).hexdigest()[:24]


def files_with_secrets(findings: Iterable[Finding]) -> set[str]:
    """Reports end up in CI logs, so nothing is quoted from these."""
    return {found.file for found in findings if found.rule == "embedded-credential"}


def with_sources(skill: Skill, findings: Sequence[Finding]) -> list[Finding]:
    """Adds excerpts and fingerprints, and drops a finding that repeats another's message on the same line."""

    @cache
    def lines(file: str) -> list[str]:
        text = skill.text(file) if file in skill.files else None
        return text.split("\n") if text else []

    @cache
    def line(file: str, number: int) -> tuple[str, str]:
        """The line and its digest. A file that is not text counts as a whole."""
        if 0 < number <= len(lines(file)):
            return lines(file)[number - 1], sha256(lines(file)[number - 1].strip().encode()).hexdigest()
        return "", sha256(skill.files[file].data if file in skill.files else b"").hexdigest()

    secret = files_with_secrets(findings)
    done: dict[tuple[str, str, int, str], Finding] = {}
    for found in findings:
        text, digest = line(found.file, found.line)
        start = 0 if found.column < WIDTH - 20 else found.column - 40
        sourced = replace(
            found,
            message=_KEY_LIKE.sub("…", found.message) if found.file in secret else found.message,
            excerpt="" if text == "---" or found.file in secret else text[start : start + WIDTH],
            excerpt_column=start + 1,
            fingerprint=fingerprint(found, digest),
            fingerprint_as_error=fingerprint(replace(found, severity="error"), digest),
        )
        done.setdefault((found.rule, found.file, found.line, found.message), sourced)
    return list(done.values())
