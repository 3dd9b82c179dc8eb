"""What a program sent, what was pasted and what was withdrawn is no lesson, and no typed word is lost."""

import json
import os

import pytest
import zstandard

from agent_logs import answer, claude_log, write_log
from skillbank.api.compile.history import current_conversation, logs
from skillbank.bank.repository import Repository
from skillbank.compiler.drafters.model.drafter import AnswerDrafter
from skillbank.compiler.pipeline import analyse
from skillbank.compiler.transcripts import read as reading
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.errors import InputError
from skillbank.core.lesson import NOT_TYPED
from skillbank.core.settings import TriggerSettings
from support import smb

RULE, OTHER = "Never use npm in this repo.", "Never commit to main."
THREAD, EDITED = "0199aaaa-0000-7000-8000-00000000000a", "0199aaaa-0000-7000-8000-00000000000b"


def message(role, uuid, parent, content, **fields):
    return {"type": role, "uuid": uuid, "parentUuid": parent, "message": {"role": role, "content": content}, **fields}


def meta(**fields):
    return {"type": "session_meta", "payload": {"id": THREAD, **fields}}


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def item(role, text):
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": [{"text": text}]}}


def turn(text):
    return [item("user", text), event("user_message", message=text), item("assistant", "Done.")]


def draft(reading, drafter=None):
    return analyse(to_dialogues([reading.transcript]), TriggerSettings(), {}, drafter, force=True).draft


def test_a_rewound_prompt_goes_with_all_that_followed_it(read):
    found = read(
        message("user", "u1", None, "Add a helper."),
        message("assistant", "a1", "u1", "Added."),
        {"type": "system", "uuid": "s1", "parentUuid": "a1"},
        message("user", "u2", "s1", RULE),
        message("assistant", "a2", "u2", "Switched."),
        message("user", "u3", "a2", OTHER),
        message("user", "c1", "a1", "<command-name>/model</command-name>"),
        message("user", "u4", "c1", "Add a test."),
    )
    assert (found.typed, found.kinds) == (["Add a helper.", "Add a test."], ["Typed", "Reply", "Typed"])


@pytest.mark.parametrize("sibling", ["<command-name>/model</command-name>", [{"type": "tool_result", "content": "ok"}]])
def test_a_branch_that_starts_with_no_prompt_withdraws_nothing(read, sibling):
    found = read(
        message("assistant", "a", None, "Hi."), message("user", "b", "a", RULE), message("user", "c", "a", sibling)
    )
    assert found.typed == [RULE]


@pytest.mark.parametrize(("count", "kept"), [(1, ["One.", RULE]), (2, ["One."]), (9, []), (0, ["One.", RULE])])
def test_a_rollback_counts_the_turns_that_a_button_sent(read, count, kept):
    turns = [*turn("One."), *turn(RULE), *turn("Implement the plan.")]
    assert read(meta(), *turns, event("thread_rolled_back", num_turns=count), *turn("Two.")).typed == [*kept, "Two."]


def test_undone_requests_of_copilot_are_left_out(read):
    undone = {"requestId": "b", "message": {"text": RULE}, "shouldBeRemovedOnSend": {"requestId": "b"}}
    assert read({"sessionId": "s", "requests": [{"message": {"text": "Hello."}}, undone]}).typed == ["Hello."]


def test_undone_messages_of_opencode_are_left_out(read):
    sent = [{"info": {"id": text, "role": "user"}, "parts": [{"text": text}]} for text in ("Hello.", RULE, OTHER)]
    assert read({"info": {"id": "ses_1", "revert": {"messageID": RULE}}, "messages": sent}).typed == ["Hello."]


def test_one_log_may_span_three_versions_of_codex(read):
    completed = event("item_completed", item={"type": "UserMessage", "content": [{"text": "Three."}]})
    injected = [item("user", "Context that the program added."), item("assistant", "Done.")]
    found = read(meta(), item("user", "One."), item("assistant", "Done."), *turn("Two."), *injected, completed)
    assert found.typed == ["One.", "Two.", "Three."]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (f"PLEASE IMPLEMENT THIS PLAN:\n{RULE}", []),
        (f"A previous agent produced the plan below to accomplish the task.\n{RULE}", []),
        (f"Automation: Nightly\nAutomation ID: nightly\n\n{RULE}", []),
        (f"<heartbeat><instructions>{RULE}</instructions></heartbeat>", []),
        (f"## User Input\n\n```text\nHi.\n```\n\nYou **MUST** consider the user input.\n{RULE}", ["Hi."]),
        ("[Image]\n\n<user_query>Hi.</user_query>", ["Hi."]),
        (f"<USER_REQUEST>\nHi.\n</USER_REQUEST>\n<ADDITIONAL_METADATA>{RULE}</ADDITIONAL_METADATA>", ["Hi."]),
        ("Continue from where you left off.", []),
        (f'<in-app-browser-context source="ui">{RULE}</in-app-browser-context>\n\n## My request:\nHi.', ["Hi."]),
        (f"# Selected text:\n{RULE}\n\n## My request for Codex:\nHi.", ["Hi."]),
    ],
)
def test_plans_schedules_and_editor_context_are_not_typed(read, sent, typed):
    assert read(meta(), *turn(sent)).typed == typed


@pytest.mark.parametrize(
    "records",
    [
        [meta(source="exec"), *turn(RULE)],
        [meta(originator="Claude Code", source="vscode"), *turn(RULE)],
        [meta(thread_source="automation"), *turn(RULE)],
        [message("user", "u", None, RULE, entrypoint="sdk-py")],
        [message("user", "u", None, f'See.<pasted_content id="1">{RULE}\nThe end.</pasted_content id="1">')],
        [
            message(
                "user", "u", None, f"<pasted_content>Hi.</pasted_content> <pasted_content>Hi. {RULE}</pasted_content>"
            )
        ],
        [message("user", "u", None, RULE.replace("npm", "<pasted_content>npm</pasted_content>"))],
    ],
)
@pytest.mark.parametrize("drafter", [None, AnswerDrafter({"answer": answer(RULE)})])
def test_a_script_or_a_paste_gives_a_candidate_at_most(read, records, drafter):
    drafted = draft(read(*records), drafter)
    assert not drafted.lessons
    assert [each.doubt for each in drafted.candidates if each.text == RULE] == [NOT_TYPED]


@pytest.mark.parametrize(
    "record",
    [
        message("user", "u", None, RULE, entrypoint="claude-desktop", promptSource="sdk"),
        message("user", "u", None, RULE, entrypoint="sdk-ts", origin={"kind": "human"}),
        message("user", "u", None, f"{RULE} <pasted_content>{OTHER}</pasted_content>"),
    ],
)
def test_words_typed_in_an_app_or_beside_a_paste_stay_sure(read, record):
    assert [lesson.text for lesson in draft(read(record)).lessons] == [RULE]


def test_a_script_that_repeats_a_rule_is_no_evidence_for_it(read):
    typed, sent = message("user", "a", None, RULE), message("user", "b", None, RULE, entrypoint="sdk-py")
    (lesson,) = draft(read(typed, message("assistant", "c", "a", "Done."), sent)).lessons
    assert [source.turn for source in lesson.sources] == [1]


def test_a_script_s_run_is_not_taken_for_the_current_conversation(repo, home):
    typed = claude_log(repo.root, "typed", RULE)
    write_log(home / ".codex/sessions/rollout-a.jsonl", meta(cwd=str(repo.root), source="exec"), *turn(OTHER), day=1)
    assert current_conversation(Repository.containing(repo.root))[0].path == typed


def rollout(home, ids, *records, day=0):
    return write_log(
        home / f".codex/sessions/0{day}/rollout-2026-01-0{day + 1}T12-00-00-{ids}.jsonl", *records, day=day
    )


def compress(log):
    packed = log.with_name(f"{log.name}.zst")
    packed.write_bytes(zstandard.compress(log.read_bytes()))
    os.utime(packed, (log.stat().st_mtime,) * 2)
    log.unlink()
    return packed


def mined():
    return smb("mine", "--dry-run").stdout


@pytest.mark.parametrize("is_compressed", [False, True])
def test_an_edited_prompt_continues_the_conversation_in_a_new_file(repo, home, is_compressed):
    kept = [meta(cwd=str(repo.root)), *turn(RULE)]
    first = rollout(home, THREAD, *kept, *turn(OTHER))
    assert OTHER in mined()
    if is_compressed:
        compress(first)
    base = {"thread_id": THREAD, "end_byte_offset": sum(len(json.dumps(record)) + 1 for record in kept)}
    edited = rollout(home, f"{THREAD}_{EDITED}", meta(cwd=str(repo.root), history_base=base), *turn("Go on."), day=1)
    log, dialogue = current_conversation(Repository.containing(repo.root))
    assert (log.path, [each.text for each in dialogue.turns]) == (edited, [RULE, "Go on."])
    assert RULE in (offered := mined())
    assert OTHER not in offered


def test_a_noted_log_is_followed_into_its_new_file(repo, home):
    start = meta(cwd=str(repo.root))
    first = rollout(home, THREAD, start, *turn(OTHER))
    note = {"hook_event_name": "SessionEnd", "transcript_path": str(first), "cwd": str(repo.root)}
    smb("hook", stdin=json.dumps(note))
    base = {"thread_id": THREAD, "end_byte_offset": len(json.dumps(start)) + 1}
    compress(rollout(home, f"{THREAD}_{EDITED}", meta(cwd=str(repo.root), history_base=base), *turn(RULE), day=1))
    offered = smb("review", "--dry-run").stdout
    assert RULE in offered
    assert OTHER not in offered


def test_a_compacted_conversation_can_be_mined(repo, home):
    rollout(home, THREAD, meta(cwd=str(repo.root)), *turn(RULE), {"type": "compacted", "payload": {}})
    smb("mine", "--yes")
    assert RULE in (repo.root / ".agents/skills/build-tooling/SKILL.md").read_text()


def test_a_fence_that_is_glued_to_its_code_ends_before_the_reply(read):
    found = read(f"User: Fix this\n```js\nfoo()```\nAssistant: {OTHER}\n```js\nbar()\n```\nUser: Thanks.")
    assert found.typed == ["Fix this\n```js\nfoo()```", "Thanks."]


def test_a_mined_rule_outlives_the_start_of_a_continued_log(repo, home):
    first = rollout(home, THREAD, meta(cwd=str(repo.root)), *turn(RULE))
    assert RULE in mined()
    base = {"thread_id": THREAD, "end_byte_offset": first.stat().st_size}
    first.unlink()
    rollout(home, f"{THREAD}_{EDITED}", meta(cwd=str(repo.root), history_base=base), *turn("Go on."), day=1)
    assert RULE in mined()


def test_a_continued_log_without_its_start_gets_a_warning(home):
    edited = rollout(home, EDITED, meta(history_base={"thread_id": THREAD, "end_byte_offset": 9}), *turn("Go on."))
    assert "turns before the edited prompt are missing" in reading.read_file(edited).warnings[0]


def test_a_log_that_is_compressed_after_it_was_mined_counts_once(repo, home):
    log = rollout(home, THREAD, meta(cwd=str(repo.root)), *turn(RULE))
    before = smb("mine", "--dry-run", "--json").stdout
    assert RULE in before
    assert smb("mine", "--dry-run", "--json").stdout == before
    packed = compress(log)
    assert smb("mine", "--dry-run", "--json").stdout == before.replace(log.name, packed.name)


def test_damaged_or_huge_compressed_data_is_refused(monkeypatch):
    packed = zstandard.compress(b"User: hello\n" * 100)
    for damaged in (packed[:4] + b"\xff" * 40, packed[:-5]):
        with pytest.raises(InputError, match="compressed data is damaged"):
            reading.read_bytes(damaged, "log")
    monkeypatch.setattr(reading, "MAX_UNPACKED", 100)
    with pytest.raises(InputError, match="unpacks to over"):
        reading.read_bytes(packed, "log")


@pytest.mark.parametrize(
    ("variable", "log", "agent"),
    [
        ("GEMINI_CLI_HOME", ".gemini/tmp/shop/chats/session-1.json", "Gemini CLI"),
        ("GEMINI_CLI_HOME", ".cache/.gemini/tmp/shop/chats/session-1.json", "Gemini CLI"),
        ("COPILOT_HOME", "session-state/1/events.jsonl", "Copilot CLI"),
        ("XDG_CONFIG_HOME", "claude/projects/shop/1.jsonl", "Claude Code"),
    ],
)
def test_logs_are_found_in_a_moved_folder(repo, tmp_path, monkeypatch, variable, log, agent):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    file = write_log(tmp_path / "moved" / log, {"cwd": str(repo.root)})
    (file.parent.parent / ".project_root").write_text(str(repo.root))
    assert {each.path: name for each, name in logs(Repository.containing(repo.root)).items()} == {file: agent}
