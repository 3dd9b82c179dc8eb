"""An action happens once, however it is clicked."""

import pytest
from playwright.sync_api import expect

from browsing import button, chat, paste, press, says, settle, visit
from skillbank.api.compile import inbox
from skillbank.bank.store import Store
from teaching import teach

pytestmark = pytest.mark.usefixtures("quick_gate")


def double_click(page, target):
    """Its second click comes after the page has changed."""
    target.click()
    settle(page)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def held_enter(page, target):
    target.focus()
    for _ in range(3):
        page.keyboard.down("Enter")
        settle(page)
    page.keyboard.up("Enter")


def two_clicks(_, target):
    target.evaluate("button => { button.click(); button.click() }")


WAYS = pytest.mark.parametrize("push", [double_click, held_enter, two_clicks])


@WAYS
def test_one_entry_is_dropped_and_can_be_put_back(repo, page, push):
    store = Store.open(repo.root)
    ids = [inbox.hand_in(store, "An agent", chat(f"Never use {tool}.")) for tool in ("npm", "yarn")]
    before = inbox.waiting(store)
    visit(page, "Learn")
    push(page, button(page, "Drop").first)
    settle(page)
    assert len(inbox.waiting(store)) == len(ids) - 1
    press(page, "Drop")
    for tool in ("npm", "yarn"):
        press(page, "Undo", page.locator("li", has_text=tool))
    assert inbox.waiting(store) == before
    expect(button(page, "Drop")).to_have_count(2)


@WAYS
def test_an_assessment_is_one_commit(repo, page, push):
    teach("Write dates in UTC.")
    visit(page, "Learn", "Skills", "demo")
    press(page, "Assess")
    push(page, button(page, "Accepted"))
    settle(page)
    assert repo.git("rev-list", "--count", "HEAD") == "2"


def test_an_approval_whose_reply_is_lost_is_told_as_committed(repo, page):
    paste(page, chat("Never mock the database in tests."))
    page.route("**/api/approve", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Approve and commit")
    says(page, f"Committed testing as {repo.git('log', '--format=%H')[:7]}.")
    assert repo.git("rev-list", "--count", "HEAD") == "1"
