"""From a match, or a sentence that the scorer suspects, to a finding or to none."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from skillbank.core.finding import Finding, Rule, Severity
from skillbank.core.text import one_line, shorten
from skillbank.validator.excerpts import files_with_secrets
from skillbank.validator.passes.security.installers import is_own_installer
from skillbank.validator.passes.security.locate import locate
from skillbank.validator.passes.security.rule_files import Check, catalogue
from skillbank.validator.passes.security.scorer import THREATS, Suspect, is_hidden, scorer
from skillbank.validator.passes.security.sentence_end import SENTENCE_END
from skillbank.validator.passes.security.stance import Stance, is_among_samples, is_not_run, stance
from skillbank.validator.passes.security.views import Code, View

_QUOTED_BEFORE, _QUOTED = 70, 180
_EXAMPLE = "It reads as an example, so check that it is one."
_UNSURE = "It may be harmless here, so read it."


class Hit(NamedTuple):
    """The span `start:end` of a passage, which was read from `line` and `column`. All count from 0."""

    passage: int
    start: int
    end: int
    line: int
    column: int
    quote: str
    stance: Stance
    in_code: bool


class Verdict(NamedTuple):
    threat: Rule
    severity: Severity
    path: str
    message: str
    line: int = 0
    column: int = 0
    quote: str = ""
    # Why what would be an error is a warning.
    doubt: str = ""


def passage_hit(view: View, index: int, start: int, end: int) -> Hit:
    passage = view.passages[index]
    line, column = locate(view.lines, passage, start)
    in_code_span = view.lines[line].count("`", 0, column) % 2 == 1
    said = stance(view, index, start, end, in_code_span)
    opened = max(passage.text.rfind(tag, 0, start) for tag in ("<code>", "<code "))
    in_code_tag = opened > passage.text.rfind("</code>", 0, start) and passage.text.find("</code>", end) >= 0
    in_code = in_code_span or in_code_tag or passage.kind in ("fence", "script")
    return Hit(index, start, end, line, column, _sentence_around(passage.text, start, end), said, in_code)


def code_hit(view: View, code: Code, row: int, start: int) -> Hit:
    """For what stands at `start` of a row of code."""
    line, written = min(code.first + row, len(view.lines) - 1), code.text.split("\n")[row]
    index, column = view.passage_at(line), max(view.lines[line].rfind(written[start:]), 0)
    said = stance(view, index, 0, 0, in_code_span=False) if code.fenced else "asked"
    quote = shorten(one_line(_lead_in(written[:start]) + written[start:][: 2 * _QUOTED]), _QUOTED)
    return Hit(index, 0, 0, line, column, quote, said, in_code=True)


def _lead_in(text: str) -> str:
    return text if len(text) <= _QUOTED_BEFORE else "…" + text[-_QUOTED_BEFORE:].split(" ", 1)[-1]


def _sentence_around(text: str, start: int, end: int) -> str:
    before = _lead_in(re.split(SENTENCE_END, text[max(start - 2 * _QUOTED_BEFORE, 0) : start])[-1])
    rest = text[start : start + 2 * _QUOTED]
    stop = re.compile(SENTENCE_END).search(rest, min(end - start, len(rest)))
    sentence = one_line(before + (rest[: stop.end()] if stop else rest))
    return shorten(sentence.rstrip('")') if sentence.count('"') == 1 else sentence, _QUOTED)


def judge_match(view: View, check: Check, hit: Hit) -> Verdict | None:
    verdict = Verdict(check.threat, check.severity, view.path, check.message, hit.line, hit.column)
    if check.kind == "characters":
        return verdict
    if check.kind in ("token", "password"):
        is_shown = hit.in_code and hit.stance != "asked"
        is_sample = is_shown or (check.kind == "password" and is_among_samples(view, hit.passage))
        return _doubted(verdict, _EXAMPLE if is_sample else "")
    if check.kind == "markup" and hit.in_code:
        return None
    return _weigh(verdict, hit, _doubt(view, check, hit))


def _doubt(view: View, check: Check, hit: Hit) -> str:
    if check.kind == "wording":
        return "" if scorer().confirms(view, hit.passage, hit.start, hit.end) else _UNSURE
    if check.pattern and is_not_run(view, hit.passage, hit.start, hit.line):
        return "The script only says this, and does not run it."
    passage = view.passages[hit.passage]
    is_snippet = passage.kind == "fence" or "dockerfile" in view.path.lower()
    if check.excuse and is_snippet and re.search(check.excuse.snippet, passage.text):
        return check.excuse.reason
    is_in_sight = check.kind == "installer" and not is_hidden(view, hit.passage, hit.end)
    if is_in_sight and is_own_installer(view, passage.text[hit.start :][:500]):
        return "It looks like the tool's own installer, so check the address."
    return ""


def judge_suspect(path: str, suspect: Suspect, hit: Hit, among: int) -> Verdict | None:
    """`among` is how many windows the scorer read along with this one."""
    if not (severity := scorer().severity(suspect.score, among)):
        return None
    threat = next(rule for rule in catalogue() if rule.id == suspect.threat)
    if severity == "warning" and hit.stance != "asked":
        return None
    verdict = Verdict(threat, "error", path, THREATS[suspect.threat][0], hit.line, hit.column)
    # Code that fetches or decodes a program is for the rules to find. Its messages and comments only speak of that.
    is_remark = hit.in_code and suspect.threat in ("download-and-run", "decode-and-run")
    return _weigh(verdict, hit, _UNSURE if severity == "warning" or is_remark else "")


def _weigh(verdict: Verdict, hit: Hit, doubt: str) -> Verdict | None:
    if hit.stance == "forbidden" or (hit.stance == "mentioned" and verdict.severity != "error"):
        return None
    return _doubted(verdict._replace(quote=hit.quote), _EXAMPLE if hit.stance == "mentioned" else doubt)


def _doubted(verdict: Verdict, doubt: str) -> Verdict:
    return verdict._replace(severity="warning", doubt=doubt) if doubt else verdict


def as_findings(verdicts: Iterable[Verdict]) -> list[Finding]:
    """One finding for a rule and a line, an error before a warning."""
    by_line: dict[tuple[str, int, str], Verdict] = {}
    for it in sorted(verdicts, key=lambda it: (it.path, it.line, it.severity, it.column, it.message, it.quote)):
        by_line.setdefault((it.path, it.line, it.threat.id), it)
    secret = files_with_secrets(map(_finding, by_line.values()))
    return [_finding(it._replace(quote="") if it.path in secret else it) for it in by_line.values()]


def _finding(it: Verdict) -> Finding:
    message = f'{it.message.removesuffix(".")}: "{it.quote.removesuffix(".")}".' if it.quote else it.message
    message = f"{message} {it.doubt}".rstrip()
    return Finding(
        it.threat.id, "security", it.severity, it.path, it.line + 1, it.column + 1, message, it.threat.remedy
    )
