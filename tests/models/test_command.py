"""The agent CLIs are stand-in scripts that print what each vendor documents."""

import fcntl
import json
import sys
import tomllib
from pathlib import Path

import pytest

from skillbank.core.errors import ToolError
from skillbank.core.places import cache_folder
from skillbank.models.command import CommandModel
from skillbank.models.guard import GUARD_VARIABLE, inside_drafter
from skillbank.models.model import Completion


def lines(*events):
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def codex_item(kind, text):
    return {"type": "item.completed", "item": {"id": "item_0", "type": kind, "text": text}}


ANSWER = "one\u2028two"
CLAUDE_RESULT = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "result": ANSWER,
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 3, "cache_creation_input_tokens": 7, "output_tokens": 5},
}
SUCCESS = {
    "claude": lines(CLAUDE_RESULT),
    "codex": lines(
        {"type": "error", "message": "Reconnecting"},
        codex_item("agent_message", "Let me see."),
        codex_item("agent_message", ANSWER),
        codex_item("reasoning", "Hm."),
        {"type": "turn.completed", "usage": {"input_tokens": 10, "cached_input_tokens": 4, "output_tokens": 5}},
    ),
    "gemini": lines(
        {"response": ANSWER, "stats": {"models": {"pro": {"tokens": {"prompt": 10, "candidates": 3, "thoughts": 2}}}}}
    ),
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a script on a PATH that holds nothing else, so that no real agent can be run."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.chdir(tmp_path)

    def write(name, code):
        script = folder / name
        script.write_text(f"#!{sys.executable} -Xutf8\nimport json, os, pathlib, sys, time\n{code}", encoding="utf-8")
        script.chmod(0o755)

    return write


@pytest.fixture
def call_agent(install, tmp_path):
    """Run a preset, and return what its stand-in saw."""

    def call(name):
        record = tmp_path / "seen.json"
        install(
            name,
            "files = {str(p): p.read_text() for p in pathlib.Path().rglob('*') if p.is_file()}\n"
            "env = {k: v for k, v in os.environ.items() if k.startswith(('CLAUDE_', 'GEMINI_'))}\n"
            "seen = dict(args=sys.argv[1:], stdin=sys.stdin.read(), cwd=os.getcwd(), files=files, env=env)\n"
            f"pathlib.Path({str(record)!r}).write_text(json.dumps(seen))\n"
            f"print({SUCCESS[name]!r})",
        )
        assert CommandModel(f"bin/{name}", "big", 30).complete("Grüße") == Completion(ANSWER, 10, 5)
        return json.loads(record.read_text())

    return call


def run(command, prompt="Hello", timeout=30):
    return CommandModel(command, None, timeout).complete(prompt)


def test_prompt_on_stdin_and_answer_on_stdout(install):
    install("ask", "print('progress', file=sys.stderr); sys.stdout.write(sys.stdin.read().upper())")
    assert run("ask", "é" * 200_000) == Completion("É" * 200_000, 100_000, 100_000, estimated=True)


def test_a_command_runs_here_and_without_a_shell(install, tmp_path, home):
    install("claude", "print(json.dumps([os.getcwd(), *sys.argv[1:]]))")
    seen = json.loads(run("claude '$HOME; x' * ~/file", "unread " * 99_999).text)
    assert seen == [str(tmp_path), "$HOME; x", "*", str(home / "file")]


@pytest.mark.parametrize("name", SUCCESS)
def test_a_preset_runs_in_a_temporary_folder_with_the_model(call_agent, name):
    seen = call_agent(name)
    assert (seen["stdin"], seen["args"][-2:]) == ("Grüße", ["--model", "big"])
    assert not Path(seen["cwd"]).exists()
    assert all(path.startswith(f".{name}/") for path in seen["files"])


def test_claude_has_no_tools_hooks_session_or_attachments(call_agent):
    seen = call_agent("claude")
    assert {"--print", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"} <= set(seen["args"])
    assert seen["args"][seen["args"].index("--tools") + 1] == ""
    assert seen["env"] == {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}


def test_codex_has_no_shell_hooks_or_session(call_agent):
    wanted = {"--ephemeral", "--ignore-user-config", "read-only", "features.shell_tool=false", "features.hooks=false"}
    assert wanted <= set(call_agent("codex")["args"])


def test_codex_reads_no_images_skills_or_project_rules(call_agent):
    images = {"features.view_image=false", "features.image_generation=false"}
    assert images | {"skills.include_instructions=false", "project_doc_max_bytes=0"} <= set(call_agent("codex")["args"])


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(
    ("config", "passed"),
    [
        (b'cli_auth_credentials_store = "keyring"\nmodel = "mine"', ["cli_auth_credentials_store=keyring"]),
        (
            b'cli_auth_credentials_store = "auto"\n[features]\nsecret_auth_storage = true\nview_image = true',
            ["cli_auth_credentials_store=auto", "features.secret_auth_storage=true"],
        ),
        (b'cli_auth_credentials_store = "file"', []),
        (b"cli_auth_credentials_store = [1]", []),
        (b"not toml \xff", []),
    ],
)
def test_codex_is_told_where_its_login_is_and_no_more(call_agent, home, monkeypatch, moved, config, passed):
    usual = call_agent("codex")["args"]
    folder = home / ("elsewhere" if moved else ".codex")
    folder.mkdir()
    (folder / "config.toml").write_bytes(config)
    if moved:
        monkeypatch.setenv("CODEX_HOME", str(folder))
    assert [word for word in call_agent("codex")["args"] if word not in usual] == passed


def saving_gemini(store):
    """A stand-in that saves its prompt where Gemini CLI does, and reports an error as it does."""
    return (
        "prompt, here = sys.stdin.read(), pathlib.Path.cwd()\n"
        "for kind in ('history', 'tmp'):\n"
        f"    project = pathlib.Path({str(store)!r}, kind, here.name.replace('_', '-'))\n"
        "    (project / 'chats').mkdir(parents=True)\n"
        "    (project / '.project_root').write_text(str(here))\n"
        "(project / 'chats/session-1.jsonl').write_text(prompt)\n"
        "pathlib.Path(os.environ['TMPDIR'], 'gemini-client-error.json').write_text(prompt)\n"
    )


@pytest.mark.parametrize("store", [".gemini", ".cache/.gemini", "moved/.gemini"])
def test_gemini_keeps_no_prompt(install, home, monkeypatch, store):
    monkeypatch.setenv("TMPDIR", str(home))
    if store.startswith("moved"):
        monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "moved"))
    install("gemini", saving_gemini(home / store) + f"print({SUCCESS['gemini']!r})")
    assert run("gemini").text == ANSWER
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("ending", ["sys.exit(1)", "time.sleep(20)"])
def test_gemini_keeps_no_prompt_after_a_failure(install, home, ending):
    install("gemini", saving_gemini(home / ".gemini") + ending)
    with pytest.raises(ToolError):
        run("gemini", timeout=2)
    assert list((home / ".gemini/tmp").iterdir()) == []


def test_only_the_gemini_sessions_of_finished_drafts_are_removed(call_agent, home, tmp_path, monkeypatch):
    monkeypatch.setenv("SMB_CACHE_DIR", str(tmp_path / "cache"))
    roots = {
        "drafter-earlier": cache_folder() / "drafter-earlier",
        "drafter-running": cache_folder() / "drafter-running",
        "drafter-app": tmp_path / "drafter-app",
        "drafter-unmarked": None,
    }
    roots["drafter-running"].mkdir(parents=True)
    for name, root in roots.items():
        (project := home / ".gemini/tmp" / name).mkdir(parents=True)
        if root:
            (project / ".project_root").write_text(str(root))
    call_agent("gemini")
    assert {path.name for path in (home / ".gemini/tmp").iterdir()} == roots.keys() - {"drafter-earlier"}


def test_gemini_has_no_tools_or_hooks(call_agent):
    seen = call_agent("gemini")
    policy = tomllib.loads(seen["files"][seen["args"][seen["args"].index("--policy") + 1]])
    assert [(rule["toolName"], rule["decision"]) for rule in policy["rule"]] == [("*", "deny")]
    assert json.loads(seen["files"][".gemini/settings.json"]) == {"hooksConfig": {"enabled": False}}


def test_claude_in_verbose_mode(install):
    install("claude", f"print({json.dumps([{'type': 'system'}, CLAUDE_RESULT])!r})")
    assert run("claude").text == ANSWER


@pytest.mark.parametrize(
    ("name", "stdout", "status", "words"),
    [
        ("claude", lines(CLAUDE_RESULT | {"is_error": True, "result": "Not logged in"}), 1, r"\(Not logged in\)"),
        ("claude", lines(CLAUDE_RESULT | {"is_error": True, "result": "Prompt is too long"}), 0, "larger context"),
        ("claude", lines(CLAUDE_RESULT | {"stop_reason": "max_tokens"}), 0, "cut its reply off"),
        ("claude", lines(CLAUDE_RESULT | {"stop_reason": "refusal"}), 0, "refused"),
        ("claude", "", 2, r"status 2 \(on stderr\).*up to date"),
        ("claude", SUCCESS["claude"], 2, "status 2"),
        ("codex", lines({"type": "turn.failed", "error": {"message": "usage limit reached"}}), 1, "limiting your rate"),
        ("codex", "Welcome!", 0, "did not print the JSON"),
        ("gemini", lines({"error": {"type": "Error", "message": "The model is overloaded"}}), 1, "again later"),
        ("gemini", lines({"response": ""}), 0, "empty"),
        ("ask", "half an answer", 3, r"status 3 \(on stderr\)"),
        ("ask", "\n", 0, "empty"),
    ],
)
def test_failures(install, name, stdout, status, words):
    install(name, f"print({stdout!r}); print('on stderr', file=sys.stderr); sys.exit({status})")
    with pytest.raises(ToolError, match=words):
        run(name)


def test_a_key_on_stderr_is_not_shown(install, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "plain-words-as-a-key")
    install("ask", "sys.exit('bad ' + os.environ['GEMINI_API_KEY'])")
    with pytest.raises(ToolError, match=r"\(bad \[GEMINI_API_KEY\]\)"):
        run("ask")


def test_a_key_in_the_command_line_is_not_shown(monkeypatch):
    monkeypatch.setenv("SMB_API_KEY", "plain-words-as-a-key")
    assert CommandModel("ask -k plain-words-as-a-key", None, 30).destination == "ask -k [SMB_API_KEY]"


def test_a_missing_or_broken_program(install, tmp_path):
    with pytest.raises(ToolError, match="`claude` was not found"):
        run("claude")
    (tmp_path / "bin/empty").touch(0o755)
    with pytest.raises(ToolError, match="could not be started"):
        run("empty")


def test_an_oversized_reply(install):
    install("ask", "print('x' * 2**23)")
    with pytest.raises(ToolError, match="more than 8 MB"):
        run("ask")


def test_a_timeout_ends_the_children_too(install, tmp_path):
    install(
        "ask",
        "import fcntl\nlock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n"
        "os.fork(); time.sleep(20); open('survived', 'w')",
    )
    with pytest.raises(ToolError, match="within 2 s"):
        run("ask", timeout=2)
    with (tmp_path / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # granted once parent and child are both gone
    assert not (tmp_path / "survived").exists()


def test_a_drafter_cannot_start_another(install, monkeypatch):
    install("ask", f"print(os.environ[{GUARD_VARIABLE!r}])")
    assert not inside_drafter()
    monkeypatch.setenv(GUARD_VARIABLE, run("ask").text)
    assert inside_drafter()
    with pytest.raises(ToolError, match="another drafter"):
        run("ask")
