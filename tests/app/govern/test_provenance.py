import json

import pytest
from governing import MIGRATIONS, NPM, PNPM, UTC, done, edit_by_hand, refused

from skillbank.bank.ledger import read_events
from support import smb
from teaching import lesson_files, teach


def dated(folder, text, time):
    """A Claude Code log of one turn."""
    turn = {"type": "user", "uuid": time, "sessionId": time, "timestamp": time}
    path = folder / f"{time[:4]}.jsonl"
    path.write_text(json.dumps({**turn, "message": {"role": "user", "content": text}}))
    return path


def again(*files):
    return [said["quote"] for rule in done("audit", *files)["rules"] for said in rule["again"]]


def test_why_tells_the_words_the_commit_and_what_was_replaced(repo):
    teach(NPM)
    teach({"text": PNPM, "quote": "no!! we use pnpm here", "supersedes": NPM})
    shown = smb("why", "use", "pnpm").stdout
    for fact in ('"no!! we use pnpm here" (turn 1)', f"Replaced: {NPM}", "Trigger:", repo.git("rev-parse", "HEAD")[:7]):
        assert fact in shown
    assert done("why", NPM)["rules"][0]["replaced_by"] == PNPM
    assert done("why", "kubernetes")["rules"] == []


def test_why_names_the_commit_of_a_rule_written_by_hand(repo):
    teach(UTC)
    edit_by_hand(repo, f"- {UTC}\n", f"- {UTC}\n- {MIGRATIONS}\n")
    (rule,) = done("why", "migration")["rules"]
    assert (rule["evidence"], rule["commit"]["subject"]) == ([], "Edit by hand")


def test_log_speaks_of_lessons(repo):
    assert done("log")["commits"] == []
    teach(NPM, UTC)
    teach({"text": PNPM, "supersedes": NPM}, {"text": UTC, "quote": "UTC, please"})
    teach({"text": MIGRATIONS, "skill": "other"})
    newest, oldest = (commit["skills"][0] for commit in done("log", "demo")["commits"])
    assert (oldest["added"], newest["replaced"], newest["confirmed"]) == ([NPM, UTC], [[NPM, PNPM]], [UTC])
    assert f"~ {NPM} -> {PNPM}" in smb("log").stdout
    assert "no skill named" in refused("log", "nothing")


@pytest.mark.parametrize("field", ['sensitivity: "restricted"', 'user: "someone else"'])
def test_no_command_tells_of_a_withheld_skill(repo, field):
    teach("Run `scripts/payroll.sh` monthly.")
    done("assess", "demo", "corrected", "--note", "payroll failed")
    edit_by_hand(repo, 'sensitivity: "internal"', field)
    commands = [
        "why monthly",
        "log",
        "log demo",
        "audit",
        "tidy",
        "forget monthly",
        "revert",
        "archive demo",
        "edit demo",
    ]
    assert [command for command in commands if "payroll" in smb(*command.split(), "--json").output] == []
    assert ("payroll" in smb("log", "--clearance").stdout) == ("restricted" in field)


def test_audit_counts_only_what_was_said_after_the_rule_landed(repo, tmp_path):
    first = lesson_files({"text": PNPM, "turns": [1, 2]}, said=[PNPM, PNPM, "Always use pnpm instead of npm."])
    smb("compile", *first, "--yes")
    assert again() == again(first[0]) == again(dated(tmp_path, PNPM, "2020-01-01T00:00:00Z")) == []
    assert again(dated(tmp_path, "Always use pnpm instead of npm.", "2999-01-01T00:00:00Z"))
    later = lesson_files({"text": PNPM, "quote": "I said use pnpm, not npm"})
    smb("compile", *later, "--yes")
    assert again() == again(later[0]) == ["I said use pnpm, not npm"]


def test_a_recurrence_is_offered_as_an_assessment_once(repo):
    teach(PNPM)
    teach({"text": PNPM, "quote": "pnpm, I said"})
    assert "Pass --yes" in smb("audit").stderr
    assert not read_events(repo.root)
    assert [len(done("audit", "--yes")["changes"]) for _ in range(2)] == [1, 0]
    assert done("log", "demo")["utility"] == 0.25


def test_audit_finds_paths_and_scripts_that_are_gone(repo):
    for path in ("api/openapi.yaml", "src/kept.py", "old/a.py"):
        repo.write(path, "")
    repo.write("package.json", '{"scripts": {"gen": "x", "lint": "y"}}')
    repo.write(".gitignore", "build/\n")
    repo.commit()
    teach(
        "Edit `openapi.yaml` and run `pnpm gen`.",
        "Put helpers in `old/`, and check them with `npm run typecheck` and `pnpm lint`.",
        "Deploy with `scripts/deploy.sh`.",
        "Read `src/kept.py` and `build/out.js` after `pnpm install`, then push to `origin/main`.",
        "Never write to `docs/summary.md`.",
    )
    repo.git("rm", "-qr", "api", "old")
    edit_by_hand(repo, '"gen": "x", ', "", "package.json")
    missing = [name for rule in done("audit")["rules"] for name in rule["missing"]]
    assert missing == ["openapi.yaml", "pnpm gen", "old", "npm run typecheck", "scripts/deploy.sh"]
