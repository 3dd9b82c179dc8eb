import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillbank.compiler.text import prose
from skillbank.compiler.transcripts.conversation import ToolCall
from skillbank.compiler.transcripts.dialogue import Turn

RULE = "Never edit files in vendor/."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no!! we use pnpm here", ["no!!", "we use pnpm here"]),
        ("Edit api.yaml, e.g. the paths. Then run `a. b`.", ["Edit api.yaml, e.g. the paths.", "Then run `a. b`."]),
        ("Rules:\r\n- no tabs\r\n2. [x] no emoji\r\n", ["Rules:", "no tabs", "no emoji"]),
        ("不要用 npm。以后都用 pnpm！", ["不要用 npm。", "以后都用 pnpm！"]),
        ("WARNING: never deploy on a Friday", ["WARNING: never deploy on a Friday"]),
        ("Error messages must name the file", ["Error messages must name the file"]),
        ("warning signs should be yellow", ["warning signs should be yellow"]),
    ],
)
def test_splits_into_sentences(text, expected):
    assert prose.split(text) == expected


def test_joins_a_wrapped_line():
    text = "Whenever you add a table to the schema, also add a migration and a\n  factory for the tests."
    assert prose.split(text) == [text]


def test_cuts_a_run_on_sentence_at_a_pause():
    clause = "and then there is the other thing that we talked about the other day,"
    pieces = prose.split(" ".join([clause] * 8))
    assert len(pieces) == 3
    assert all(piece.endswith(",") and len(piece) <= 240 for piece in pieces)


@pytest.mark.parametrize(
    "paste",
    [
        "```\nAlways call close() on the stream.\n```",
        "> You must never use this in production.",
        'Traceback (most recent call last):\n  File "app.py", line 3, in <module>\nValueError: never pass None here',
        "    ~~~~^^^",
        "src/app.ts:12:5: do not use any",
        "[WARN] always set a timeout",
        "2026-01-02 10:00:01 you should always close the pool",
        "npm ERR! you must run this as root",
        "error: do not call this twice",
        "const total = items.reduce((a, b) => a + b, 0);",
        "ada@box:~/app$ never mind this command",
    ],
)
def test_leaves_out_what_was_pasted(paste):
    assert prose.split(f"Look at this.\n{paste}\n{RULE}") == ["Look at this.", RULE]


def test_a_fence_may_open_and_close_at_the_end_of_a_line():
    assert prose.split(f"Look at this: ```\nAlways close it.\nNever wait```\n{RULE}") == ["Look at this:", RULE]


def test_leaves_out_what_an_editor_wrote():
    assert prose.split("Implement the following plan:\n\nNever touch the schema.") == []


def test_leaves_out_what_the_agent_or_a_tool_wrote():
    echo = "All requests must be sent through the gateway at the address below."
    text = f"{echo} {RULE}"
    assert prose.sentences(Turn(1, text)) == [echo, RULE]
    assert prose.sentences(Turn(1, text, reply=f"I found this. {echo}")) == [RULE]
    assert prose.sentences(Turn(1, text, calls=(ToolCall("fetch", output=echo),))) == [RULE]


@pytest.mark.parametrize("filler", ["the job is still waiting.\n", "a", " ", "` ", "a.", "- ", "\n", "(", "不"])
def test_reads_both_ends_of_a_huge_paste(filler):
    pieces = prose.split(f"Look at this.\n{filler * (1_000_000 // len(filler))}\n\n{RULE}")
    assert (pieces[0], pieces[-1]) == ("Look at this.", RULE)
    assert len(pieces) <= 60


@given(
    st.lists(st.sampled_from([RULE, "\n", "\r\n", " ", "```", "- ", "word " * 14, "。", "`"]) | st.text()).map("".join)
)
def test_every_sentence_is_verbatim(text):
    assert all(piece and piece in text for piece in prose.split(text))


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Thanks. never push to main, it is protected. Now go on.", "never push to main, it is protected."),
        ("Rules:\r\n- never push to main\r\n- be brief", "never push to main"),
        (f"{'Whatever the hurry, and whoever asks, ' * 2}you must never\npush to main", None),
    ],
)
def test_a_fragment_widens_to_its_sentence(text, whole):
    start, end = prose.whole_sentences(text, text.index("push"), text.index("main") + 4)
    assert text[start:end] == (whole or text)
