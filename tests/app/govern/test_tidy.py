import json

from governing import MIGRATIONS, PNPM, SKILL, UTC, done, edit_by_hand, rules

from skills import add_skill
from support import smb
from teaching import teach


def proposed(*flags):
    return [(each["kind"], each["name"]) for each in done("tidy", *flags)["proposals"]]


def test_a_skill_that_another_holds_is_merged_and_one_from_the_same_template_is_not(repo):
    add_skill(repo, "house-rules", f"- {PNPM}\n- {UTC}\n- {MIGRATIONS}\n- Sign every release tag.\n")
    add_skill(repo, "notes", f"- Always use pnpm instead of npm.\n- {UTC}\n")
    add_skill(repo, "stripe", f"- {PNPM}\n- {UTC}\n- Mock Stripe.\n")
    repo.commit()
    assert proposed() == proposed("--yes") == [("merge", "notes")]
    assert proposed() == []


def test_low_utility_takes_two_assessments_and_a_restore_is_respected(repo):
    teach(UTC)
    done("assess", "demo", "corrected")
    assert proposed() == []
    done("assess", "demo", "ignored")
    assert proposed("--yes") == [("archive", "demo")]
    done("restore", "demo", "--yes")
    assert proposed() == []


def test_compression_loses_nothing(repo):
    teach(PNPM, UTC)
    edit_by_hand(repo, f"- {UTC}\n", f"- {UTC}\n- Always use `pnpm`, not npm\n")
    examples = "## Examples\n```\n## not a heading\n" + "example\n" * 500 + "```\n"
    add_skill(repo, "long", f"Tag the release.\n\n{examples}\n## Afterwards\nTell the team.\n")
    repo.commit()
    assert proposed("--yes") == [("compress", "demo"), ("compress", "long")]
    assert rules(repo) == [PNPM, UTC]
    assert repo.read(".agents/skills/long/references/examples.md") == examples
    assert "(references/examples.md) when you need it.\n\n## Afterwards" in repo.read(".agents/skills/long/SKILL.md")


def test_a_skill_that_its_prompts_miss_fails_routing_until_it_is_described(repo):
    add_skill(repo)
    case = {"id": 1, "prompt": "Publish the new version to customers", "expected_output": "A tag."}
    repo.write(".agents/skills/demo/evals/evals.json", json.dumps({"skill_name": "demo", "evals": [case]}))
    repo.commit()
    result = smb("eval", "--routing")
    assert (result.exit_code, "0 of 1 prompt" in result.stdout) == (1, True)
    assert proposed("--yes") == [("describe", "demo")]
    assert "Does demo. Also use for" in repo.read(SKILL)
    assert done("eval", "--routing")["routing"] == [{"name": "demo", "prompts": 1, "missed": []}]


def test_routing_asks_with_the_task_that_was_corrected_and_never_with_a_skills_own_words(repo):
    add_skill(repo)
    repo.commit()
    result = smb("eval", "--routing")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "There are no prompts for 1 skill: demo")

    task, said = "Draw a chart of the monthly invoices for each customer.", "Never deploy on Fridays."
    log = repo.write("log.txt", f"User: {task}\nAssistant: Deployed.\nUser: {said}\n")
    answer = repo.write("answer.json", json.dumps({"lessons": [{"text": said, "turns": [2], "quote": said}]}))
    done("compile", log, "--answer", answer, "--name", "shipping", "--yes")
    result = smb("eval", "--routing", "shipping", "--json")
    (routing,) = json.loads(result.stdout)["routing"]
    assert (result.exit_code, routing["prompts"], routing["missed"][0]["prompt"]) == (1, 1, task)

    smb("sync", "--yes")
    result = smb("eval", "--routing", "shipping")
    assert (result.exit_code, "0 of 1 prompt" in result.stdout, "has the rule anyway" in result.stdout) == (
        0,
        True,
        True,
    )
