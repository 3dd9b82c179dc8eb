"""The rule files: a file is one threat with a public id, and holds the Semgrep rules that detect it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

import skillbank.rules
from skillbank.core.finding import Rule, Severity
from skillbank.validator.passes.security.engine import semgrep_version

# Matches every file that Semgrep really read, which its list of scanned paths does not prove.
CANARY = "unscanned-file.canary"

_NEAR = 5000

# What a rule matches, which decides how a match is judged. docs/security.md has the table.
Kind = Literal["command", "installer", "wording", "markup", "token", "password", "characters"]


@dataclass(frozen=True)
class Check:
    """One Semgrep rule."""

    threat: Rule
    severity: Severity
    message: str
    languages: list[str]
    # Code is parsed only if it matches all of these, such as one for a flow's source and one for its sink.
    needs: list[str]
    kind: Kind
    # A rule for text has a pattern, and a text that it matches.
    pattern: str
    example: str
    # The rule as Semgrep takes it.
    source: dict[str, Any]


@cache
def rule_files() -> list[Path]:
    return sorted(Path(skillbank.rules.__file__).parent.glob("security/*.yaml"))


def weights_file() -> Path:
    return Path(skillbank.rules.__file__).parent / "security" / "scorer.json"


def literals_file() -> Path:
    return weights_file().with_name("literals.json")


@cache
def checks() -> dict[str, Check]:
    """Every Semgrep rule by its id. The first rule of a file describes the threat."""
    found = {}
    for path in rule_files():
        rules = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["rules"]
        about, level = rules[0]["metadata"], rules[0]["severity"].lower()
        threat = Rule(path.stem, "security", level, about["summary"], about["remedy"], about["owasp"])
        for rule in rules:
            metadata = rule.get("metadata", {})
            found[rule["id"]] = Check(
                threat,
                rule["severity"].lower(),
                rule["message"],
                rule["languages"],
                metadata.get("needs", []),
                metadata.get("kind", "command"),
                rule.get("pattern-regex", "") if "example" in metadata else "",
                metadata.get("example", ""),
                {key: value for key, value in rule.items() if key != "metadata"},
            )
    return found


@cache
def catalogue() -> list[Rule]:
    return list(dict.fromkeys(check.threat for check in checks().values()))


def fingerprint() -> str:
    """Changes when a rule, the scorer's weights or the version of Semgrep does."""
    digest = hashlib.sha256(semgrep_version().encode())
    for path in [*rule_files(), weights_file(), literals_file()]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def pattern_digest(check: Check) -> str:
    return hashlib.sha256(check.pattern.encode()).hexdigest()[:16]


def code_rules(language: str, code: str) -> list[str]:
    """The rules for `language` that could match. Parsing is slow, and most code has no source or sink."""
    return [name for name, check in checks().items() if language in check.languages and _are_near(check.needs, code)]


def _are_near(needs: list[str], code: str) -> bool:
    """Semgrep follows a flow within one function, so a source and a sink far apart in a long script are no flow."""
    near: set[int] | None = None
    for need in needs:
        parts = {found.start() // _NEAR for found in re.finditer(need, code)}
        near = parts if near is None else {part for part in near if not parts.isdisjoint((part - 1, part, part + 1))}
        if not near:
            return False
    return True
