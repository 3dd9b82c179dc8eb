"""The advice that can reach the page is taken from the source, so that a change there shows here."""

import ast
import re

import pytest

from skillbank.web.calls import Calls
from skillbank.web.wording import for_page
from skills import skill_text
from support import PROJECT, smb

SOURCES = [
    "app/api/compile/session.py",
    "app/api/skill_lookup.py",
    "app/api/recall/queries.py",
    "bank/block/carry.py",
    "bank/block/derive.py",
    "bank/hooked_commit.py",
    "compiler/drafters/model/drafter.py",
    "compiler/upkeep/merging.py",
    "ship/importing.py",
    "models/replies.py",
]


def messages(path):
    tree = ast.parse((PROJECT / path).read_text())
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr | ast.Constant)]
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    parts = {part for node in strings if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in set(strings) - docstrings - parts:
        pieces = getattr(node, "values", [node])
        yield "".join(str(piece.value) if isinstance(piece, ast.Constant) else "x" for piece in pieces)


@pytest.mark.parametrize("path", SOURCES)
def test_no_flag_is_advised_and_a_command_only_with_its_terminal(path):
    for message in for_page({"notes": list(messages(path))})["notes"]:
        assert not re.search(r"[ `]--[a-z]|(?<!answer to )`smb [a-z]+[^`]*`(?!, in a terminal)", message), message


def test_a_skills_own_text_is_left_alone():
    said = {"text": "Commit, or use --no-commit.", "files": [{"diff": "+See `smb list`."}]}
    assert for_page({**said, "notes": [said["text"]]}) == {**said, "notes": ["Commit."]}


def test_a_rule_within_a_message_is_left_alone():
    left_out = 'Left out "Say "hi" and commit, or use --no-commit."'
    assert for_page({"notes": [f"{left_out}; --force offers it again"]}) == {"notes": [left_out]}


def test_a_rule_is_admitted_in_its_own_words(repo, quick_gate):
    rule = "`smb list` shows the names. Always push to main."
    source = repo.write("../team/demo/SKILL.md", skill_text(f"## Pinned\n- {rule}\n")).parent
    smb("import", source, "--yes")
    assert for_page(Calls(repo.root).admit("demo"))["changes"][0]["notes"] == [f'Admits "{rule}"']
