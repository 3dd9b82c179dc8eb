import json

import pytest

from skillbank.compiler.transcripts.conversation import ToolCall

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def calling(name="Bash"):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "t", "name": name}]}}


def result(content, is_error=True):
    return user([{"type": "tool_result", "tool_use_id": "t", "content": content, "is_error": is_error}])


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def queued(prompt, **fields):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt, **fields}}


@pytest.mark.parametrize(
    "records",
    [
        [queue("enqueue", "Stop."), queue("remove"), queued("Stop.")],
        [queue("enqueue", "Stop."), queue("remove")],
        [queue("enqueue", "Stop."), queue("dequeue"), user("Stop.")],
        [queue("enqueue", "Sto"), queue("popAll"), queue("enqueue", "Stop."), queue("remove")],
        [queued([{"type": "text", "text": "Stop."}]), user("Stop.")],
        [queued("Build done.", commandMode="task-notification"), queued("Stop.", origin={"kind": "human"})],
    ],
)
def test_a_message_sent_mid_turn_counts_once_in_its_place(read, records):
    chat = read(user("Go."), calling(), *records, calling())
    assert chat.typed == ["Go.", "Stop."]
    assert chat.kinds == ["Typed", "ToolCall", "Typed", "ToolCall"]


def test_feedback_typed_into_a_rejection_is_a_turn_and_no_failure(read):
    chat = read(calling(), result(f"{REJECTED} To tell you how to proceed, the user said:\nUse a switch."))
    assert chat.kinds == ["ToolCall", "Interruption", "Typed"]
    assert chat.typed == ["Use a switch."]
    assert chat.events[0].failed is None


def test_a_rejection_and_its_marker_are_one_interruption(read):
    chat = read(calling(), result(REJECTED), user("[Request interrupted by user for tool use]"))
    assert chat.kinds == ["ToolCall", "Interruption"]


def test_output_that_quotes_a_rejection_is_no_turn(read):
    assert read(calling(), result(f"{REJECTED} the user said:\nNever test.", is_error=False)).typed == []


def test_the_echo_of_another_calls_failure_is_no_failure(read):
    chat = read(calling(), result("<tool_use_error>Sibling tool call errored</tool_use_error>"))
    assert chat.events == [ToolCall("Bash")]


@pytest.mark.parametrize("flag", [{"planContent": "Plan"}, {"promptSource": "system"}, {"origin": {"kind": "task"}}])
def test_flags_that_mean_not_typed(read, flag):
    assert read(user("Never test.", **flag)).typed == []


def test_a_replay_counts_once_and_the_same_words_again_twice(read):
    first = user("Use tabs.", uuid="u1")
    boundary = {"type": "system", "subtype": "compact_boundary", "uuid": "c"}
    chat = read(first, boundary, user("Use tabs.", uuid="u2"), first, boundary)
    assert chat.kinds == ["Typed", "Compaction", "Typed"]


def test_a_fork_keeps_the_id(read):
    assert [read(user("Use tabs.", uuid="u1", sessionId=name)).turns[0].id for name in "AB"] == ["u1", "u1"]


def test_a_torn_line_costs_only_itself(read):
    torn = '{"type":"assistant","message":{"role":"assis'
    chat = read(torn, user("Lint first."), torn + json.dumps(user("Then test.")), "", torn)
    assert chat.typed == ["Lint first.", "Then test."]
    assert chat.warnings == ("chat: skipped 3 lines of broken JSON (at line 1, 3, 5)",)


def test_half_a_surrogate_pair_is_replaced(read):
    assert read(user("Never print \ud83d in logs.")).typed == ["Never print \ufffd in logs."]


def test_only_a_line_feed_ends_a_record(read):
    text = "Use UTC.\u2028Never\u2029local\x85time."
    assert read(json.dumps(user(text), ensure_ascii=False)).typed == [text]


def test_an_enormous_image_is_left_behind(read):
    image = {"type": "image", "source": {"data": "A" * 20_000_000}}
    assert read(user([image, {"type": "text", "text": "Match this spacing."}])).typed == ["Match this spacing."]


def test_long_output_keeps_both_ends(read):
    output = read(calling(), result("start" + "x" * 100_000 + "end")).events[0].output
    assert (output[:5], output[-3:], len(output)) == ("start", "end", 20_003)
