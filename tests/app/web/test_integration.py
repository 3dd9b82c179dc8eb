"""The page beside a model server, an MCP client and an agent's hook."""

import json
import os
import re
import subprocess

import anyio.from_thread
import pytest
from fake_servers import FakeOpenAI
from mcp import ClientSession, StdioServerParameters, stdio_client
from playwright.sync_api import expect

from agent_logs import claude_log
from browsing import approve, chat, come_back, lesson, paste, press, says, shows, visit
from recalling import put
from skillbank.models.choice import ModelChoice, save_choice
from support import SMB

UTC, MOCKS = "Write dates in UTC.", "Never mock the database in tests."


def test_a_model_drafts_once_the_person_sends(repo, page):
    said, secret = "we keep dates in UTC", "s3cr3tPassw0rd91"
    answer = {"lessons": [{"text": UTC, "quote": said, "turns": [2], "skill": "dates", "reach": "always"}]}
    with FakeOpenAI(FakeOpenAI.error(400, "invalid_request_error", "No such model")) as server:
        save_choice(ModelChoice("openai", "small", server.url))
        paste(page, chat(f"Connect to postgres://app:{secret}@db", said))
        shows(page, "Nothing has left this machine")
        assert not server.requests

        press(page, "Send, and draft again")
        says(page, "Keep this draft")
        expect(page.locator("#status")).not_to_contain_text("--")
        server.replies = [json.dumps(answer)]
        press(page, "Send, and draft again")
        assert said in server.prompts[-1] and secret not in "".join(server.prompts)
    expect(lesson(page, UTC)).to_contain_text("Goes to dates, in every conversation")
    approve(page)
    assert f"## Pinned\n- {UTC}" in repo.git("show", "HEAD:.agents/skills/dates/SKILL.md")


@pytest.fixture
def proposed(repo):
    """The client runs in a thread, since the browser has this one's event loop."""
    put(repo.root, "releases", "Ships a build. Use when releasing.")
    repo.commit()

    async def propose():
        server = StdioServerParameters(command=SMB, args=["mcp", str(repo.root)], env=dict(os.environ))
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            lessons = [{"text": UTC, "quote": UTC, "turns": [1], "skill": "dates"}]
            await session.call_tool("distill_conversation_to_skill", {"transcript": chat(UTC), "lessons": lessons})
            await session.call_tool("archive_low_utility_skill", {"name": "releases"})

    with anyio.from_thread.start_blocking_portal() as portal:
        portal.call(propose)


def test_what_an_mcp_client_left_is_reviewed(repo, proposed, page):
    visit(page, "Learn")
    entries = page.locator(".ruled > li")
    expect(entries.locator("> strong")).to_have_text([f"Learn for dates: {UTC}", "Archive releases"])
    expect(entries.last).to_contain_text(re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d. Proposed by"))
    press(page, "Open", entries.last)
    approve(page)
    press(page, "Open")
    shows(page, "This text comes from the agent")
    approve(page)
    visit(page, "Learn")
    says(page, "Nothing waits")
    assert repo.git("ls-files", ".agents/skills/*/SKILL.md") == ".agents/skills/dates/SKILL.md"


def test_what_a_hook_noted_is_reviewed_and_unticked_lessons_wait(repo, page):
    others = ["Never commit directly to main.", "Always use pnpm, never npm.", "Always write dates in UTC."]
    visit(page, "Learn")
    event = {"cwd": str(repo.root), "transcript_path": str(claude_log(repo.root, "a", MOCKS, *others))}
    subprocess.run([SMB, "hook"], input=json.dumps(event), text=True, check=True)
    come_back(page)
    says(page, "1 conversation to read.")
    press(page, "Review them")
    for text in others:
        lesson(page, text).get_by_role("checkbox").uncheck()
    approve(page)
    assert MOCKS in repo.git("show", "HEAD")
    visit(page, "Learn")
    says(page, "3 lessons to decide on.")
    press(page, "Review them")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Dismiss the rest")
    says(page, "Nothing waits")
