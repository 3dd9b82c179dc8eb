"""Each command that writes, killed at each step, and followed by itself or by another."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from governing import MIGRATIONS, PNPM, SKILL, UTC, done, refused

from agent_logs import claude_log
from skillbank import Bank
from skills import skill_text
from support import SMB, Repo, smb
from teaching import lesson_files, teach

MINED = "No, always use ruff instead of flake8."


def importing(repo):
    Repo(Path.home()).write("source/widgets/SKILL.md", skill_text(name="widgets"))
    return "import", Path.home() / "source"


def restoring(repo):
    done("archive", "demo", "--yes")
    return "restore", "demo"


def editing(repo):
    os.environ["EDITOR"] = "sed -i s/pnpm,/yarn,/"
    return "edit", "demo"


def tidying(repo):
    for _ in range(3):
        done("assess", "demo", "corrected")
    return ("tidy",)


def mining(repo):
    claude_log(repo.root, "one", "Add a linter.", MINED)
    return ("mine",)


def admitting(repo):
    Repo(Path.home()).write("source/widgets/SKILL.md", skill_text(f"## Pinned\n- {MIGRATIONS}\n", name="widgets"))
    done("import", Path.home() / "source", "--yes")
    return "sync", "--admit", "widgets"


COMMANDS = {
    "compile": lambda repo: ("compile", *lesson_files(MIGRATIONS)),
    "import": importing,
    "archive": lambda repo: ("archive", "demo"),
    "restore": restoring,
    "merge": lambda repo: ("merge", "demo", "dates"),
    "forget": lambda repo: ("forget", PNPM),
    "revert": lambda repo: ("revert", "demo"),
    "revert the latest": lambda repo: ("revert",),
    "assess": lambda repo: ("assess", "demo", "ignored"),
    "edit": editing,
    "tidy": tidying,
    "mine": mining,
    "promote": lambda repo: ("promote", done("note", "decision", MIGRATIONS)["id"], "--name", "demo"),
    "admit": admitting,
}


@pytest.fixture
def bank(repo, monkeypatch):
    monkeypatch.setenv("EDITOR", "true")
    teach({"text": UTC, "skill": "dates"})
    teach({"text": "Keep logs short.", "skill": "logs"})
    teach(PNPM)
    return repo


def is_killed_at(step, arguments):
    """Runs in a child that dies without cleaning up, just before its `step`th change to the repository."""
    if (child := os.fork()) == 0:
        count, root = itertools.count(), str(Path.cwd())

        def kill(event, given):
            is_ours = event in ("os.rename", "os.remove", "shutil.rmtree") and str(given[0]).startswith(root)
            if is_ours and "/.git/smb/" not in str(given[0]) and next(count) == step:
                os._exit(9)

        sys.addaudithook(kill)
        try:
            smb(*arguments)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def skills(repo):
    """What is committed, once the work tree is seen to hold the same."""
    assert repo.git("status", "--porcelain", "--ignored") == ""
    return [line for line in repo.git("ls-tree", "-r", "HEAD").splitlines() if "/ledger/" not in line]


def put_back(copy, repo):
    for entry in repo.root.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    shutil.copytree(copy, repo.root, symlinks=True, dirs_exist_ok=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_at_any_step_leaves_the_bank_as_it_was_or_as_it_should_be(bank, tmp_path, command):
    arguments = (*COMMANDS[command](bank), "--yes")
    start, before, head = shutil.copytree(bank.root, tmp_path / "start", symlinks=True), skills(bank), bank.git("log")
    assert smb(*arguments).exit_code == 0 and bank.git("log") != head
    after = skills(bank)
    for step in itertools.count():
        put_back(start, bank)
        if not is_killed_at(step, arguments):
            break
        killed = shutil.copytree(bank.root, tmp_path / f"killed-{step}", symlinks=True)
        was_committed = bank.git("log") != head
        assert smb(*arguments).exit_code == 0 or was_committed, step
        assert skills(bank) == after, step
        put_back(killed, bank)
        smb("assess", "logs", "accepted")
        assert skills(bank) == (after if was_committed else before), step
    assert step > 3


def kill_before_the_commit(bank):
    hook = bank.write(".git/hooks/pre-commit", "#!/bin/sh\nkill -9 $SMB_PID; exit 1\n")
    hook.chmod(0o755)
    script = ["sh", "-c", 'export SMB_PID=$$; exec "$@"', "sh", SMB, "compile", *lesson_files(MIGRATIONS), "--yes"]
    assert subprocess.run(script, capture_output=True).returncode == -9 and MIGRATIONS in bank.read(SKILL)
    hook.unlink()
    while (bank.root / ".git/index.lock").exists():  # Its git outlives it by a moment.
        time.sleep(0.01)


def test_the_python_api_recovers_too(bank):
    kill_before_the_commit(bank)
    assert "was killed" in smb("doctor").stdout
    Bank().assess("demo", "accepted")
    assert MIGRATIONS not in bank.read(SKILL) and skills(bank)


def test_a_half_written_skill_that_was_edited_since_stays_whole(bank):
    kill_before_the_commit(bank)
    bank.write(SKILL, f"{bank.read(SKILL)}\nMy own line.\n")
    assert "for you to commit" in smb("assess", "logs", "accepted").stderr
    assert "My own line." in bank.read(SKILL)
    assert done("why", MIGRATIONS)["rules"][0]["evidence"]


def test_an_edit_to_another_of_its_files_stays_and_the_rest_is_undone(bank):
    smb("sync", "--yes")
    bank.commit()
    kill_before_the_commit(bank)
    bank.write("AGENTS.md", f"{bank.read('AGENTS.md')}My own line.\n")
    smb("assess", "logs", "accepted")
    assert "My own line." in bank.read("AGENTS.md") and bank.git("status", "--porcelain") == " M AGENTS.md"


def test_the_lock_on_the_branch_goes_too(bank):
    kill_before_the_commit(bank)
    bank.write(".git/index.lock", "held by smb\n")
    bank.write(".git/refs/heads/main.lock", "")
    assert done("assess", "logs", "accepted")["changes"][0]["commit"]


@pytest.mark.parametrize("content", ["", "[]", '{"head": 1, "committed": [], "files": []}', '{"head": null}'])
def test_a_damaged_journal_is_named_with_its_remedy(bank, content):
    bank.write(".git/smb-journal.json", content)
    assert "Then delete the damaged file" in refused("archive", "demo", "--yes")
    doctor = smb("doctor")
    assert doctor.exit_code and "smb-journal.json is damaged" in doctor.stdout


def test_doctor_reports_a_damaged_database(bank):
    bank.write(".git/smb/state.sqlite", "not a database" * 20)
    doctor = smb("doctor")
    assert doctor.exit_code and "move it away" in doctor.stdout
