import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recalling import PNPM, as_json, put
from skillbank.bank.banks import bank_tops
from skillbank.router.styles import STYLES
from support import smb

HIDDEN = "zanzibar"
BODY = f"## Pinned\n- Never {HIDDEN}.\n\n## Procedure\n1. Run `pnpm` and `{HIDDEN}.sh`.\n"


def put_guarded(repo, bank, **metadata):
    return put(bank_tops(repo.root)[bank], "payroll", f"Payroll with pnpm in {HIDDEN}.", BODY, **metadata)


@pytest.mark.parametrize(
    ("bank", "metadata", "cleared", "reason"),
    [
        ("project", {"author": "Someone", "sensitivity": "public"}, False, None),
        ("project", {"user": "TEST@example.com", "project": "renamed"}, False, None),
        ("project", {"user": "Someone"}, True, "it belongs to another user"),
        ("global", {"project": "project"}, False, None),
        ("global", {"project": "other"}, True, "it belongs to another project"),
        ("project", {"Sensitivity": " Restricted"}, False, "it is restricted"),
        ("project", {"sensitivity": ["secret"]}, False, "it is restricted, because its sensitivity is misspelt"),
        ("project", {"sensitivity": "restricted"}, True, None),
        ("restricted", {"sensitivity": "public"}, False, "it is restricted"),
        ("restricted", {}, True, None),
        ("restricted", {"user": "Someone"}, True, "it belongs to another user"),
    ],
)
def test_the_table(repo, bank, metadata, cleared, reason):
    put_guarded(repo, bank, **metadata)
    shown = as_json("show", "payroll", *["--clearance"] * cleared)
    assert shown == {"name": "payroll", "withheld": reason} if reason else HIDDEN in shown["body"]


def test_broken_frontmatter_fails_closed(repo):
    repo.write(".agents/skills/payroll/SKILL.md", "---\ndescription: a: b\nmetadata:\n  user: x\n---\nText\n")
    assert as_json("list")["skills"] == [{"name": "payroll", "withheld": "its frontmatter cannot be read"}]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(
    st.sampled_from([{"user": "Someone"}, {"project": "other"}, {"sensitivity": "restricted"}]),
    st.lists(st.sampled_from(["payroll", "pnpm", "@pnpm", "tooling", "run"]), min_size=1, max_size=3).map(" ".join),
    st.sampled_from(list(STYLES)),
)
def test_no_denied_text_reaches_any_output(repo, metadata, query, style):
    put(repo.root, "tooling", PNPM)
    put_guarded(repo, "global", tags=HIDDEN, **metadata)
    commands = [["list"], ["show", "payroll"], ["search", query, "--explain"], ["pulse", query], ["stats", query]]
    outputs = [smb(*command, *flags).output for command in commands for flags in ([], ["--json"])]
    outputs.append(smb("recall", query, "--format", style, "--explain").output)
    assert not [output for output in outputs if HIDDEN in output]


def test_recall_names_a_denied_skill_and_the_reason(repo):
    put_guarded(repo, "project", sensitivity="restricted")
    assert smb("recall", "payroll").stdout == "## Withheld\n- payroll: it is restricted\n"


def test_clearance_comes_from_the_users_settings_and_leaves_nothing_in_the_project(repo, tmp_path, monkeypatch):
    put_guarded(repo, "restricted")
    monkeypatch.setenv("SMB_CONFIG_DIR", str(tmp_path))
    (tmp_path / "config.toml").write_text("[recall]\nclearance = true\n")
    assert HIDDEN in smb("recall", "payroll").stdout
    assert HIDDEN.encode() not in (repo.root / ".git/smb/index.sqlite").read_bytes()
    (tmp_path / "config.toml").write_text("[recall]\nclearance = false\n")
    assert HIDDEN not in smb("recall", "payroll").stdout


def test_the_nearer_bank_hides_the_farther_and_the_global_one_serves_outside_a_repository(repo, home, monkeypatch):
    put(repo.root, "tooling", PNPM)
    put(home, "tooling", "Use yarn.")
    assert [skill["bank"] for skill in as_json("list")["skills"]] == ["project"]
    assert [skill["bank"] for skill in as_json("list", "--global")["skills"]] == ["global"]
    assert as_json("search", "yarn")["hits"] == []
    monkeypatch.chdir(home)
    assert json.loads(smb("search", "yarn", "--json").stdout)["hits"][0]["bank"] == "global"
