"""Reports as terminal text, JSON, SARIF and GitHub annotations."""

import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skillbank.core.finding import Finding, Rule
from skillbank.core.text import plural, printable
from skillbank.validator.report import Report

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def shown_path(path: Path) -> str:
    """Relative to the current folder where it lies inside, so that editors and code hosts can follow it."""
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _findings(reports: Sequence[Report]) -> Iterator[tuple[str, Finding]]:
    return ((shown_path(report.path / found.file), found) for report in reports for found in report.findings)


def finding_json(finding: Finding, report: Report) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "pass": finding.pass_name,
        "severity": finding.severity,
        "file": shown_path(report.path / finding.file),
        "line": finding.line,
        "column": finding.column,
        "message": finding.message,
        "remedy": finding.remedy,
        "fingerprint": finding.fingerprint,
    }


def render_json(reports: Sequence[Report]) -> str:
    skills = [
        {
            "path": shown_path(report.path),
            "name": report.name,
            "ok": report.ok,
            "findings": [finding_json(finding, report) for finding in report.findings],
            "waived": report.waived,
        }
        for report in reports
    ]
    return json.dumps({"skills": skills}, indent=2)


def render_text(reports: Sequence[Report], *, colour: bool = False) -> str:
    """Each finding with its source line, a caret and the remedy, and then the totals."""
    shown = [_finding_text(path, finding, colour) for path, finding in _findings(reports)]
    return "\n\n".join([*shown, summary(reports)])


def _finding_text(path: str, finding: Finding, colour: bool) -> str:
    def paint(text: str) -> str:
        return f"\x1b[{_COLOURS[finding.severity]}m{text}\x1b[0m" if colour else text

    place = f"{_safe(path)}:{finding.line}:{finding.column}"
    lines = [f"{place}: {paint(f'{finding.severity}[{finding.rule}]')} {_safe(finding.message)}"]
    if finding.excerpt:
        before = _safe(finding.excerpt[: finding.column - finding.excerpt_column])
        lines.append(f"{finding.line:>5} | {_safe(finding.excerpt)}")
        lines.append(f"      | {' ' * sum(map(_cells, before))}{paint('^')}")
    lines.append(f"      = {_safe(finding.remedy)}")
    return "\n".join(lines)


def _safe(text: str) -> str:
    """One line that neither a terminal nor an Actions runner takes for a command."""
    return printable(text).replace("\n", "\\n").replace("\t", "    ").replace("##[", "# #[")


def _cells(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def summary(reports: Sequence[Report]) -> str:
    if not reports:
        return "No skills to check."
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter[str](finding.severity for finding in findings)
    nouns = {"error": "error", "warning": "warning", "info": "note"}
    parts = [plural(count, noun) for level, noun in nouns.items() if (count := counts.get(level))]
    text = f"Checked {plural(len(reports), 'skill')}: {', '.join(parts) or 'no findings'}"
    if waived := sum(report.waived for report in reports):
        text += f", {waived:,} waived"
    if blocked := sum(not report.ok for report in reports):
        text += f". {plural(blocked, 'skill')} blocked"
    if fixable := sum(finding.fix is not None for finding in findings):
        text += f". `smb validate --fix` mends {fixable:,}"
    return text + "."


def render_github(reports: Sequence[Report]) -> str:
    def escape(text: str, special: str) -> str:
        return "".join(quote(character) if character in special else character for character in _safe(text))

    lines = [
        f"::{_GITHUB_LEVELS[found.severity]} file={escape(path, '%:,')},line={found.line},col={found.column},"
        f"title={found.rule}::{escape(f'{found.message} {found.remedy}', '%')}"
        for path, found in _findings(reports)
    ]
    return "\n".join([*lines, summary(reports)])


def render_sarif(reports: Sequence[Report], rules: Sequence[Rule], version: str) -> str:
    driver = {"name": "smb", "version": version, "rules": [_sarif_rule(rule) for rule in rules]}
    results, seen = [], Counter[tuple[str, str]]()
    for path, finding in _findings(reports):
        seen[path, finding.fingerprint] += 1
        results.append(_sarif_result(path, finding, seen[path, finding.fingerprint]))
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.remedy}"},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        "properties": {"tags": [tag for tag in (rule.pass_name, rule.owasp) if tag]},
    }


def _sarif_result(path: str, finding: Finding, occurrence: int) -> dict[str, Any]:
    """GitHub tells alerts apart by `primaryLocationLineHash` alone, so equal lines of a file are numbered."""
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    end = max(finding.excerpt_column + len(finding.excerpt), finding.column)
    region = {"startLine": finding.line, "startColumn": finding.column, "endLine": finding.line, "endColumn": end}
    return {
        "ruleId": finding.rule,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": f"{finding.message} {finding.remedy}"},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {
            "smb/v1": finding.fingerprint,
            "primaryLocationLineHash": f"{finding.fingerprint}:{occurrence}",
        },
    }
