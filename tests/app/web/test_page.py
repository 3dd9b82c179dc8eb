"""The main paths, in Chromium, with `smb ui` and the whole gate."""

from playwright.sync_api import expect

from browsing import approve, chat, lesson, press, retype, shows, visit
from recalling import PNPM, put

RULE = "We use pnpm here: npm breaks the workspace links."
CORRECTIONS = chat(
    "no!! we use pnpm here, npm breaks the workspace links",
    "why did you edit the generated client? change openapi.yaml and run `pnpm gen`",
)


def test_from_a_dropped_transcript_to_a_recalled_skill(repo, page):
    shows(page, "There are no skills yet")
    assert "token" not in page.url
    visit(page, "Learn from a conversation")
    shows(page, "Nothing waits")
    drop = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'chat.txt')); return d }"
    dropped = page.evaluate_handle(drop, "User: Add a page.\nAssistant: I ran `npm install`.\n" + CORRECTIONS)
    page.get_by_label("Paste a transcript").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".turns li").nth(1)).to_contain_text("Turn 2correction")
    expect(lesson(page, "generated client").get_by_role("checkbox")).not_to_be_checked()
    shows(page, f"+- {RULE}")

    press(page, "Edit")
    retype(page, "# Build tooling", "# Packages")
    press(page, "Show the diff")
    shows(page, "+# Packages")
    approve(page)
    committed = repo.git("show", "HEAD:.agents/skills/build-tooling/SKILL.md")
    assert "# Packages" in committed and "openapi.yaml" not in committed

    visit(page, "Recall")
    page.get_by_label("A task, or an @mention").fill("@pnpm")
    press(page, "Recall")
    shows(page, RULE)
    visit(page, "build-tooling")
    shows(page, "skill://project/build-tooling/tmt/L5")
    expect(page.locator("q").first).to_contain_text("we use pnpm here")


def test_upkeep_export_and_import(repo, page, tmp_path):
    put(repo.root, "packages", PNPM, "## Procedure\n1. Use pnpm.\n")
    put(repo.root, "lockfile", "Lockfile rules. Use when merging.", "## Procedure\n1. Commit the lockfile.\n")
    repo.commit()
    visit(page, "Share")
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download bank.zip").press("Enter")
    download.value.save_as(tmp_path / "bank.zip")

    visit(page, "Upkeep", "Tidy")
    page.get_by_label("Fold this skill").fill("lockfile")
    page.get_by_label("Into this one").fill("packages")
    press(page, "Show the merge")
    shows(page, "packages takes in lockfile")
    approve(page)
    visit(page, "Skills", "packages")
    press(page, "Assess")
    press(page, "Accepted")
    shows(page, "Utility 0.50 -> 0.60")
    press(page, "Archive")
    press(page, "Show the diff")
    approve(page)
    visit(page, "Upkeep", "Tidy")
    press(page, "Restore")
    approve(page)
    assert "Commit the lockfile." in repo.read(".agents/skills/packages/SKILL.md")

    visit(page, "Share")
    page.get_by_label("Choose a zip").set_input_files(tmp_path / "bank.zip")
    shows(page, "packages differs from your own")
    approve(page)
    visit(page, "Upkeep")
    shows(page, "2 skills loaded whole")
    expect(page.locator(".sparks")).to_contain_text("0.60")
    visit(page, "History")
    shows(page, "import lockfile")


def test_a_skills_text_stays_text(repo, page):
    markup = "<img src=x onerror=alert(1)>"
    put(repo.root, "odd", f"{markup} Widgets.", f"{markup} ![a](https://example.test/a.png) [b](javascript:b) \u202e\n")
    put(repo.root, "packages", PNPM)
    page.get_by_label("Search the skills").fill("widgets")
    expect(page.locator(".abstract")).to_have_text([f"{markup} Widgets."])
    visit(page, "odd")
    shows(page, "[image: a] [b](javascript:b) \\u{202e}")
    expect(page.locator("main img, article a")).to_have_count(0)
