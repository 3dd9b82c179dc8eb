"""Every message is true, and names something that the page can do."""

import pytest
from playwright.sync_api import expect

from browsing import approve, button, chat, come_back, paste, press, retype, says, shows, visit
from support import smb
from teaching import teach

pytestmark = pytest.mark.usefixtures("quick_gate")

MOCKS = "Never mock the database in tests."


def test_a_rejected_rule_is_named_and_offered_again(repo, page):
    paste(page, chat(MOCKS))
    press(page, "Reject")
    paste(page, chat("Add a page.", MOCKS))
    shows(page, "you rejected it before.")
    press(page, "Offer them again")
    approve(page)
    assert MOCKS in repo.read(".agents/skills/testing/SKILL.md")
    paste(page, chat("Add a form.", "Add a list.", MOCKS))
    says(page, "Backs up a rule of testing")


def test_an_edit_is_told_what_it_can_mend(repo, page):
    teach(MOCKS)
    visit(page, "Learn", "Skills", "demo")
    press(page, "Edit")
    press(page, "Show the diff")
    says(page, "There is nothing to change.")
    expect(button(page, "Approve and commit")).to_have_count(0)
    press(page, "Back to the editor")
    retype(page, "name: demo", "name: other")
    press(page, "Show the diff")
    says(page, "Change name back to what it was.")

    repo.write(".agents/skills/demo/notes.md", "Mine.\n")
    come_back(page)
    says(page, "has uncommitted edits. Commit or stash them first.")


def test_an_archived_skill_is_said_to_be_under_upkeep(page):
    teach(MOCKS)
    visit(page, "Learn", "Skills", "demo")
    smb("archive", "demo", "--yes")
    come_back(page)
    says(page, "demo is archived. You can restore it under Upkeep, in Tidy.")


def test_a_server_that_has_stopped_is_named_and_the_editor_stays(page):
    teach(MOCKS)
    visit(page, "Learn", "Skills", "demo")
    press(page, "Edit")
    retype(page, MOCKS, "Mine.")
    page.route("**/api/*", lambda route: route.abort())
    page.reload()
    says(page, "smb did not answer")
    assert "Mine." in page.get_by_label("SKILL.md").input_value()
    page.unroute("**/api/*")
    button(page, "Try again").click()
    says(page, "The words behind each rule")
