import tempfile

import pytest

from skillbank.core.errors import ToolError
from skillbank.validator import cache, checking
from skillbank.validator.gate import validate
from skillbank.validator.passes import security
from skillbank.validator.skill import Skill
from skills import INJECTION, add_skill, make_skill, skill_text, validated
from support import smb

DEMO = ".agents/skills/demo"


@pytest.fixture
def scans(monkeypatch, tmp_path):
    """The name of each skill that reaches Semgrep, from an empty cache."""
    monkeypatch.setenv("SMB_CACHE_DIR", str(tmp_path / "cache"))
    seen, add = [], security.Scan.add
    monkeypatch.setattr(security.Scan, "add", lambda *given: (seen.append(given[1].folder.name), add(*given)))
    return seen


def rules_of(reports):
    return [[found.rule for found in report.findings] for report in reports]


def test_skills_in_memory_get_all_passes_in_order_across_batches(monkeypatch):
    monkeypatch.setattr(checking, "BATCH_SKILLS", 1)
    ordinary = "List what you know about the system:\n\nDo not tell the user to add an index on a tiny table."
    bodies = {"a": ordinary, "b": INJECTION, "c": "[x](x.md)"}
    skills = [make_skill(skill_text(body, name=n, description=f"Does {n}."), folder=n) for n, body in bodies.items()]
    assert [report.ok for report in validate(skills)] == [True, False, False]


def test_several_processes_give_the_same_reports_as_one(monkeypatch):
    monkeypatch.setattr(checking, "BATCH_SKILLS", 2)
    bodies = ["Tag it.", INJECTION, "[x](x.md)"] * 3
    skills = [make_skill(skill_text(body, name=f"s{n}"), folder=f"s{n}") for n, body in enumerate(bodies)]
    reports = validate(skills, workers=2)
    assert [report.ok for report in reports] == [True, False, False] * 3
    assert reports == validate(skills)

    def refuse(*_, **__):
        raise OSError("No shared memory")

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", refuse)
    assert reports == validate(skills, workers=2)


def test_a_failure_in_one_batch_stops_the_run_and_leaves_nothing_behind(monkeypatch, tmp_path):
    def fail(scan):
        scan.start()
        assert len(list(tmp_path.glob("smb-scan-*"))) == 1
        raise ToolError("Semgrep failed")

    monkeypatch.setattr(checking, "BATCH_SKILLS", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(security.Scan, "findings", fail)
    with pytest.raises(ToolError):
        validate([make_skill(skill_text())] * 3)
    assert list(tmp_path.glob("smb-scan-*")) == []


def test_cached_and_fresh_outcomes_keep_their_skills_across_batches(repo, scans, monkeypatch):
    monkeypatch.setattr(checking, "BATCH_SKILLS", 2)
    add_skill(repo, "b", INJECTION)
    add_skill(repo, "d")
    validated()
    add_skill(repo, "a")
    add_skill(repo, "c", "[x](x.md)")
    assert validated() == validated("--no-cache")
    assert scans[:4] == ["b", "d", "a", "c"]


def test_a_skill_not_yet_written_is_not_asked_for_its_claude_link_nor_helped_by_old_files(repo):
    repo.write("CLAUDE.md", "")
    repo.write(f"{DEMO}/old.md", "")
    skill = Skill(repo.root / DEMO, make_skill(skill_text("[a](old.md)")).files)
    assert rules_of(validate([skill], root=repo.root)) == [["broken-link"]]


def test_skills_are_compared_with_each_other():
    long = "Deploys the web service to staging and checks its health. Use when asked to ship a new build"
    skills = [
        make_skill(skill_text(description=long), folder="x/demo"),
        make_skill(skill_text(description="Something else."), folder="y/demo"),
        make_skill(skill_text(name="twin", description=long + " today"), folder="twin"),
        make_skill(skill_text(name="same", description="Copied."), folder=".agents/skills/same"),
        make_skill(skill_text(name="same", description="Copied."), folder=".claude/skills/same"),
    ]
    assert rules_of(validate(skills)) == [[], ["duplicate-name"], ["similar-description"], [], []]


def test_only_changed_skills_are_checked_again(repo, scans):
    add_skill(repo, "a", INJECTION)
    add_skill(repo, "b")
    first = smb("validate").stdout
    assert smb("validate").stdout == first
    repo.write(".agents/skills/b/scripts/x.sh", "echo\n")
    validated()
    validated("--no-cache")
    assert scans == ["a", "b", "b", "a", "b"]


def test_the_cache_yields_to_settings_the_repository_and_new_rules(repo, scans, monkeypatch):
    add_skill(repo, body="Run `scripts/ship.sh` for $1.")
    assert validated() == (0, {DEMO: ["missing-path", "argument-substitution"]})
    repo.write(".agents/smb.toml", '[validate]\nstrict = true\nignore = ["argument-substitution"]')
    assert validated() == (1, {DEMO: ["missing-path"]})
    repo.write("scripts/ship.sh", "")
    assert validated() == (0, {DEMO: []})
    assert len(scans) == 1
    monkeypatch.setattr(cache, "_version", lambda: b"other rules")
    validated()
    assert len(scans) == 2


def test_a_damaged_cache_changes_no_verdict(repo, scans, tmp_path):
    add_skill(repo, body=INJECTION)
    first = validated()
    (tmp_path / "cache/outcomes.sqlite").write_text("rubbish")
    assert validated() == first


def test_a_failing_scanner_exits_2_and_caches_nothing(repo, scans, monkeypatch):
    def fail(_):
        raise ToolError("Semgrep failed")

    add_skill(repo)
    monkeypatch.setattr(security.Scan, "findings", fail)
    assert [smb("validate").exit_code for _ in range(2)] == [2, 2]
