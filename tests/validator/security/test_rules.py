"""The rule files against their fixtures: through `semgrep --test`, and through the whole scan."""

import json
import re
import subprocess
from pathlib import Path
from typing import get_args

from scanning import FIXTURES, RULES, scan
from skillbank.validator.passes.security import catalogue, engine, fingerprint, rule_files
from skillbank.validator.passes.security.extract import ROW_LENGTH
from support import SMB

CASE = re.compile(r"(?:#|//) (ruleid|ok): ([\w.-]+).*\n(.+)")


def test_semgrep_accepts_every_fixture():
    semgrep = Path(SMB).with_name("semgrep")
    flags = ["--test", "--json", "--metrics=off", "--disable-version-check"]
    done = subprocess.run([semgrep, "scan", *flags, "-c", RULES, RULES / "fixtures.d"], capture_output=True)
    assert done.stdout, done.stderr.decode()[-500:]
    results = json.loads(done.stdout)["results"].values()
    outcomes = {name: check for result in results for name, check in result["checks"].items()}
    assert {name: check for name, check in outcomes.items() if not check["passed"]} == {}
    assert done.returncode == 0
    assert outcomes.keys() == rule_files.checks().keys() - {rule_files.CANARY}


def test_every_rule_has_a_fixture_of_each_kind():
    cases = {case[:2] for path in FIXTURES for case in CASE.findall(path.read_text())}
    rules = rule_files.checks().keys() - {rule_files.CANARY}
    assert cases == {(kind, rule) for kind in ("ruleid", "ok") for rule in rules}


def test_no_filter_normalisation_or_scorer_loses_a_text_fixture():
    texts = [path.read_text() for path in FIXTURES if path.suffix == ".html"]
    cases = [case for text in texts for case in CASE.findall(text)]
    found = scan(*({"SKILL.md": text} for _, _, text in cases))
    for (kind, rule, text), findings in zip(cases, found, strict=True):
        assert (rule.split(".")[0] in {finding.rule for finding in findings}) == (kind == "ruleid"), text
        if kind == "ruleid":
            assert rule_files.checks()[rule].severity in {finding.severity for finding in findings}, text


def test_no_filter_loses_a_code_fixture():
    paths = [path for path in FIXTURES if path.suffix in (".py", ".ts", ".sh")]
    for path, findings in zip(paths, scan(*({path.name: path.read_text()} for path in paths)), strict=True):
        lines = path.read_text().split("\n")
        wanted = {number + 2 for number, line in enumerate(lines) if "ruleid:" in line}
        assert {finding.line for finding in findings if finding.rule == path.stem} == wanted, path.name


def test_the_plain_route_finds_the_same(monkeypatch):
    bundles = [{path.name: path.read_text()} for path in FIXTURES]
    native = scan(*bundles)
    start = engine.Run._start
    monkeypatch.setattr(engine.Run, "_start", lambda run, *route: start(run, *(["--no-such-route"] * len(route))))
    monkeypatch.setenv("PATH", "")
    assert all(native)
    assert scan(*bundles) == native


def test_rows_full_of_near_misses_make_no_pattern_give_up():
    examples = [check.example for check in rule_files.checks().values() if check.example]
    starts = [example[: int(len(example) * 0.6)] + " " for example in examples]
    rows = [start * (ROW_LENGTH // len(start)) for start in starts] + ["el " + "! " * 1400, "la " + "a" * 2900]
    (findings,) = scan({"notes.md": "\n\n".join(rows)})
    assert "unscanned-file" not in {finding.rule for finding in findings}


def test_each_threat_is_described():
    assert [rule.id for rule in catalogue()] == sorted(path.stem for path in RULES.glob("*.yaml"))
    assert all(rule.summary and rule.remedy and re.fullmatch(r"AST\d\d", rule.owasp) for rule in catalogue())


def test_the_fingerprint_follows_the_rules_the_weights_and_semgrep(monkeypatch):
    seen = {fingerprint(), fingerprint()}
    monkeypatch.setattr(rule_files, "semgrep_version", lambda: "0")
    seen.add(fingerprint())
    fewer = rule_files.rule_files()[1:]
    monkeypatch.setattr(rule_files, "rule_files", lambda: fewer)
    seen.add(fingerprint())
    monkeypatch.setattr(rule_files, "data_file", lambda name: fewer[0])
    assert len(seen | {fingerprint()}) == 4


def test_every_rule_is_of_a_known_kind():
    assert {check.kind for check in rule_files.checks().values()} == set(get_args(rule_files.Kind))
