import json
from pathlib import Path

import pytest

from skillbank.core.finding import Finding
from skillbank.validator import reporters
from skillbank.validator.catalogue import all_rules
from skillbank.validator.report import Report
from skills import add_skill
from support import smb

FILE = ".agents/skills/demo/SKILL.md"
REMEDY = "Add the file, or correct the link. A link is relative to the file that holds it."


@pytest.fixture
def report(repo):
    add_skill(repo, body="文\t[a](gone.md)\n")
    return lambda style: smb("validate", "--format", style).stdout


def test_text_puts_the_caret_under_wide_characters_and_tabs(report):
    assert report("text").splitlines() == [
        f"{FILE}:5:7: error[broken-link] The skill has no gone.md.",
        "    5 | 文    [a](gone.md)",
        "      |           ^",
        f"      = {REMEDY}",
        "",
        "Checked 1 skill: 1 error. 1 skill blocked.",
    ]


def test_json(report):
    (skill,) = json.loads(report("json"))["skills"]
    assert (skill["path"], skill["name"], skill["ok"]) == (".agents/skills/demo", "demo", False)
    expected = {"rule": "broken-link", "pass": "references", "severity": "error", "file": FILE, "line": 5, "column": 7}
    assert expected.items() <= skill["findings"][0].items()


def test_sarif(report):
    log = json.loads(report("sarif"))
    (result,) = log["runs"][0]["results"]
    assert (log["version"], result["level"]) == ("2.1.0", "error")
    assert result["ruleId"] in {rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]}
    place = {
        "artifactLocation": {"uri": FILE},
        "region": {"startLine": 5, "startColumn": 7, "endLine": 5, "endColumn": 15},
    }
    assert result["locations"] == [{"physicalLocation": place}]
    assert log["$schema"].endswith("/sarif-schema-2.1.0.json")
    assert all(0 < len(rule["fullDescription"]["text"]) <= 1024 for rule in log["runs"][0]["tool"]["driver"]["rules"])


def test_sarif_tells_equal_lines_apart_and_follows_them_when_they_move(repo):
    def hashes(above):
        add_skill(repo, body=above + "[a](gone.md)\n\n[a](gone.md)\n")
        results = json.loads(smb("validate", "--format", "sarif").stdout)["runs"][0]["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    assert len(set(hashes(""))) == 2
    assert hashes("") == hashes("A new first line.\n\n")


def test_github(report):
    first = report("github").splitlines()[0]
    assert first == f"::error file={FILE},line=5,col=7,title=broken-link::The skill has no gone.md. {REMEDY}"


@pytest.mark.parametrize("render", [reporters.render_text, reporters.render_github])
def test_a_skills_text_cannot_drive_a_terminal_or_a_runner(render):
    text = "\x1b[2J\n::set-env a,b ##[group]"
    finding = Finding("rule", "parse", "error", text, 1, 1, text, "Mend it.", excerpt=text)
    output = render([Report(Path("/demo"), "demo", (finding,))])
    assert not any(mark in output for mark in ("\x1b", "\n::set-env", "##["))


def test_rules_are_listed_and_explained():
    ids = [rule.id for rule in all_rules()]
    assert [line.split()[0] for line in smb("rules").stdout.splitlines()] == ids
    assert len(set(ids)) == len(ids)
    assert REMEDY in smb("rules", "broken-link").stdout
    assert "Did you mean broken-link?" in smb("rules", "broken-lnk").stderr


def test_a_line_that_holds_a_secret_is_not_quoted(repo):
    token = "ghp_" + "q7Lm2Xw9Rt4Vb8Nc1Zk5Hd3Js6Fp0Ga7Ye2U"
    add_skill(repo, body=f"Use the token {token} and [a](gone.md).\n\n[b](#{token})\n")
    output = smb("validate").stdout
    assert "embedded-credential" in output and token[4:20] not in output
