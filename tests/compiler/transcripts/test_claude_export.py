import pytest

BANNER = "╭─── Claude Code v2.0.55 ───╮\n│   ~/shop   │\n╰───╯\n\n"
LONG = "Please keep every generated file out of the repository, because reviews of"


def test_backslashes_stay(read):
    assert read("❯ Keep paths like C:\\new\\table as they are\n⏺ Done").typed == [
        "Keep paths like C:\\new\\table as they are"
    ]


@pytest.mark.parametrize("indent", ["", " ", "  "])
def test_wrapped_lines_are_joined_and_typed_breaks_kept(read, indent):
    lines = [LONG, "them waste time.\\", "Also:", "- no lock files", "", "Thanks."]
    chat = read("> " + f" \n{indent}".join(lines) + "\n\n● Done.")
    assert chat.typed == [f"{LONG} them waste time.\nAlso:\n- no lock files\n\nThanks."]


def test_what_an_export_loses_is_pointed_out(read):
    chat = read(
        "✻ Conversation compacted (ctrl+o for history)\n\n● Update(app.py)\n  ⎿  User rejected update to app.py"
    )
    assert chat.kinds == ["Compaction", "ToolCall", "Interruption"]
    assert "JSONL" in chat.warnings[0]
    assert chat.warnings[1] == "chat: holds nothing that the person typed"


def test_an_old_summary_is_shown_as_a_prompt(read):
    chat = read(
        "======== Previous Conversation Compacted ========\n\n"
        "> This session is being continued from a previous conversation.\n  Never test.\n\n⏺ Going on."
    )
    assert chat.kinds == ["Compaction", "Reply"]


def test_a_pasted_transcript_is_part_of_the_prompt(read):
    assert read("❯ Why this?\n  ❯ hello\n  ⏺ Hi\n\n⏺ Because.").typed == ["Why this?\n❯ hello\n⏺ Hi"]


def test_a_folded_call_is_not_part_of_the_prompt(read):
    assert read("❯ Use uv.\n\n  Read 2 files (ctrl+o to expand)\n\n⏺ Yes.").typed == ["Use uv."]


def test_a_prompt_straight_after_a_reply(read):
    assert read("❯ Use uv.\n⏺ Yes.\n❯ Not pip.\n❯ Ever.\n⏺ No.").typed == ["Use uv.", "Not pip.", "Ever."]


def test_a_quote_in_an_unindented_prompt(read):
    assert read("> You wrote:\n> use pip\nWhy?\n\n● Sorry.").typed == ["You wrote:\n> use pip\nWhy?"]


def test_a_menu_cursor_is_no_prompt(read):
    assert read("❯ Use uv.\n\n⏺ May I?\n\n❯ 1. Yes\n  2. No").typed == ["Use uv."]


def test_redraws_count_once(read):
    one, two = "> One.\n\n● First.\n\n", "> Two.\n\n● Second.\n\n"
    chat = read(BANNER.join(["", "> One.\n\n", one + two, one, one + two + "> One.\n\n"]))
    assert [event.text for event in chat.events] == ["One.", "First.", "Two.", "Second.", "One."]


def test_colours_of_a_terminal_capture_are_dropped(read):
    assert read("\x1b[1m❯\x1b[0m Use uv.\n\n\x1b[38;5;2m⏺\x1b[0m Yes.").typed == ["Use uv."]
