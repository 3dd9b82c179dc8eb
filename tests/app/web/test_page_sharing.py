"""Import and export on the page."""

import pytest
from playwright.sync_api import expect

from browsing import approve, press, says, shows, visit
from recalling import put
from support import smb

pytestmark = pytest.mark.usefixtures("quick_gate")


def test_a_large_import_has_a_count_states_and_one_approval(repo, home, page):
    for number in range(12):
        put(home / "skills", f"tool-{number}", f"Tool {number}. Use when running it.", f"## Pinned\n- Say z{number}.\n")
    put(home / "skills", "broken", "")
    put(repo.root, "tool-0", "Mine. Use when running it.")
    repo.commit()
    smb("sync", "--yes")
    visit(page, "Share")
    page.get_by_label("Or give a folder").fill("~/skills")
    press(page, "Open")
    shows(page, "13 skills in “skills”11 ready, 1 blocked, 1 with a name that is taken")
    press(page, "Export")
    page.get_by_role("group", name="tool-0 differs").get_by_label("Keep both").check()
    page.get_by_label("tool-11").uncheck()
    press(page, "Approve all that are ticked (11)")
    says(page, "11 in your bank")
    assert repo.git("log", "--format=%s").splitlines() == ["feat(skills): import 11 skills", "Add files"]
    assert (repo.root / ".agents/skills/tool-0-imported").is_dir() and "Say z1." not in repo.read("AGENTS.md")

    visit(page, "let them in")
    press(page, "Let its rules in", page.locator(".row", has=page.get_by_role("link", name="tool-1", exact=True)))
    approve(page)
    assert "Say z1." in repo.read("AGENTS.md")


def test_an_export_shows_what_it_redacted_below_the_download(repo, page):
    put(repo.root, "paths", "Paths. Use when building.", "- Build in /home/marlene/work.\n")
    repo.commit()
    visit(page, "Share")
    press(page, "Export")
    expect(page.get_by_role("link", name="Download bank.zip")).to_be_visible()
    page.get_by_text("taken out of 1 line").click()
    shows(page, "- Build in ~/work.")
