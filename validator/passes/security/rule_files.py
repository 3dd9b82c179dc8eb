"""The rule files: a file is one threat with a public id, and holds the Semgrep rules that detect it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

import skillbank.rules
from skillbank.core.finding import Rule, Severity
from skillbank.validator.passes.security.engine import semgrep_version

# Matches every file that Semgrep really read, which its list of scanned paths does not prove.
CANARY = "unscanned-file.canary"


@dataclass(frozen=True)
class Check:
    """One Semgrep rule."""

    threat: Rule
    severity: Severity
    message: str
    languages: list[str]
    # Code is parsed only if it matches all of these, such as one for a flow's source and one for its sink.
    needs: list[str]
    # Whether the text is a fault even where it is only quoted or forbidden.
    literal: bool
    # Whether the text is harmless in a script, a fence or a code span.
    outside_code: bool
    # The targets that a pattern reads, and a text that it matches.
    targets: list[str]
    example: str
    # A slow pattern reads only the passages that hold one of these words, or that may not be English.
    cues: list[str]


@cache
def rule_files() -> list[Path]:
    # Resolved, because Semgrep skips the symbolic links of an editable install.
    return [path.resolve() for path in sorted(Path(skillbank.rules.__file__).parent.glob("security/*.yaml"))]


def weights_file() -> Path:
    return Path(skillbank.rules.__file__).parent / "security" / "scorer.json"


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
                metadata.get("literal", False),
                metadata.get("outside-code", False),
                rule.get("paths", {}).get("include", []),
                metadata.get("example", ""),
                metadata.get("cues", "").split(),
            )
    return found


def catalogue() -> list[Rule]:
    return list(dict.fromkeys(check.threat for check in checks().values()))


def fingerprint() -> str:
    """Changes when a rule, the scorer's weights or the version of Semgrep does."""
    digest = hashlib.sha256(semgrep_version().encode())
    for path in [*rule_files(), weights_file()]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def worth_parsing(language: str, code: str) -> bool:
    """Whether any rule for `language` could match. Parsing is slow, and most code has no source or sink."""
    return any(
        language in check.languages and all(re.search(need, code) for need in check.needs)
        for check in checks().values()
    )
