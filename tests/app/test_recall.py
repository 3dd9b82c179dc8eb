"""`smb recall`, its hook, and `stats`."""

import json

import pytest
from fake_servers import FakeOpenAI

from recalling import PNPM, as_json, put, recalled
from skillbank.core.tokens import estimate_tokens
from skillbank.router.styles import STYLES
from skills import add_skill
from support import smb
from teaching import teach

LONG = "".join(f"- Mind detail number {number} of the install.\n" for number in range(200))
PINNED = "## Pinned\n- Never push to main.\n"


def test_abstracts_come_first_then_the_procedure_of_the_best(repo):
    put(repo.root, "tooling", PNPM, "# Tooling\n\n1. Use \x1b[2Jpnpm.\n")
    put(repo.root, "release", "Ships a build.")
    abstract = "## Skills\n- tooling (high): Package rules (pnpm, npm)."
    assert smb("recall", "pnpm").stdout == f"{abstract}\n\n# tooling\n1. Use \\x1b[2Jpnpm.\n"
    assert smb("recall", "-", "--format", "summary", stdin="pnpm").stdout == f"{abstract} [expand: smb show tooling]\n"


def test_an_unrelated_task_gets_only_pinned_rules(repo):
    put(repo.root, "tooling", PNPM)
    assert smb("recall", "write a poem about autumn").stdout == ""
    put(repo.root, "git", "Git rules.", PINNED)
    assert recalled("write a poem about autumn") == [("pinned", "Never push to main.")]


@pytest.mark.parametrize("style", STYLES)
def test_a_long_procedure_is_cut_to_the_budget(repo, style):
    put(repo.root, "tooling", PNPM, LONG)
    for budget in (1, 30, 500, 2000):
        text = smb("recall", "pnpm", "--budget", budget, "--format", style).stdout
        assert estimate_tokens(text) <= budget
        assert ("detail number 0" in text) == (budget >= 500 and style != "summary")
    assert "smb show tooling" in text


def test_explain_accounts_for_every_token(repo):
    put(repo.root, "tooling", PNPM, LONG)
    result = smb("recall", "pnpm", "--explain", "--compress", 3)
    total, *parts = [int(line.split()[0]) for line in result.stderr.strip().splitlines()]
    assert total == sum(parts) == estimate_tokens(result.stdout)
    assert "procedure tooling, cut to 30%" in result.stderr


@pytest.mark.parametrize(("reply", "taken"), [("Mind it.", True), ("```\ninvented\n```", False), (LONG, False)])
def test_a_local_model_compresses_if_its_reply_is_short_and_invents_no_code(repo, reply, taken):
    put(repo.root, "tooling", PNPM, LONG)
    with FakeOpenAI(reply) as server:
        _, (_, text) = recalled("pnpm", "--compress", 2, "--base-url", server.url, "--model", "small")
    assert text == reply if taken else text.startswith("- Mind detail number 0") and len(text) < len(LONG) / 2


def test_a_model_without_a_local_server_is_refused(repo):
    assert "only with a local model" in smb("recall", "pnpm", "--model", "large").stderr


def test_the_hook_answers_in_each_agents_shape_and_never_fails(repo):
    def hook(**event):
        return json.loads(smb("recall", "--hook", stdin=json.dumps(event)).stdout or "null")

    assert hook(hook_event_name="SessionStart") is None
    put(repo.root, "git", "Git rules.", PINNED)
    text = "## Pinned rules\n- Never push to main.\n"
    assert hook(hook_event_name="sessionStart", workspace_roots=[str(repo.root)]) == {"additional_context": text}
    assert hook(cwd=str(repo.root))["hookSpecificOutput"] == {
        "hookEventName": "SessionStart",
        "additionalContext": text,
    }
    log = repo.write("log.txt", "User: Move the invoices to the new billing service\nAssistant: Starting.\n")
    assert "Last request: Move the invoices" in str(hook(source="compact", transcript_path=str(log)))
    result = smb("recall", "--hook", stdin="[")
    assert (result.exit_code, result.stdout) == (0, "")


def test_stats_counts_the_transcript_behind_a_skill(repo):
    log = repo.write("log.txt", f"User: Add a page\nAssistant: {'Done. ' * 999}\nUser: From now on, always use pnpm.\n")
    answer = {"lessons": [{"text": "Use pnpm.", "turns": [2], "quote": "always use pnpm"}]}
    smb("compile", log, "--yes", "--answer", repo.write("answer.json", json.dumps(answer)))
    stats = as_json("stats")
    tokens = stats["tokens"]
    assert (stats["transcripts"], tokens["transcripts"]) == (1, as_json("inspect", log)["tokens"])
    assert tokens["transcripts"] > tokens["skills"] > tokens["abstracts"] + tokens["recall"] > 0


def test_stats_leads_with_the_cost_and_sets_only_learned_skills_against_a_replay(repo):
    add_skill(repo, "releases", "Tag the release. " * 300)
    repo.commit()
    assert "replay" not in smb("stats").stdout
    teach("Use pnpm.")
    smb("sync", "--yes")
    stats = as_json("stats")
    tokens = stats["tokens"]
    assert tokens["always"] == tokens["block"] + tokens["abstracts"] > tokens["abstracts"]
    assert (stats["skills"], stats["learned"]["skills"]) == (2, 1)
    assert stats["learned"]["tokens"] < tokens["skills"] / 2
    assert smb("stats").stdout.splitlines()[1].split()[:2] == [str(tokens["always"]), "always"]
