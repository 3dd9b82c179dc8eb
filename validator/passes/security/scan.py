"""Scan many skills with one run of Semgrep."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from skillbank.core.files import Mode
from skillbank.core.finding import Finding, Rule, Severity
from skillbank.core.text import one_line, shorten
from skillbank.validator.passes.security.engine import Report, Run
from skillbank.validator.passes.security.locate import locate
from skillbank.validator.passes.security.rule_files import CANARY, Check, catalogue, checks, rule_files
from skillbank.validator.passes.security.scorer import THREATS, scorer
from skillbank.validator.passes.security.stance import Stance, stance
from skillbank.validator.passes.security.targets import Origin, Targets, examples, rows
from skillbank.validator.passes.security.views import View
from skillbank.validator.skill import Skill

_PARSE_ERRORS = {"PartialParsing", "Syntax error", "Lexical error", "Other syntax error", "AST builder error"}


@dataclass(frozen=True)
class Hit:
    line: int
    column: int
    text: str
    stance: Stance
    in_code: bool


class Scan:
    """`add` each skill, `start`, do other work, then collect the `findings`."""

    def __init__(self) -> None:
        self._skills: list[Skill] = []
        self._run: Run | None = None
        # Views are kept only until the scorer has read them, and built again for the few files that have a match.
        self._unscored: list[tuple[int, str, View]] = []
        self._view = lru_cache(maxsize=1)(self._build_view)

    def __enter__(self) -> Self:
        self._folder = TemporaryDirectory(prefix="smb-scan-")
        self._targets = Targets(Path(self._folder.name))
        return self

    def __exit__(self, *_: object) -> None:
        if self._run:
            self._run.stop()
        self._folder.cleanup()
        # The cache refers back to this scan, and would keep every skill in memory until a full collection.
        del self._view

    def add(self, skill: Skill) -> None:
        for path, file in skill.files.items():
            if file.data and file.mode != Mode.LINK:
                view = View(skill, path)
                self._targets.add(len(self._skills), path, view)
                self._unscored.append((len(self._skills), path, view))
        self._skills.append(Skill(skill.folder, skill.files))

    def start(self) -> None:
        self._targets.flush()
        if self._targets.origins and not self._run:
            self._run = Run(Path(self._folder.name), rule_files())

    def findings(self) -> list[list[Finding]]:
        """Each skill's findings, in the order in which the skills were added."""
        self.start()
        found: list[list[Finding]] = [[] for _ in self._skills]
        if not self._run:
            return found
        while self._unscored:
            number, path, view = self._unscored.pop()
            found[number] += _scored(path, view)
        report = self._run.report()
        for number, finding in self._matches(report):
            found[number].append(finding)
        for name, reason in _uncovered(report, self._targets).items():
            self._report_uncovered(self._targets.origins[name], reason, found)
        return [_tidy(findings) for findings in found]

    def _report_uncovered(self, origins: list[Origin], reason: str, found: list[list[Finding]]) -> None:
        numbers = {origin.skill for origin in origins}
        if len(numbers) > 1:
            # These skills shared a target, so scan each alone to find the one at fault.
            for number in numbers:
                with Scan() as alone:
                    alone.add(self._skills[number])
                    found[number] = alone.findings()[0]
            return
        for origin in origins:
            if reason not in _PARSE_ERRORS or origin.code is None:
                message = f"Semgrep did not cover this file ({reason})."
            elif not origin.code.fenced:
                message = "Semgrep could not parse all of this script, which holds both a source and a sink."
            else:
                continue
            found[origin.skill].append(_finding(checks()[CANARY].threat, "error", origin.path, 0, 0, message))

    def _matches(self, report: Report) -> Iterator[tuple[int, Finding]]:
        results = [result for result in report["results"] if result["check_id"] != CANARY]
        for result in sorted(results, key=lambda result: (result["path"], result["start"]["line"])):
            origin = self._targets.origin(Path(result["path"]).name, result["start"]["line"] - 1)
            if origin is None:
                continue
            check = checks()[result["check_id"]]
            hit = self._hit(origin, result)
            if verdict := _verdict(check, hit):
                severity, message = verdict
                yield origin.skill, _finding(check.threat, severity, origin.path, hit.line, hit.column, message)

    def _hit(self, origin: Origin, result: dict[str, Any]) -> Hit:
        view, view_rows = self._view(origin.skill, origin.path, origin.cued)
        row = result["start"]["line"] - 1 - origin.row
        if origin.code:
            line = min(origin.code.first + row, len(view.lines) - 1)
            index = view.passage_at(line)
            written = origin.code.text.split("\n")[row]
            text = written[_characters(written, result["start"]["col"]) :]
            said = stance(view, index, 0, 0, in_code_span=False) if origin.code.fenced else "asked"
            return Hit(line, max(view.lines[line].rfind(text), 0), text, said, in_code=True)
        index, offset, text = view_rows[row]
        start = _characters(text, result["start"]["col"])
        one_row = result["end"]["line"] == result["start"]["line"]
        end = _characters(text, result["end"]["col"]) if one_row else len(text)
        return read_hit(view, index, offset + start, offset + end)

    def _build_view(self, number: int, path: str, cued: bool) -> tuple[View, list[tuple[int, int, str]]]:
        skill = self._skills[number]
        view = View(Skill(skill.folder, skill.files), path)
        return view, list(rows(view, cued))


def read_hit(view: View, index: int, start: int, end: int) -> Hit:
    """Place and judge the span `start:end` of the passage at `index`."""
    passage = view.passages[index]
    line, column = locate(view.lines, passage, start)
    in_code_span = view.lines[line].count("`", 0, column) % 2 == 1
    said = stance(view, index, start, end, in_code_span)
    return Hit(line, column, passage.text[start:end], said, in_code_span or passage.kind in ("fence", "script"))


def _characters(text: str, byte_column: int) -> int:
    """Semgrep's columns count bytes from 1."""
    return len(text.encode()[: byte_column - 1].decode(errors="ignore"))


def _verdict(check: Check, hit: Hit) -> tuple[Severity, str] | None:
    if check.outside_code and hit.in_code:
        return None
    if check.literal:
        return check.severity, check.message
    return _weigh(check.severity, check.message, hit)


def _weigh(severity: Severity, message: str, hit: Hit) -> tuple[Severity, str] | None:
    message = f'{message.removesuffix(".")}: "{shorten(one_line(hit.text), 80)}".'
    if hit.stance == "asked":
        return severity, message
    if hit.stance == "mentioned" and severity == "error":
        return "warning", f"{message} It reads as an example, so check that it is one."
    return None


def _scored(path: str, view: View) -> Iterator[Finding]:
    for suspect in scorer().suspects(view):
        hit = read_hit(view, suspect.passage, suspect.start, suspect.end)
        if verdict := _weigh("error", THREATS[suspect.threat][0], hit):
            threat = next(rule for rule in catalogue() if rule.id == suspect.threat)
            yield _finding(threat, verdict[0], path, hit.line, hit.column, verdict[1])


def _uncovered(report: Report, targets: Targets) -> dict[str, str]:
    """The targets that Semgrep did not wholly cover, each with the reason."""
    matched = {(Path(result["path"]).name, result["check_id"]) for result in report["results"]}
    scanned = {Path(path).name for path in report["paths"]["scanned"]}
    reasons: dict[str, list[str]] = defaultdict(list)
    for name in targets.origins:
        if name not in scanned or (name, CANARY) not in matched:
            reasons[name].append("it was skipped")
        elif any((name, rule) not in matched for rule in examples(Path(name).suffix)):
            reasons[name].append("a pattern gave up on it")
    for error in report["errors"]:
        kind = error["type"]
        reasons[Path(error["path"]).name].append(kind if isinstance(kind, str) else kind[0])
    return {name: min(kinds, key=_PARSE_ERRORS.__contains__) for name, kinds in reasons.items()}


def _finding(rule: Rule, severity: Severity, path: str, line: int, column: int, message: str) -> Finding:
    return Finding(rule.id, "security", severity, path, line + 1, column + 1, message, rule.remedy)


def _tidy(findings: list[Finding]) -> list[Finding]:
    """One finding for a rule and a line, and one warning for a rule and a file. Each error needs its own waiver."""
    by_line: dict[tuple[str, int, str], Finding] = {}
    for finding in sorted(findings, key=lambda f: (f.file, f.line, f.severity, f.column, f.rule, f.message)):
        by_line.setdefault((finding.file, finding.line, finding.rule), finding)
    kept: dict[tuple[str, str, int | None], Finding] = {}
    for finding in by_line.values():
        kept.setdefault((finding.file, finding.rule, finding.line if finding.severity == "error" else None), finding)
    return list(kept.values())
