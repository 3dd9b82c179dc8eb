"""Scan many skills with few runs of Semgrep, and prove that it covered them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from skillbank.core.errors import ToolError
from skillbank.core.files import Files
from skillbank.core.finding import Finding
from skillbank.validator.passes.security.engine import REINSTALL, Report, Run
from skillbank.validator.passes.security.extract import Extract, Program, Rows, extract, rows
from skillbank.validator.passes.security.rule_files import CANARY, checks
from skillbank.validator.passes.security.targets import Piece, Target, lay_out, portions
from skillbank.validator.passes.security.verdict import Verdict, as_findings, code_hit, judge_match, passage_hit
from skillbank.validator.passes.security.views import View
from skillbank.validator.skill import Skill

_PARSE_ERRORS = {"PartialParsing", "Syntax error", "Lexical error", "Other syntax error", "AST builder error"}

Started = tuple[Run, dict[str, Target]]


class Match(NamedTuple):
    """A result of Semgrep's, which starts in this row of the piece."""

    piece: Piece
    row: int
    result: dict[str, Any]


class Scan(ExitStack):
    """In a `with` block, `add` each skill, `start`, do other work, then collect the `findings`."""

    def __init__(self) -> None:
        super().__init__()
        self._skills: list[tuple[Path, Files]] = []
        self._verdicts: list[list[Verdict]] = []
        self._pieces: list[Piece] = []
        self._first: Started | None = None
        self._later: list[list[Target]] = []

    def add(self, skill: Skill, extracted: Extract | None = None) -> None:
        contents, scored = extracted or extract(skill)
        self._pieces += [Piece(len(self._skills), content) for content in contents]
        self._skills.append((skill.folder, skill.files))
        self._verdicts.append([*scored, *_parsed_in_part(contents)])

    def start(self) -> None:
        if not self._first and any(files for _, files in self._skills):
            first, *self._later = portions(lay_out(self._pieces, share=True))
            self._first = self._run(first)

    def findings(self) -> list[list[Finding]]:
        """Each skill's findings, in the order in which the skills were added."""
        self.start()
        if self._first:
            matches, uncovered = _results(chain([self._first], map(self._run, self._later)))
            # Where files shared a target, each is scanned alone to find the one at fault.
            if again := [piece for target, _ in uncovered if len(target.pieces) > 1 for piece in target.pieces]:
                more, still = _results(map(self._run, portions(lay_out(again, share=False))))
                matches, uncovered = matches + more, [it for it in uncovered if len(it[0].pieces) == 1] + still
            for number, verdict in (*self._judged(matches), *_unscanned(uncovered)):
                self._verdicts[number].append(verdict)
        return list(map(as_findings, self._verdicts))

    def _run(self, portion: list[Target]) -> Started:
        # The first target is ours, so that a broken Semgrep shows even where no skill gives it anything to read.
        laid_out = [Target([], "Is Semgrep at work?\n"), *portion]
        targets = {f"{number}{target.suffix}": target for number, target in enumerate(laid_out)}
        reads = defaultdict(list)
        for name, target in targets.items():
            for rule in target.rules:
                reads[rule].append(name)
        rules = [checks()[rule].source | {"paths": {"include": names}} for rule, names in reads.items()]
        texts = {name: target.text for name, target in targets.items()}
        return self.enter_context(Run([checks()[CANARY].source, *rules], texts)), targets

    def _judged(self, matches: list[Match]) -> Iterator[tuple[int, Verdict]]:
        def file_of(match: Match) -> tuple[int, str]:
            return match.piece.skill, match.piece.content.path

        # Views are large, so they are not kept, and are built again for the few files that have a match.
        for (number, path), some in groupby(sorted(matches, key=file_of), file_of):
            view = View(Skill(*self._skills[number]), path)
            view_rows = list(rows(view))
            for (_, content), row, result in some:
                if isinstance(content, Program):
                    start = _characters(content.code.text.split("\n")[row], result["start"]["col"])
                    hit = code_hit(view, content.code, row, start)
                else:
                    index, offset, text = view_rows[content.first + min(row, content.text.count("\n"))]
                    one_row = result["end"]["line"] == result["start"]["line"]
                    end = _characters(text, result["end"]["col"]) if one_row else len(text)
                    hit = passage_hit(view, index, offset + _characters(text, result["start"]["col"]), offset + end)
                if verdict := judge_match(view, checks()[result["check_id"]], hit):
                    yield number, verdict


def _characters(text: str, byte_column: int) -> int:
    """Semgrep's columns count bytes from 1."""
    return len(text.encode(errors="replace")[: byte_column - 1].decode(errors="ignore"))


def _results(runs: Iterable[Started]) -> tuple[list[Match], list[tuple[Target, str]]]:
    """The matches, and the targets that Semgrep did not wholly cover, each with the reason."""
    matches, uncovered = [], []
    for run, targets in runs:
        report = run.report()
        for result in report["results"]:
            placed = targets[Path(result["path"]).name].piece_at(result["start"]["line"] - 1)
            if placed and result["check_id"] != CANARY:
                matches.append(Match(*placed, result))
        uncovered += [(targets[name], reason) for name, reason in _uncovered(report, targets).items()]
    if any(not target.pieces for target, _ in uncovered):
        raise ToolError(f"Semgrep ran, but did not read what it was given. {REINSTALL}")
    return matches, uncovered


def _uncovered(report: Report, targets: dict[str, Target]) -> dict[str, str]:
    matched = {(Path(result["path"]).name, result["check_id"]) for result in report["results"]}
    scanned = {Path(path).name for path in report["paths"]["scanned"]}
    reasons: dict[str, list[str]] = defaultdict(list)
    for name, target in targets.items():
        if name not in scanned or (name, CANARY) not in matched:
            reasons[name].append("it was skipped")
        elif any(checks()[rule].example and (name, rule) not in matched for rule in target.rules):
            reasons[name].append("a pattern gave up on it")
    for error in report["errors"]:
        kind = error["type"]
        reasons[Path(error["path"]).name].append(kind if isinstance(kind, str) else kind[0])
    return {name: min(kinds, key=_PARSE_ERRORS.__contains__) for name, kinds in reasons.items()}


def _unscanned(uncovered: Iterable[tuple[Target, str]]) -> Iterator[tuple[int, Verdict]]:
    for target, reason in uncovered:
        number, content = target.pieces[0]
        unscanned = partial(Verdict, checks()[CANARY].threat, path=content.path)
        if reason not in _PARSE_ERRORS or not isinstance(content, Program):
            yield number, unscanned("error", message=f"Semgrep did not cover this file ({reason}).")
        elif content.code.is_script and content.code.is_whole:
            message = "Semgrep could not parse all of this script, which holds both a source and a sink."
            yield number, unscanned("error", message=message)


def _parsed_in_part(contents: list[Rows | Program]) -> Iterator[Verdict]:
    message = "This code holds a source and a sink, and is too long to parse whole. Patterns read all of it."
    for content in contents:
        if isinstance(content, Program) and not content.code.is_whole:
            yield Verdict(checks()[CANARY].threat, "warning", content.path, message)
