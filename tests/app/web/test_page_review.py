"""The page decides all that the terminal's review does."""

import pytest
from playwright.sync_api import expect

from browsing import approve, change, chat, lesson, paste, press, says, shows, visit
from recalling import put
from support import smb
from teaching import teach

pytestmark = pytest.mark.usefixtures("quick_gate")

MOCKS = "Never mock the database in tests."
ONE, TWO = "Always get an approval before merging.", "Always get two approvals before merging."


def test_a_lesson_is_reworded_moved_and_pinned(repo, page):
    paste(page, chat(MOCKS))
    press(page, "Change")
    page.get_by_label("Wording").fill("Never mock Postgres.")
    page.get_by_label("Skill, or a new name").fill("My Database")
    page.get_by_label("In every conversation").check()
    press(page, "Apply")
    shows(page, "such as my-database")
    page.get_by_label("Skill, or a new name").fill("constructor")
    press(page, "Apply")
    says(page, "Goes to constructor, in every conversation.")
    approve(page)
    assert repo.git("ls-files", "*SKILL.md") == ".agents/skills/constructor/SKILL.md"
    assert "## Pinned\n- Never mock Postgres.\n" in repo.read(".agents/skills/constructor/SKILL.md")
    says(page, "All that you ticked is dealt with.")


def test_a_lesson_is_limited_to_paths_or_kept_for_oneself(repo, page):
    brief = "Never commit directly to main."
    paste(page, chat(MOCKS, brief))
    press(page, "Change", lesson(page, MOCKS))
    page.get_by_label("Only for some paths").check()
    page.get_by_label("Paths", exact=True).fill("/etc")
    press(page, "Apply")
    says(page, "from the top of the repository")
    page.get_by_label("Paths", exact=True).fill("api/,*.{ts,js}")
    press(page, "Apply")
    press(page, "Change", lesson(page, brief))
    page.get_by_label("For me alone").check()
    press(page, "Apply")
    approve(page, change(page, "personal"))
    approve(page)
    assert f"## Rules for `api/**`, `*.{{ts,js}}`\n- {MOCKS}" in repo.read(".agents/skills/testing/SKILL.md")
    assert brief in smb("show", "personal").stdout and not repo.git("grep", "directly", check=False)


def test_a_procedure_shows_its_steps(repo, page):
    paste(page, chat("To release, always do this:\n1. Run `make build`\n2. Run `make sign`\n3. Run `make publish`"))
    expect(page.locator(".lessons ol > li")).to_contain_text(["make build", "make sign", "make publish"])
    page.locator(".lessons").get_by_role("checkbox").first.check()
    press(page, "Change")
    expect(page.get_by_label("In every conversation")).to_have_count(0)
    says(page, "To approve, first apply or cancel")
    press(page, "Cancel")
    approve(page)
    assert "2. Run `make sign`" in repo.git("show", "HEAD")


def test_the_person_chooses_between_a_lesson_and_a_rule(repo, page):
    teach(ONE)
    paste(page, chat(TWO))
    shows(page, f"Old, in demo: {ONE}")
    expect(page.get_by_label("Keep both")).to_be_checked()
    page.get_by_label("Replace the old").check()
    says(page, "Replaces a rule of demo, wherever the old rule applied")
    approve(page)
    kept = repo.read(".agents/skills/demo/SKILL.md")
    assert TWO in kept and ONE not in kept


def test_the_person_chooses_in_a_merge(repo, page):
    put(repo.root, "reviews", "Review rules. Use when merging.", f"## Procedure\n1. {ONE}\n")
    put(repo.root, "stricter", "More. Use when merging.", f"## Procedure\n1. {TWO}\n")
    repo.commit()
    visit(page, "Upkeep", "Tidy")
    page.get_by_label("Fold this skill").fill("stricter")
    page.get_by_label("Into this one").fill("reviews")
    press(page, "Show the merge")
    page.get_by_label("Replace the old").check()
    says(page, f"-1. {ONE}")
    approve(page)
    merged = repo.read(".agents/skills/reviews/SKILL.md")
    assert TWO in merged and ONE not in merged


def test_rules_that_overlap_are_settled(repo, page):
    teach(ONE)
    teach(TWO)
    visit(page, "Upkeep", "Tidy")
    page.get_by_label("They are the same").check()
    approve(page)
    says(page, "No two learned rules look alike.")
    assert repo.read(".agents/skills/demo/SKILL.md").count("- Always get") == 1


def test_the_block_is_offered_after_the_first_skill(repo, page):
    repo.write("AGENTS.md", "Be kind.\n")
    paste(page, chat(MOCKS))
    approve(page)
    visit(page, "Put the rules there")
    shows(page, f"+- {MOCKS}")
    repo.write("AGENTS.md", "Be brief.\n")
    press(page, "Write AGENTS.md")
    says(page, "changed after the diff was shown")
    press(page, "Write AGENTS.md")
    shows(page, "The block is up to date")
    assert repo.read("AGENTS.md").startswith("Be brief.\n") and smb("sync", "--check").exit_code == 0
