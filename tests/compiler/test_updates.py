"""Update, don't pile up: what a lesson does to a bank that already holds something."""

import json

from governing import rules

from skillbank.core.document import SkillDocument
from skillbank.core.tokens import estimate_tokens
from support import smb
from teaching import teach

SKILL = ".agents/skills/demo/SKILL.md"
HAND_WRITTEN = (
    "---\r\nname: demo # ours\r\ndescription: Package rules (ours). Use when installing with pnpm.\r\n"
    "x-owner: web\r\n---\r\n# Packages\r\n\r\n<!-- keep -->\r\n## Procedure\r\n* Use yarn to install packages.\r\n"
)


def test_a_restatement_adds_evidence_only(repo):
    teach("Use pnpm, not npm.")
    before = repo.read(SKILL)
    teach({"text": "Please always use `pnpm`, not npm", "skill": "elsewhere"})
    assert repo.read(SKILL) == before
    assert repo.git("log", "-1", "--format=%s") == "chore(skills): add evidence to demo"


def test_a_contradiction_shows_both_and_takes_the_old_reason_with_it(repo):
    old = {"text": "Use pnpm, not npm.", "reason": "npm breaks the links."}
    teach(old, "Write dates in UTC.")
    result = teach("Use npm, not pnpm.")
    assert 'Replaces "Use pnpm, not npm." with "Use npm, not pnpm."' in result.stdout
    assert rules(repo) == ["Use npm, not pnpm.", "Write dates in UTC."]
    assert "breaks the links" not in repo.read(SKILL)
    assert '"2.0.0"' in repo.read(SKILL)
    assert '"supersedes": "Use pnpm, not npm."' in repo.git("show")
    assert "replaced since" in teach(old).stdout
    teach(old, flags=("--yes", "--force"))
    assert rules(repo) == ["Use pnpm, not npm.", "Write dates in UTC."]


def test_a_message_that_replaces_a_rule_does_not_also_confirm_it(repo):
    teach("Use pnpm, not npm.")
    aside = {"text": "We tried pnpm.", "turns": [1], "repeats": "Use pnpm, not npm."}
    teach({"text": "Use npm, not pnpm."}, aside, said=["We tried pnpm. Use npm, not pnpm."])
    assert rules(repo) == ["Use npm, not pnpm."]


def test_the_later_of_two_new_lessons_wins(repo):
    result = teach("Use pnpm, not npm.", "Use npm, not pnpm.")
    assert rules(repo) == ["Use npm, not pnpm."]
    assert 'your later "Use npm, not pnpm." replaces it' in result.stdout


def test_a_model_may_name_the_item_that_a_lesson_supersedes(repo):
    teach("Ship on Fridays.")
    teach({"text": "Wait for the weekly train.", "supersedes": "Ship on Fridays."})
    assert rules(repo) == ["Wait for the weekly train."]


def test_hand_edits_survive_and_a_skill_on_the_subject_is_found(repo):
    repo.write(SKILL, HAND_WRITTEN)
    repo.commit()
    assert teach({"text": "Commit `pnpm-lock.yaml` after pnpm install.", "skill": None}).exit_code == 0
    assert repo.read(SKILL).startswith(HAND_WRITTEN + "* Commit `pnpm-lock.yaml` after `pnpm install`.\r\n")


def test_chance_opposites_on_different_subjects_replace_nothing(repo):
    both = ["Do not write actual tokens, use placeholders.", "We want real tests."]
    for rule in both:
        teach(rule)
    assert rules(repo) == both


def test_a_step_of_a_skill_for_another_job_is_not_replaced(repo):
    other = ".agents/skills/slides/SKILL.md"
    repo.write(other, "---\nname: slides\ndescription: Designs slides, colours and fonts.\n---\n- Use npm, not pnpm.\n")
    repo.commit()
    teach("Use pnpm, not npm.")
    assert (rules(repo), rules(repo, other)) == (["Use pnpm, not npm."], ["Use npm, not pnpm."])


def test_a_generated_description_keeps_step_within_its_budget_until_it_is_edited(repo):
    teach("Lint with ruff.")
    teach(*(f"Keep `module_number_{word}.py` sorted." for word in "abcdefghijkl"))
    description = SkillDocument(repo.read(SKILL)).description
    assert "(ruff, module_number_a.py" in description
    assert estimate_tokens(description) <= 100
    repo.write(SKILL, repo.read(SKILL).replace(description, "Mine (ruff). Use when linting."))
    repo.commit()
    teach("Build images with docker.")
    assert SkillDocument(repo.read(SKILL)).description == "Mine (ruff). Use when linting."


def test_instruction_files_count_as_known(repo):
    repo.write("AGENTS.md", "# Rules\n\nWe like tea. Use **pnpm**, not npm.\n\n- Indent with tabs.\n")
    result = teach("Use pnpm, not npm.", "Indent with spaces.", flags=("--yes", "--json"))
    assert json.loads(result.stdout)["skipped"] == [{"text": "Use pnpm, not npm.", "why": "AGENTS.md already says so"}]
    assert 'Keeps both "Indent with spaces." and "Indent with tabs." in AGENTS.md' in result.stderr


def test_procedures_templates_and_facts_have_their_sections(repo):
    steps = [{"text": "Bump the version", "command": "make bump"}, {"text": "Tag the commit."}]
    release = {"text": "To release:", "quote": "to release, make bump and tag", "kind": "procedure", "steps": steps}
    teach(
        {**release, "gotcha": "If the tag is refused, fetch first."},
        {"text": "Write reports like this:", "kind": "template", "template": "# Title\n```\nbody"},
        {"text": "The API listens on port 8081.", "kind": "fact"},
    )
    assert (
        "## Procedure: release\n1. Bump the version: `make bump`\n2. Tag the commit.\n\n"
        "## Facts\n- The API listens on port 8081.\n\n"
        "## Output template\n- Write reports like this:\n  ````text\n  # Title\n  ```\n  body\n  ````\n\n"
        "## Gotchas\n- If the tag is refused, fetch first.\n"
    ) in repo.read(SKILL)
    teach({**release, "quote": "to release, just make bump", "steps": steps[:1], "supersedes": "To release:"})
    assert "Tag the commit" not in repo.read(SKILL)
    assert smb("validate", "--strict").exit_code == 0
