"""What a person typed stays until they approve or discard it."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from browsing import approve, button, change, chat, come_back, lesson, paste, press, retype, says, settle, visit
from teaching import teach

pytestmark = pytest.mark.usefixtures("quick_gate")

MOCKS, SLEEP = "Never mock the database in tests.", "Never use sleep in tests."
UTC, DEMO = "Write dates in UTC.", ".agents/skills/demo/SKILL.md"


def test_a_draft_and_its_edit_outlast_ticks_other_views_and_a_reload(repo, page):
    paste(page, chat(MOCKS, SLEEP))
    lesson(page, SLEEP).get_by_role("checkbox").uncheck()
    press(page, "Edit")
    retype(page, f"- {MOCKS}", "- Never mock the database in any test.")
    lesson(page, SLEEP).get_by_role("checkbox").check()
    visit(page, "Skills", "Learn")
    expect(page.get_by_label("Paste a transcript")).to_have_value(chat(MOCKS, SLEEP))

    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    press(page, "Find the lessons")
    assert asked == ["You have changed the open draft. Discard those changes?"]

    page.get_by_role("link", name="Go on with it").click()
    page.reload()
    press(page, "Show the diff")
    approve(page, change(page, "testing"))
    assert f"- Never mock the database in any test.\n- {SLEEP}\n" in repo.read(".agents/skills/testing/SKILL.md")


def test_an_edit_is_not_rejected_unasked(page):
    paste(page, chat(MOCKS))
    press(page, "Edit")
    retype(page, f"- {MOCKS}", "- Never fake the database.")
    press(page, "Show the diff")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Reject")
    says(page, "+- Never fake the database.")


def test_a_draft_outlasts_other_tabs_and_then_leaves_its_text(page):
    def draft_elsewhere(times):
        files = {"chat.txt": b64encode(chat(SLEEP).encode()).decode()}
        for _ in range(times):
            page.evaluate("async (files) => (await import('./api.js')).call('draft', { files })", files)
        come_back(page)

    paste(page, chat(MOCKS))
    press(page, "Edit")
    retype(page, f"- {MOCKS}", "- Never fake the database.")
    draft_elsewhere(1)
    press(page, "Show the diff")
    says(page, "+- Never fake the database.")
    draft_elsewhere(5)
    says(page, "no longer open")
    expect(page.locator("section", has_text="What you typed")).to_contain_text("- Never fake the database.")


def test_an_editor_keeps_its_text_and_is_never_beside_a_diff(repo, page):
    teach(UTC)
    visit(page, "Learn", "Skills", "demo")
    button(page, "Edit").dblclick()
    retype(page, UTC, "Write dates in local time.")
    visit(page, "Skills", "demo")
    press(page, "Show the diff")
    expect(page.get_by_label("SKILL.md")).to_have_count(0)
    press(page, "Back to the editor")
    expect(button(page, "Approve and commit")).to_have_count(0)
    retype(page, "local time", "Berlin time")
    press(page, "Show the diff")
    approve(page)

    press(page, "Edit")
    retype(page, "Berlin time.", "Berlin time.\n- Name the zone.")
    press(page, "Show the diff")
    approve(page)
    assert 'version: "2.1.0"' in repo.read(DEMO)


def test_an_edit_is_carried_over_a_commit_from_outside(repo, page):
    teach(UTC)
    visit(page, "Learn", "Skills", "demo")
    press(page, "Edit")
    retype(page, f"- {UTC}", "- Write all dates in UTC.")
    press(page, "Show the diff")
    teach(MOCKS)
    press(page, "Approve and commit")
    says(page, "Your edit is carried over")
    assert "all dates" not in repo.read(DEMO)
    press(page, "Back to the editor")
    assert MOCKS in page.get_by_label("SKILL.md").input_value()
    press(page, "Show the diff")
    approve(page)
    assert f"- Write all dates in UTC.\n- {MOCKS}\n" in repo.read(DEMO)


def test_keys_are_not_lost_to_a_load_or_a_refresh(page):
    held = []
    page.route("**/api/*", lambda route: held.append(route))
    page.reload()
    search = page.get_by_label("Search the skills")
    search.press_sequentially("pn")
    page.unroute("**/api/*")
    settle(page)
    come_back(page)
    page.keyboard.type("pm")
    settle(page)
    expect(search).to_have_value("pnpm")
    expect(search).to_be_focused()


def test_two_files_of_one_name_are_both_read(page):
    visit(page, "Learn")
    files = [{"name": "chat.md", "mimeType": "text/plain", "buffer": chat(rule).encode()} for rule in (MOCKS, SLEEP)]
    page.get_by_label("Or choose files").set_input_files(files)
    expect(page.locator(".lessons .tick")).to_have_text([MOCKS, SLEEP])
    says(page, "chat (2).md")
