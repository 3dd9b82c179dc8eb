import hashlib
import os
import re

import platformdirs
import pytest

from agent_logs import answer, claude_log, write_log
from skillbank.api.compile.history import current_conversation, logs
from skillbank.bank.repository import Repository
from skillbank.core.errors import InputError
from support import Repo, smb

RULE = "Write dates in UTC."


def found(repo):
    return {log.path: agent for log, agent in logs(Repository.containing(repo.root)).items()}


def every_agent(home, folder, name):
    meta = {"type": "session_meta", "payload": {"cwd": str(folder)}}
    editor = platformdirs.user_config_path("Code") / "User/workspaceStorage" / name
    write_log(editor / "workspace.json", {"folder": folder.as_uri()})
    write_log(home / ".gemini/tmp" / name / ".project_root").write_text(str(folder))
    hashed, slug = hashlib.sha256(os.fsencode(folder)).hexdigest(), re.sub(r"\W", "-", str(folder))[1:]
    return {
        claude_log(folder, name, "Hello"): "Claude Code",
        write_log(home / f".codex/sessions/2026/01/01/rollout-{name}.jsonl", meta): "Codex",
        write_log(home / f".codex/archived_sessions/rollout-{name}.jsonl", meta): "Codex",
        write_log(home / f".gemini/tmp/{hashed}/chats/session-1.json"): "Gemini CLI",
        write_log(home / f".gemini/tmp/{name}/chats/session-2.jsonl"): "Gemini CLI",
        write_log(home / f".cursor/projects/{slug}/agent-transcripts/a.txt"): "Cursor",
        write_log(home / f".cursor/projects/{slug}/agent-transcripts/b/b.jsonl"): "Cursor",
        write_log(editor / "chatSessions/c.json"): "Copilot",
        write_log(folder / ".specstory/history/d.md"): "SpecStory",
        write_log(folder / ".aider.chat.history.md"): "aider",
    }


def test_every_agents_logs_are_found_and_no_neighbours(home, tmp_path):
    ours, other = Repo.create(tmp_path / "my é.app"), Repo.create(tmp_path / "my é.app-2")
    every_agent(home, other.root, "other")
    expected = every_agent(home, ours.root, "ours")
    assert found(ours) == expected


def test_subfolders_and_work_trees_count_but_not_nested_repositories_or_sub_agents(repo, tmp_path):
    repo.git("commit", "--allow-empty", "-m", "Start")
    repo.git("worktree", "add", tmp_path / "tree")
    claude_log(Repo.create(repo.root / "vendor").root, "nested", "Hello")
    claude_log(repo.root, "agent-1", "Hello")
    older, newer = claude_log(repo.root / "gone", "a", "Hello"), claude_log(tmp_path / "tree", "b", "Hello", day=1)
    assert list(found(repo)) == [newer, older]


def test_the_directory_is_found_after_a_long_paste_that_names_another(repo, monkeypatch, home):
    log = claude_log(repo.root, "a", '{"cwd": "/elsewhere"} ' * 5000)
    (home / ".claude").rename(home / "moved")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved"))
    assert [path.name for path in found(repo)] == [log.name]


def test_a_link_in_the_work_tree_is_not_followed(repo, tmp_path):
    (repo.root / ".aider.chat.history.md").symlink_to(write_log(tmp_path / "private.md"))
    assert found(repo) == {}


def test_the_current_conversation_is_the_callers_or_the_newest_with_a_turn(repo, monkeypatch):
    claude_log(repo.root, "mine", "First")
    claude_log(repo.root, "newer", "Second", day=1)
    claude_log(repo.root, "empty", "<command-name>/clear</command-name>", day=2)
    assert "| Second" in smb("prompt").stdout
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "mine")
    assert "| First" in smb("prompt").stdout


def test_an_answer_finds_its_conversation_after_it_grew_and_another_began(repo):
    log = claude_log(repo.root, "a", "Add a clock", RULE, "bank this", day=1)
    claude_log(repo.root, "b", RULE, "Something else", day=2)
    repository = Repository.containing(repo.root)
    assert current_conversation(repository, {"reply": answer(RULE, turn=2)})[0].path == log
    with pytest.raises(InputError, match="holds the answer's quotes"):
        current_conversation(repository, {"reply": answer("Nobody said this.")})


@pytest.mark.parametrize("command", ["prompt", "compile"])
def test_with_no_conversation_a_file_is_asked_for(repo, command):
    result = smb(command)
    assert result.exit_code == 2
    assert "Name a transcript as FILE" in result.stderr
