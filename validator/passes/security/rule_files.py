"""The rule files: a file is one threat with a public id, and holds the Semgrep rules that detect it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml

import skillbank.rules
from skillbank.core.finding import Rule, Severity
from skillbank.validator.passes.security.engine import semgrep_version

_FOLDER = Path(skillbank.rules.__file__).parent / "security"
# Matches every file that Semgrep really read, which its list of scanned paths does not prove.
CANARY = "unscanned-file.canary"


# What a rule matches, which decides how a match is judged. docs/contributing/security-pass.md has the table.
Kind = Literal["command", "installer", "wording", "markup", "token", "password", "characters"]


class Excuse(NamedTuple):
    """A line of a fence or a Dockerfile that matches `snippet` gets only a warning, which gives the `reason`."""

    snippet: str
    reason: str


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
    excuse: Excuse | None
    # A rule for text has a pattern, and a text that it matches.
    pattern: str
    example: str
    # The rule as Semgrep takes it.
    source: dict[str, Any]


@cache
def rule_files() -> list[Path]:
    return sorted(_FOLDER.glob("*.yaml"))


def data_file(name: str) -> Path:
    return _FOLDER / f"{name}.json"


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
                Excuse(**about["excuse"]) if "excuse" in about else None,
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
    for path in [*rule_files(), *map(data_file, ("literals", "scorer", "threats"))]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def pattern_digest(check: Check) -> str:
    return hashlib.sha256(ascii((check.pattern, check.needs)).encode()).hexdigest()[:16]
