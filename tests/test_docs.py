"""The manual's commands run, its flags exist, and its links lead somewhere."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from fake_servers import FakeAnthropic, FakeOpenAI

from agent_logs import claude_log
from skillbank.cli.commands import COMMANDS
from skillbank.cli.main import smb as group
from skillbank.core.schemas import schema_problem
from support import PROJECT, SMB, Repo, smb

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]
WALK_THROUGH = PROJECT / "docs/walk-through.md"
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
GENERATED = runpy.run_path(PROJECT / "docs/reference/generate.py")["PAGES"]
# What a command's example takes for granted, beyond the project of `stand_ins`.
BEFORE_EXAMPLE = {
    "import": "smb export -o bank.zip",
    "merge": "smb import https://example.com/team/skills.git pnpm-notes",
    "promote": "smb note 'Keep the old invoice ids'",
    "restore": "smb archive build-tooling",
}


def blocks(page, *languages):
    return [text for language, text in FENCE.findall(page.read_text(encoding="utf-8")) if language in languages]


def commands(page):
    lines = (line.strip().partition(" # ")[0] for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.split()[:1] == ["smb"]]


def command_of(name):
    return group.get_command(click.Context(group), name)


def flags(name):
    parameters = command_of(name).params
    return {"--help", *(flag for parameter in parameters for flag in parameter.opts + parameter.secondary_opts)}


def pages(found):
    return pytest.mark.parametrize("page", [page for page in PAGES if found(page)], ids=lambda page: page.name)


@pytest.fixture
def stand_ins(repo, tmp_path, monkeypatch):
    """A project as the manual imagines it. Gives the local things that stand in for its addresses."""
    said = "no!! we use pnpm here, npm breaks the workspace links"
    shutil.copy(PROJECT / "examples/session.txt", repo.root)
    claude_log(repo.root, "today", "Add a date library.", said)
    repo.write("answer.json", json.dumps({"lessons": [{"text": "Use pnpm, not npm.", "turns": [2], "quote": said}]}))
    smb("compile", "session.txt", "--yes")

    team = Repo.create(tmp_path / "skills.git")
    team.write("testing/SKILL.md", "---\nname: testing\ndescription: Test rules. Use when testing.\n---\nRun all.\n")
    team.write("pnpm-notes/SKILL.md", "---\nname: pnpm-notes\ndescription: Use when linking.\n---\nLink once.\n")
    team.commit()
    team.git("tag", "v2")

    # A PATH of our own, so that no agent installed on this machine can be found.
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "claude").write_text(
        f"#!{sys.executable}\nimport json, sys\n"
        "reply = 'Run `pnpm add`.' if 'use pnpm' in sys.stdin.read() else 'Run `npm install`.'\n"
        "print(json.dumps({'result': reply, 'usage': {'input_tokens': 9, 'output_tokens': 3}}))\n"
    )
    (programs / "claude").chmod(0o755)
    monkeypatch.setenv("VISUAL", f"{shutil.which('sed')} -i s/pnpm.here/pnpm/")
    monkeypatch.setenv("PATH", str(programs))
    with FakeOpenAI("Run `pnpm add`.") as server, FakeAnthropic('{"passed": true, "evidence": "So."}') as judge:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", judge.url)
        yield {"http://127.0.0.1:8080": server.url, "https://example.com/team": tmp_path.as_uri()}


def run(line, stand_ins):
    for address, local in stand_ins.items():
        line = line.replace(address, local)
    typed, _, line = line.rpartition(" | ")
    command, _, redirect = line.partition(" > ")
    _, *arguments = shlex.split(command)
    if arguments[:1] == ["ui"]:
        with subprocess.Popen([SMB, *arguments, "--no-browser"], stdout=subprocess.PIPE) as server:
            assert server.stdout.readline().startswith(b"http://127.0.0.1:")
            server.terminate()
    elif arguments[:1] == ["mcp"]:
        subprocess.run([SMB, *arguments], input=b"", check=True)
    else:
        answer = {"--yes"} & flags(arguments[0]) if arguments else ()  # as the reader would answer
        result = smb(*arguments, *answer, stdin="".join(shlex.split(typed)[1:]))
        assert result.exit_code == 0, f"{line}\n{result.output}"
        if redirect:
            Path(redirect).write_text(result.stdout)


@pages(lambda page: page != WALK_THROUGH and commands(page))
def test_commands_run(page, stand_ins):
    for line in commands(page):
        run(line, stand_ins)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_the_help_runs(name, stand_ins):
    if name in BEFORE_EXAMPLE:
        run(BEFORE_EXAMPLE[name], stand_ins)
    example = command_of(name).epilog.partition("Example: ")[2].split(" -- ")[-1]
    if name == "promote":
        example = example.replace(example.split()[2], smb("note").stdout.split()[0])
    for line in re.split("; | && ", example):
        run(line, stand_ins)


def test_the_walk_through_runs_in_a_shell_and_prints_what_it_says(tmp_path):
    for key, value in {"user.name": "Dev", "user.email": "dev@example.com"}.items():
        subprocess.run(["git", "config", "--global", key, value], check=True)
    answering = f'smb() {{ case $1 in init|compile) set -- "$@" --yes;; esac; {shlex.quote(str(SMB))} "$@"; }}'
    script = "\n".join([answering, *blocks(WALK_THROUGH, "sh"), "cat AGENTS.md"])
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(["bash", "-ec", script], cwd=PROJECT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    shown = [line for block in blocks(WALK_THROUGH, "text") for line in block.splitlines()]
    assert [line for line in shown if line not in done.stdout] == []
    merged = done.stdout.rpartition("<!-- smb:begin")[2]
    assert "Never mock the database" in merged and "Never edit a migration" in merged


@pages(lambda page: blocks(page, "python"))
def test_python_runs(page, stand_ins, capsys):
    for block in blocks(page, "python"):
        exec(block, {})
    assert "We use pnpm here." in capsys.readouterr().out


def test_the_demo_commits_what_the_readme_shows(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, PROJECT / "examples/demo.py"], env=environment, check=True, capture_output=True)
    committed = Repo(next(tmp_path.glob("smb-demo-*/parcel-api"))).git("log", "--patch").splitlines()
    assert [line for line in blocks(PROJECT / "README.md", "diff")[0].splitlines() if line not in committed] == []


@pytest.mark.parametrize("name", GENERATED)
def test_generated_pages_are_up_to_date(name):
    written = (PROJECT / "docs/reference" / name).read_text(encoding="utf-8")
    assert written == GENERATED[name]() + "\n", "Run: ./run python docs/reference/generate.py"


def test_the_examples_of_settings_fit_their_schemas():
    examples = map(tomllib.loads, blocks(PROJECT / "docs/reference/settings.md", "toml"))
    assert list(map(schema_problem, ("settings", "user-settings"), examples)) == [None, None]


def test_the_index_leads_to_every_page():
    index = PROJECT / "docs/README.md"
    linked = {index.parent / path for path in re.findall(r"\]\((.*?)\)", index.read_text(encoding="utf-8"))}
    assert linked == set(PAGES) - {index, PROJECT / "README.md"}


@pages(lambda page: True)
def test_named_commands_flags_and_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    for name, rest in re.findall(r"`smb ([a-z]+)([^`]*)`", text):
        assert name in COMMANDS
        assert set(re.findall(r"--[a-z-]+", rest)) <= flags(name), f"smb {name}{rest}"
    assert all((PROJECT / script).exists() for script in re.findall(r"python (evals/\S+\.py)", text))


@pages(lambda page: True)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings], anchor
