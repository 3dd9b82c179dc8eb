"""`smb mcp`, through the SDK's client over stdio. A server is slow to start, so each test tells a whole story."""

import os

import anyio
import pytest
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.types import ElicitResult

from agent_logs import claude_log
from skillbank.api.compile.inbox import waiting
from skillbank.api.recall.notes import add_note
from skillbank.bank.store import Store
from support import SMB, Repo

RULE = "Write dates in UTC."
CHAT = f"User: {RULE}\nAssistant: Done."
DISTIL = "distill_conversation_to_skill"
DENIED = "zanzibar"


def lessons(skill):
    return [{"text": RULE, "quote": RULE, "turns": [1], "skill": skill}]


@pytest.fixture
def project(tmp_path):
    repo = Repo.create(tmp_path / "Café #1 @100%?")
    for name, word, metadata in [
        ("deploys", "helm", "domain: ops"),
        ("releases", "changelog", "domain: ops"),
        ("vault", DENIED, f"{{sensitivity: restricted, domain: {DENIED}}}"),
    ]:
        head = f"name: {name}\ndescription: Rules for {word}. Use when changing {name}.\nmetadata:\n  {metadata}"
        repo.write(f".agents/skills/{name}/SKILL.md", f"---\n{head}\n---\n\n## Procedure\n1. Run `{word}` first.\n")
    repo.commit()
    return repo


def drive(project, story, elicit=None):
    async def run():
        server = StdioServerParameters(command=SMB, args=["mcp", str(project.root)], env=dict(os.environ))
        async with stdio_client(server) as streams, ClientSession(*streams, elicitation_callback=elicit) as session:

            async def call(tool, fails=False, **arguments):
                result = await session.call_tool(tool, arguments)
                text = result.content[0].text
                assert (result.isError, DENIED in text, "Traceback" in text) == (fails, False, False), text
                return text

            await session.initialize()
            await story(session, call)

    anyio.run(run)


def test_an_agent_reads_and_proposes_but_writes_nothing(project, home):
    log, typed = claude_log(project.root, "a", RULE), add_note(project.root, "CI is down", "blocker")

    async def story(session, call):
        listed = (await session.list_resources()).resources
        texts = {each.name: (await session.read_resource(each.uri)).contents[0].text for each in listed}
        assert (len({each.uri for each in listed}), DENIED in f"{listed}{texts}") == (9, False)
        assert texts["deploys/tmt/L5"] == "Rules for helm."
        assert "Use when" in texts["deploys/abstract"]
        assert "Run `changelog`" in texts["releases/procedure"]
        assert texts["vault/procedure"] == "vault is withheld: it is restricted."
        with pytest.raises(McpError, match="no skill at"):
            await session.read_resource("skill://other/deploys/abstract")

        assert "Run `helm`" in await call("recall", task="deploys with helm")
        assert "deploys" in await call("pulse_entity_network", query="@helm")
        await call("recall", task="vault", clearance=True)
        assert "withheld" in await call("read_skill", name="vault", clearance=True)
        await call("archive_low_utility_skill", fails=True, name="vault")
        await call("merge_redundant_skills", fails=True, source="vault", target="deploys")
        assert "Did you mean deploys" in await call("assess_skill_utility", fails=True, name="deploy", verdict=5)

        own = (await call("add_note", text="Waiting for keys", kind="blocker")).split()[-1].rstrip(".")
        await call("close_note", id=own)
        await call("close_note", fails=True, id=typed["id"])
        assert "keys" not in await call("list_notes")

        for path in (project.write(".git/chat.txt", CHAT), home / "missing"):
            assert "no agent's log" in await call(DISTIL, fails=True, path=str(path))
        assert "smb review" in await call(DISTIL, path=str(log), lessons=lessons("dates"), approve=True)
        assert "smb review" in await call("assess_skill_utility", name="deploys", verdict="accepted", yes=True)

    drive(project, story)
    assert (project.git("status", "--porcelain"), project.git("rev-list", "--count", "HEAD")) == ("", "1")
    assert [type(entry).__name__ for entry in waiting(Store.open(project.root))] == ["HandedIn", "Proposed"]


def test_the_person_decides_on_the_very_diff(project):
    asked, yes = [], ElicitResult(action="accept", content={"approve": True})
    replies = iter([yes, ElicitResult(action="decline"), ElicitResult(action="accept", content={}), yes])

    async def elicit(context, question):
        asked.append(question.message)
        return next(replies)

    async def story(session, call):
        assert "withheld" in await call(DISTIL, transcript=CHAT, lessons=lessons("vault"))
        assert "committed" in await call(DISTIL, transcript=CHAT, lessons=lessons("dates"))
        assert "declined" in await call("archive_low_utility_skill", name="deploys")
        assert "smb review" in await call("assess_skill_utility", name="deploys", verdict=80)
        assert "committed" in await call("merge_redundant_skills", source="releases", target="deploys")

    drive(project, story, elicit)
    assert "from the agent, not from a file" in asked[0]
    assert all(f"+{line}\n" in asked[0] for line in project.read(".agents/skills/dates/SKILL.md").splitlines())
    assert DENIED not in "".join(asked)
    assert "changelog" in project.git("show", "HEAD:.agents/skills/deploys/SKILL.md")
    assert (project.git("rev-list", "--count", "HEAD"), len(waiting(Store.open(project.root)))) == ("3", 2)
