"""Approving, rejecting and withholding mean the same on the terminal, on the page, over MCP and in Python."""

from base64 import b64encode

import anyio
import pytest
from governing import SKILL
from mcp.shared.memory import create_connected_server_and_client_session as connected
from mcp.types import ElicitResult

import skillbank
from skillbank.mcp.server import Server
from skillbank.web.calls import Calls
from skills import skill_text
from support import smb

pytestmark = pytest.mark.usefixtures("quick_gate")

RULE, SECRET = "Never commit directly to main.", "zanzibar"
CHAT = f"User: Add a page.\nAssistant: Done.\nUser: {RULE}\nAssistant: Done.\n"
FOLDER = SKILL.replace("demo", "git-workflow")


def terminal(repo, approve, monkeypatch):
    """Each shell gives all that it showed. With `approve` None nobody is asked, so an agent may be reading."""
    monkeypatch.setattr("skillbank.cli.terminal.approval.can_ask", lambda: approve is not None)
    flags = ["--drafter", "local", *["--yes"] * (approve is None)]
    return smb("compile", repo.write("../chat.txt", CHAT), *flags, stdin="y\n" * 2 if approve else "\nn\n").output


def page(repo, approve, _):
    calls = Calls(repo.root)
    draft = calls.draft({"chat.txt": b64encode(CHAT.encode()).decode()})
    plan = calls.plan(draft["draft"], [at for at, lesson in enumerate(draft["lessons"]) if lesson["sure"]])
    for digest in (change["digest"] for change in plan["changes"] if "digest" in change):
        calls.reject(digest) if approve is False else calls.approve(digest)
    return str(plan)


def mcp(repo, approve, _):
    shown = []

    async def answer(context, question):
        shown.append(question.message)
        return ElicitResult(action="accept", content={"approve": approve is not False})

    async def distil():
        async with connected(Server(repo.root), elicitation_callback=answer) as client:
            shown.append(str(await client.call_tool("distill_conversation_to_skill", {"transcript": CHAT})))

    anyio.run(distil)
    return str(shown)


def python(repo, approve, _):
    shown, answer = [], "reject" if approve is False else True
    result = skillbank.Bank(repo.root).compile(
        repo.write("../chat.txt", CHAT), approve=lambda c: shown.append(c) or answer
    )
    return str([shown, result])


@pytest.fixture(params=[terminal, page, mcp, python], ids=lambda shell: shell.__name__)
def shell(request, repo, monkeypatch):
    return lambda approve: request.param(repo, approve, monkeypatch)


def test_approve(repo, shell):
    assert f"+- {RULE}" in shell(True)
    assert RULE in repo.git("show", f"HEAD:{FOLDER}")


def test_reject(repo, shell):
    assert f"+- {RULE}" in shell(False)
    assert "you rejected it before" in shell(True)
    assert not (repo.root / FOLDER).exists()


def test_withhold(repo, shell):
    body, extra = f"- Never commit to {SECRET}.\n", "metadata:\n  sensitivity: restricted\n"
    repo.write(FOLDER, skill_text(body, name="git-workflow", extra=extra))
    repo.commit()
    shown = shell(None)
    assert "git-workflow is withheld: it is restricted" in shown and SECRET not in shown
    assert repo.git("rev-list", "--count", "HEAD") == "1"
