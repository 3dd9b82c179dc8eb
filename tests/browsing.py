"""What a person does on the local page. Each step waits until the page has nothing under way."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def chat(*turns):
    return "".join(f"User: {turn}\nAssistant: Done.\n" for turn in turns)


def settle(page):
    expect(page.locator(".waiting, [aria-disabled=true]")).to_have_count(0)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def press(page, name, within=None):
    """By the keyboard."""
    settle(page)
    button(within or page, name).press("Enter")
    settle(page)


def visit(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.press("Enter")
        expect(page.locator("a:focus")).to_have_count(0)
        settle(page)


def come_back(page):
    """To the window, from a terminal say."""
    with page.expect_response("**/api/about"):
        page.evaluate("dispatchEvent(new Event('focus'))")


def says(page, text):
    expect(page.locator("body")).to_contain_text(text)


def shows(page, text):
    """The page holds the text, fits the width, and passes axe in both colour schemes."""
    says(page, text)
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        checked = Axe().run(page)
        assert not checked.violations_count, checked.generate_report()


def paste(page, text):
    visit(page, "Learn")
    page.get_by_label("Paste a transcript").fill(text)
    press(page, "Find the lessons")


def lesson(page, text):
    return page.locator(".lessons > li", has_text=text)


def change(page, name):
    return page.locator(".change", has=page.get_by_role("heading", name=name))


def retype(page, old, new):
    editor = page.get_by_label("SKILL.md")
    assert old in editor.input_value()
    editor.fill(editor.input_value().replace(old, new))


def approve(page, within=None):
    press(page, "Approve and commit", within)
    expect(page.locator("#status")).to_contain_text("Committed")
