"""The closing pass over the lessons of several conversations."""

import json
import sys

import pytest
from governing import done, rules

from agent_logs import claude_log
from support import smb

SAID = ["Never mock the database.", "Tests must hit a real database.", "Name each branch after its ticket."]
SKILLS = ["mocks", "database", "branches"]
GROUPS = [
    {
        "name": "testing",
        "lessons": [{"keep": 2, "same": [1]}],
        "description": "The database in tests. Use when testing.",
    }
]
MODEL = """
import json, pathlib, re, sys
prompt, replies = sys.stdin.read(), json.loads(pathlib.Path(sys.argv[1]).read_text())
lessons = [
    {"text": text, "quote": text, "turns": [int(turn)], "skill": replies["skills"][text]}
    for turn, text in re.findall(r"turn (\\d+):\\n\\| (.*)", prompt)
]
print(json.dumps({"lessons": lessons} if lessons else replies["closing"]))
"""


@pytest.fixture
def model(repo, tmp_path):
    def flags(closing):
        (tmp_path / "model.py").write_text(MODEL)
        replies = {"skills": dict(zip(SAID, SKILLS, strict=True)), "closing": closing}
        (tmp_path / "replies.json").write_text(json.dumps(replies))
        return "--command", f"{sys.executable} {tmp_path / 'model.py'} {tmp_path / 'replies.json'}"

    return flags


@pytest.fixture
def chats(tmp_path):
    files = [tmp_path / f"{number}.txt" for number in range(len(SAID))]
    for file, said in zip(files, SAID, strict=True):
        file.write_text(f"User: {said}\nAssistant: Done.\n")
    return list(map(str, files))


def bank(repo):
    return {path.split("/")[2]: rules(repo, path) for path in repo.git("ls-files", "*SKILL.md").split()}


def quotes(text):
    return {source["quote"] for record in done("why", text)["rules"][0]["evidence"] for source in record["sources"]}


def test_repeats_are_merged_with_every_source_and_an_unnamed_lesson_stays(repo, model, chats):
    result = done("compile", *chats, *model({"groups": GROUPS}), "--yes")
    assert bank(repo) == {"testing": [SAID[1]], "branches": [SAID[2]]}
    assert quotes(SAID[1]) == set(SAID[:2])
    assert result["pairs"] == [{"new": SAID[0], "old": SAID[1], "where": "testing", "choice": "same", "by": "model"}]
    assert GROUPS[0]["description"] in repo.read(".agents/skills/testing/SKILL.md")


@pytest.mark.parametrize(
    "closing",
    [
        "no",
        {"groups": [{"name": "x"}]},
        {"groups": [{"name": "???", "lessons": [{"keep": 1, "same": [2]}]}]},
        {"groups": [{"name": "mocks", "lessons": [{"keep": 9, "same": [2]}, {"keep": 1, "same": [1], "replaces": 3}]}]},
    ],
)
def test_a_bad_answer_loses_no_lesson(repo, model, chats, closing):
    assert smb("compile", *chats, *model(closing), "--yes").exit_code == 0
    assert bank(repo) == {skill: [said] for skill, said in zip(SKILLS, SAID, strict=True)}


@pytest.mark.parametrize("named", [1, 2])
def test_a_later_lesson_replaces_an_earlier_one_with_its_repeats(repo, model, chats, named):
    lessons = [{"keep": 1, "same": [2]}, {"keep": 3, "replaces": named}]
    done("compile", *chats, *model({"groups": [{"name": "all", "lessons": lessons}]}), "--yes")
    assert bank(repo) == {"all": [SAID[2]]}


def test_mining_keeps_the_grouping_until_the_person_decides(repo, model):
    for number, said in enumerate(SAID):
        claude_log(repo.root, f"chat{number}", said, day=number)
    assert "Grouping 3 lessons" in smb("mine", *model({"groups": GROUPS}), "--dry-run").stderr
    assert smb("review", "--yes", "--drafter", "local").exit_code == 0
    assert bank(repo) == {"testing": [SAID[1]], "branches": [SAID[2]]}
    assert quotes(SAID[1]) == set(SAID[:2])
