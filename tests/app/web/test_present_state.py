"""Every view shows the bank as it is."""

import pytest
from playwright.sync_api import expect

from browsing import approve, button, change, chat, come_back, lesson, paste, press, retype, says, shows, visit
from recalling import put
from skillbank.api.compile import inbox
from skillbank.api.govern import actions
from skillbank.api.skill_lookup import Banks
from skillbank.bank.store import Store
from support import smb
from teaching import teach

pytestmark = pytest.mark.usefixtures("quick_gate")

UTC, MOCKS = "Write dates in UTC.", "Never mock the database in tests."


def test_a_skills_page_follows_each_action(page):
    teach({"text": UTC, "quote": "Write dates in UTC, as the servers do.", "reason": "the servers do"})
    visit(page, "Learn", "Skills", "demo")
    expect(page.locator(".log")).to_contain_text("Why: the servers do")
    expect(page.locator(".log blockquote")).to_contain_text("as the servers do. turn 1, added by Test on 20")
    press(page, "Assess")
    press(page, "Accepted")
    expect(page.locator(".utility")).to_have_text("utility 0.60")
    expect(page.locator(".log")).to_contain_text("demo accepted")

    press(page, "Edit")
    retype(page, "- Write dates in UTC", "- Keep every timestamp free of offsets")
    retype(page, "description: ", "description: Clocks. ")
    press(page, "Show the diff")
    approve(page)
    expect(page.locator(".lead")).to_contain_text("Clocks.")
    shows(page, f"Reworded from: {UTC}")
    expect(page.get_by_text("Written by hand")).to_have_count(0)

    press(page, "Archive")
    press(page, "Show the diff")
    approve(page)
    says(page, "There are no skills yet")
    expect(page.locator(".error")).to_have_count(0)


def test_what_changed_outside_shows_on_coming_back(page):
    says(page, "There are no skills yet")
    teach(UTC)
    come_back(page)
    expect(page.locator(".card")).to_contain_text("demo")


def test_a_skill_that_was_merged_away_is_suggested_no_more(repo, page):
    for name in ("dates", "dates-too"):
        put(repo.root, name, "Date rules. Use when storing dates.", f"- {UTC}\n")
    repo.commit()
    visit(page, "Upkeep", "Tidy")
    says(page, "Merge dates-too into dates: it has the same instructions")
    press(page, "Show the diff")
    approve(page)
    says(page, "No skill repeats another")
    assert page.locator("datalist option").evaluate_all("all => all.map(each => each.value)") == ["dates"]


def test_a_dropped_entry_takes_its_diff_along(repo, page):
    teach(UTC)
    inbox.propose(Store.open(repo.root), actions.archive(Banks(repo.root), "demo").change, "An agent")
    visit(page, "Learn")
    press(page, "Open")
    shows(page, "Approve and commit")
    press(page, "Drop")
    expect(button(page, "Approve and commit")).to_have_count(0)


def test_the_next_diff_builds_on_the_block_that_the_last_approval_left(repo, page):
    smb("sync", "--yes")
    paste(page, chat(MOCKS, "Never commit directly to main."))
    approve(page, change(page, "testing"))
    expect(lesson(page, MOCKS)).to_contain_text("approved")
    expect(page.locator(".change")).to_have_count(1)
    block = page.locator(".diff", has_text="AGENTS.md")
    expect(block).to_contain_text(" ### testing")
    expect(block).not_to_contain_text("+### testing")
    approve(page)
    assert smb("sync", "--check").exit_code == 0 and MOCKS in repo.git("show", "HEAD:AGENTS.md")


def test_costs_and_use(repo, page):
    teach(UTC)
    put(repo.root, "widgets", "Widget rules. Use when drawing widgets.")
    smb("recall", "dates in UTC")
    visit(page, "Recall")
    page.get_by_label("A task, or an @mention").fill("drawing widgets")
    page.get_by_label("Budget in tokens").fill("150")
    press(page, "Recall")
    says(page, "of 150 tokens")
    visit(page, "Upkeep")
    expect(page.locator(".chart li").first).to_contain_text("In every conversation")
    says(page, "became 1 skill of")
    says(page, "Never recalled in this clone: 1 of 2.")
    expect(page.get_by_role("row", name="widgets")).to_contain_text("never")


def test_the_graph_has_each_skill_once(page):
    steps = {name: {"edge": "entity", "via": "git", "to": name} for name in "abc"}
    # c was reached through b before a stronger path to b was found.
    paths = [{"score": 0.5, "steps": [steps[name] for name in path]} for path in ("a", "ab", "bc")]
    bundle = {"text": "", "tokens": 0, "budget": 1, "left_out": []}
    reply = {"query": "git", "paths": paths, "withheld": [], "bundle": bundle}
    page.route("**/api/pulse", lambda route: route.fulfill(json=reply))
    visit(page, "Recall")
    page.get_by_label("A task, or an @mention").fill("git")
    press(page, "Recall")
    expect(page.locator(".graph a")).to_have_text(["a", "b", "c"])
