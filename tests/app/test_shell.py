"""The command as a shell meets it: help, completion, colour, pipes, locales and the doctor."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from agent_logs import claude_log
from recalling import put
from skillbank.cli.commands import COMMANDS
from support import PROJECT, SMB, smb
from teaching import teach

EXAMPLE = PROJECT / "examples/session.txt"


def run(*arguments, stdin=None, **environment):
    return subprocess.run([SMB, *arguments], input=stdin, env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example(name):
    assert f"smb {name}" in smb(name, "--help").stdout.partition("Example: ")[2]


def test_help_leads_with_the_main_job_and_loads_no_command():
    script = (
        "import sys; from skillbank.cli.main import smb; smb(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Start:\n  init" in output
    assert {"skillbank.cli.learn.compile", "yaml", "rich", "pygit2"}.isdisjoint(output.split())


def listed(flag):
    return re.findall(r"^  ([a-z]+) ", smb(flag).stdout, re.M)


def test_help_shows_a_dozen_commands_at_most_and_leads_to_the_rest():
    assert len(listed("--help")) <= 12
    assert "--help-all" in smb("--help").stdout
    assert listed("--help-all") == list(COMMANDS)


def test_smb_alone_says_what_to_do_next(repo):
    def next_step():
        result = smb()
        assert result.exit_code == 0
        return result.stdout.partition("Next: ")[2]

    assert next_step().startswith("`smb init`")
    repo.git("add", str(repo.write("mine.txt", "Unrelated work.")))
    for options, step in (([], "`smb init --agent NAME`"), (["--agent", "claude"], '"bank this"')):
        command = smb("init", "--yes", *options).stdout.splitlines()[-1]
        assert next_step().startswith("commit the files")
        subprocess.run(command, shell=True, check=True)
        assert (step in next_step(), repo.git("status", "--short")) == (True, "A  mine.txt")
    put(repo.root, "dates", "Dates: [", "- Use UTC.\n").write_text("---\ndescription: a: [\n---\n")
    assert "No agent finds a description in dates." in smb().stdout and statuses()["skills"] == "advice"
    put(repo.root, "dates", "Dates. Use when storing dates.", "- Use UTC.\n")
    assert next_step().startswith("`smb sync`")
    smb("sync", "--yes")
    claude_log(repo.root, "today", "Add a date library.", "From now on, always use pnpm.")
    assert next_step().startswith("`smb mine`")
    smb("mine", "--dry-run")
    assert next_step().startswith("`smb review`")


def test_the_last_inits_command_commits_the_whole_set_up_and_no_more(repo):
    def set_up(*agents):
        commands = [smb("init", "--yes", "--agent", agent).stdout.splitlines()[-1] for agent in agents]
        subprocess.run(commands[-1], shell=True, check=True)
        return repo.git("status", "--short")

    assert set_up("claude", "codex") == ""
    repo.write(".agents/skills/memory-bank/notes.txt", "Mine.")
    assert set_up("cursor") == "?? .agents/skills/memory-bank/notes.txt"


def test_a_clone_needs_its_own_init_though_its_hooks_are_committed(repo):
    repo.write(".pre-commit-config.yaml", "repos: []\n")
    smb("init", "--yes")
    repo.git("config", "--remove-section", "merge.smb")
    assert "Next: `smb init` sets up" in smb().stdout


def test_smb_alone_outside_a_repository_gives_the_help(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert smb().stdout.startswith(smb("--help").stdout)
    assert "not a git repository" in smb().stdout


def test_help_fits_a_narrow_terminal():
    output = run("--help", COLUMNS="50").stdout.decode()
    assert max(map(len, output.splitlines())) <= 50
    assert output.split() == smb("--help").stdout.split()


def test_completion():
    done = run(_SMB_COMPLETE="bash_complete", COMP_WORDS="smb compile --dr", COMP_CWORD="2")
    assert done.stdout.split() == [b"plain,--dry-run", b"plain,--drafter"]


def test_an_ascii_locale_and_no_colour():
    chat = "User: 总是用中文回答。\n".encode()
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = run("inspect", "-", stdin=chat, NO_COLOR="1", COLUMNS="20", **ascii_only)
    assert "总是用中文回答。" in done.stdout.decode()
    assert b"\x1b" not in done.stdout


def test_a_closed_pipe_gives_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([SMB, "inspect", EXAMPLE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def crash(cache):
    """Run `smb note` with a bug in it, whose message quotes two secrets."""
    script = """
import os
from skillbank.api.recall import notes
from skillbank.cli.start import main

def list_notes(folder):
    raise ValueError(f"password={'hunter' + '22'} and {os.environ['OPENAI_API_KEY']} in caf\\udce9")

notes.list_notes = list_notes
main()
"""
    environment = os.environ | {"SMB_CACHE_DIR": str(cache), "OPENAI_API_KEY": "plain-words-as-key"}
    return subprocess.run([sys.executable, "-c", script, "note"], env=environment, capture_output=True, text=True)


def test_a_crash_exits_2_and_names_a_log_without_secrets():
    log = Path(os.environ["SMB_CACHE_DIR"], "crash.log")
    done = crash(log.parent)
    assert done.returncode == 2
    assert done.stderr == f"error: smb crashed with ValueError, which is a bug. The traceback is in {log}\n"
    assert "in list_notes\n" in log.read_text()
    assert "ValueError: password=[REDACTED] and " in log.read_text()
    assert "plain-words-as-key" not in log.read_text()
    assert log.stat().st_mode & 0o077 == 0


def test_a_crash_shows_no_traceback_when_its_log_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    done = crash(tmp_path / "file/cache")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "log could not be written" in line) == (2, True)


def test_a_note_id_that_is_not_utf8_is_no_note(repo):
    done = run("note", "--done", b"\xe9")
    assert (done.returncode, done.stderr) == (2, b"error: There is no note '\\udce9'. `smb note` lists them.\n")


def statuses():
    return {check["name"]: check["status"] for check in json.loads(smb("doctor", "--json").stdout)["checks"]}


def test_the_doctors_advice_mends_what_it_finds(repo):
    teach("Write dates in UTC.")
    repo.write("CLAUDE.md", "")
    assert [name for name, status in statuses().items() if status != "ok"] == [
        "commit hook",
        "merge driver",
        "block",
        "Claude links",
        "agent hooks",
        "Claude Code",
    ]
    smb("init", "--yes", "--agent", "claude")
    assert set(statuses().values()) == {"ok"}


def test_the_doctor_names_a_missing_key_and_a_bad_setting(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("SMB_CONFIG_DIR", str(tmp_path))
    (tmp_path / "config.toml").write_text('[drafter]\nkind = "anthropic"\n')
    repo.write(".agents/smb.toml", "[triggers]\nrepetitions = 2\n")
    result = smb("doctor")
    assert result.exit_code == 2
    assert "ANTHROPIC_API_KEY is not set" in result.stdout
    assert "repetitions" in result.stdout


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'compile'?" in smb("complie").stderr


def test_json_is_a_flag_wherever_it_is_a_format(repo):
    assert smb("validate", "--json").stdout == smb("validate", "--format", "json").stdout != smb("validate").stdout
