import json

import pytest

from skills import findings, skill_text, verdict


@pytest.mark.parametrize("name", ["Demo", "-demo", "demo-", "de--mo", "de_mo", "de mo", "a" * 65])
def test_names_that_break_the_specification(name):
    assert verdict(skill_text(name=name), folder=name) == ["error name-invalid"]


def test_the_name_must_be_the_folders_in_any_unicode_form():
    assert verdict(skill_text(name="other")) == ["error name-mismatch"]
    assert verdict(skill_text(name="caf\xe9"), folder="cafe\u0301") == ["warning name-not-ascii"]


def test_length_is_counted_in_characters():
    assert verdict(skill_text(description="文" * 1024)) == []
    (found,) = findings(skill_text(description="文" * 1025))
    assert found.severity == "error"
    assert "1,025 characters, and the limit is 1,024" in found.message


@pytest.mark.parametrize("description", ["", '" "', "[todo]", "42"])
def test_a_description_must_be_text(description):
    assert verdict(skill_text(description=description)) == ["error description-invalid"]


def test_required_fields():
    assert verdict("---\nlicense: MIT\n---\nText") == ["error description-invalid", "error name-invalid"]


@pytest.mark.parametrize(
    ("extra", "by_default", "target", "for_target"),
    [
        ("argument-hint: [branch]\n", ["warning hint-not-text"], "copilot", ["error hint-not-text"]),
        ("metadata:\n  version: 1.10\n", ["warning field-type"], "spec", ["error field-type"]),
        ("metadata:\n  country: no\n", ["warning field-type"], "codex", ["warning field-type"]),
        ("effort: huge\n", ["warning field-type"], "cursor", ["warning field-type"]),
        ("disable-model-invocation: true\n", [], "claude-ai", ["error non-spec-field"]),
        ("version: 2\n", [], "spec", ["error non-spec-field"]),
        ("allowed-tools: [Read]\n", [], "spec", ["error non-spec-field"]),
        (f"when_to_use: {'x' * 1530}\n", [], "claude-code", ["error claude-code-limit"]),
        (f"compatibility: {'x' * 501}\n", ["error compatibility-invalid"], "gemini", ["error compatibility-invalid"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_target_makes_its_own_limits_binding(extra, by_default, target, for_target):
    assert verdict(skill_text(extra=extra)) == by_default
    assert verdict(skill_text(extra=extra), targets=[target]) == for_target


def test_the_keys_of_cursor_are_known_and_checked():
    text = skill_text(extra="icon: rocket\ncolor: blue\nglobs: [src/**]\npaths: docs/**\n")
    assert verdict(text, targets=["cursor"]) == []
    assert all("Cursor" in found.message for found in findings(text, targets=["spec"]))
    assert verdict(skill_text(extra="globs: {a: b}\n")) == ["warning field-type"]


def test_angle_brackets_matter_only_to_claude_ai():
    text = skill_text(description="Builds forms. Use when editing a <form> element.")
    assert verdict(text) == []
    assert verdict(text, targets=["claude-ai"]) == ["error upload-refused"]


@pytest.mark.parametrize(("typo", "key"), [("user-invokable", "user-invocable"), ("Allowed_Tools", "allowed-tools")])
def test_a_typo_suggests_the_key(typo, key):
    (found,) = findings(skill_text(extra=f"{typo}: x\n"))
    assert (found.severity, found.line) == ("warning", 4)
    assert found.message.endswith(f"Did you mean {key}?")


@pytest.mark.parametrize("key", ["version", "author", "tags", "tools", "type", "category", "args", "date", "homepage"])
def test_other_keys_are_not_taken_for_typos(key):
    assert verdict(skill_text(extra=f"{key}: x\n")) == []


def test_data_files_are_checked_against_their_schemas():
    good = json.dumps({"skill_name": "demo", "evals": [{"id": 1, "prompt": "Ship it"}]})
    assert verdict(skill_text(), {"evals/evals.json": good}) == []
    files = {"evals/evals.json": '{"evals": []}', "references/evidence/a.json": "{\n,", "evals.json": "[" * 100_000}
    found = {it.file: it for it in findings(skill_text(), files)}
    assert "skill_name" in found["evals/evals.json"].message
    assert found["references/evidence/a.json"].line == 2
    assert "too deeply" in found["evals.json"].message
