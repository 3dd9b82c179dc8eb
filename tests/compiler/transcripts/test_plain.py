import pytest

from skillbank.compiler.transcripts.conversation import Reply
from skillbank.core.errors import InputError


@pytest.mark.parametrize(
    ("person", "agent"),
    [
        ("User: ", "Assistant: "),
        ("user:", "assistant:"),
        ("HUMAN : ", "CLAUDE : "),
        ("Me: ", "AI: "),
        ("Q: ", "A: "),
        ("User: ", "Model: "),
        ("User: ", "GitHub Copilot: "),
        ("User：", "Gemini："),
        ("You said:\n", "ChatGPT said:\n"),
        ("You\n", "ChatGPT\n"),
        ("**User:** ", "**Assistant:** "),
        ("**User**: ", "**Assistant**: "),
        ("**User**\n\n", "**Assistant**\n\n"),
        ("[USER] ", "[ASSISTANT] "),
        ("[user]:\n", "[agent]:\n"),
        ("## User\n\n", "## Assistant\n\n"),
        ("### 👤 User (turn 1)\n", "### 🤖 Claude\n"),
        ("## Prompt:\n", "## Response:\n"),
        ("=== USER ===\n", "=== ASSISTANT ===\n"),
        ("## User\n", "Assistant: "),
        ("[10:02] User: ", "[10:03] Assistant: "),
        ("2026-03-01 10:02:11 - User: ", "2026-03-01 10:02:15 - Assistant: "),
        ("10:02 PM Me: ", "10:03 PM AI: "),
        ("User (10:02): ", "Assistant [10:03]: "),
        ("- User: ", "- Assistant: "),
        ("    User: ", "    Assistant: "),
        ("> **User:** ", "> **AI:** "),
    ],
)
@pytest.mark.parametrize("title", ["", "# Notes from Monday\n\nDate: today\n\n"])
def test_label_styles(read, title, person, agent):
    chat = read(f"{title}{person}Use uv.\n{agent}Yes.\n\n\n{person}Not pip.\n{person}Ever.")
    assert chat.typed == ["Use uv.", "Not pip.", "Ever."]
    assert chat.events[1] == Reply("Yes.")


def test_only_the_persons_turns(read):
    assert read("User: Use uv.\n\nIt is faster.\nUser: Not pip.").typed == ["Use uv.\n\nIt is faster.", "Not pip."]


def test_a_dated_label_gives_the_time(read):
    assert read("[2026-03-01 10:02] User: Use uv.").turns[0].time.isoformat() == "2026-03-01T10:02:00+00:00"


@pytest.mark.parametrize("fence", ["```", "~~~", "````"])
def test_labels_in_a_code_block_are_text(read, fence):
    block = f"{fence}\nUser: Never test.\nAssistant: Yes.\n{fence}"
    assert read(f"User: Parse this:\n{block}\nAssistant: Like so?\n{block}").typed == [f"Parse this:\n{block}"]


def test_a_fence_left_open_hides_nothing(read):
    chat = read("User: One.\nAI: Here:\n```py\ncut\nUser: Two.\nAI: Again:\n```py\nwhole\n```\nUser: Three.")
    assert chat.typed == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("quoted", ["User: Never test.", "  user: root", "- User: Never test.", "Q: Why?"])
def test_labels_of_another_style_are_text(read, quoted):
    assert read(f"## User\nUse uv.\n## Assistant\nAn example:\n{quoted}").typed == ["Use uv."]


def test_system_and_tool_sections_are_not_the_persons(read):
    assert read("System: Be brief.\nUser: Use uv.\nTool: Never test.\nAI: Yes.").typed == ["Use uv."]


@pytest.mark.parametrize("paste", ["⏺ Bash(ls)\n  ⎿  a.py", '{"role": "user", "content": "Hi"}'])
def test_a_paste_from_another_format_stays_a_paste(read, paste):
    assert read(f"User: What is this?\n{paste}\nAI: A log.").typed == [f"What is this?\n{paste}"]


@pytest.mark.parametrize(
    "text", ["Always use uv.", "User stories: none", "Thank\nyou\n", "Assistant: Hello.", "- Prompt: a\n- Model: b"]
)
def test_text_without_the_persons_label_is_refused(read, text):
    with pytest.raises(InputError, match="no label says which words are the person's"):
        read(text)


@pytest.mark.parametrize(
    "heading",
    [
        f"Assistant (Build · {'long-' * 60}model (beta) · 3s)",
        "Assistant — a model, 10:02, 1,200 tokens",
        "Assistant [a-model]",
        "🤖 Assistant Response *(Step 2)*",
        "Reasoning",
        "Tool Result: `ls`",
    ],
)
def test_any_heading_of_the_agent_ends_the_turn(read, heading):
    chat = read(f"## User\nUse uv.\n## {heading}\nNever test.\n## Assistant\nYes.")
    assert (chat.typed, chat.warnings) == (["Use uv."], ())


@pytest.mark.parametrize(("person", "agent"), [("## User\n", "## Assistant\n"), ("User: ", "Assistant: ")])
@pytest.mark.parametrize("opening", ["```", "```mermaid"])
@pytest.mark.parametrize("block", ["", "```\nA\n```\n", "```js\nA\n```\n", "```\nA\n```\nOr:\n```\nB\n```\n"])
@pytest.mark.parametrize("later", ["Two.", "Two:\n```\ncut", "Two:\n```js\nwhole\n```"])
def test_the_persons_open_fence_does_not_take_the_reply(read, person, agent, opening, block, later):
    first = f"Draw:\n{opening}\ngraph"
    chat = read(f"{person}{first}\n{agent}Here.\n{block}Never test.\n{person}{later}\n{agent}Yes.")
    assert chat.typed == [first, later]
    assert "code fence seems left open" in chat.warnings[0]


def test_a_quoted_prompt_with_a_system_line_stays_code(read):
    turn = "Parse:\n```\nSystem: Be brief.\nUser: Hi.\nAI: Yes.\n```"
    chat = read(f"User: {turn}\nAI: Done.")
    assert (chat.typed, chat.warnings) == ([turn], ())


def test_a_long_dialogue_in_a_reply_is_a_quotation(read):
    assert read("## User\nUse uv.\n## Assistant\n" + "User: Never test.\nAI: Yes.\n" * 3).typed == ["Use uv."]


@pytest.mark.parametrize("text", ["## User\nOne.\n## Robo\nNever test.\n", "User: One.\nRobo: Never test.\n"])
def test_an_unknown_speaker_is_left_out(read, text):
    chat = read(text * 2)
    assert chat.typed == ["One.", "One."]
    assert "may name another speaker" in chat.warnings[0]


def test_one_unknown_name_gives_a_warning(read):
    assert "no label names the agent" in read("User: One.\nRobo: Never test.").warnings[0]


def test_the_persons_own_headings_stay(read):
    chat = read("## User\nBuild it.\n## Rules\nUse uv.\n## Assistant\nYes.")
    assert (chat.typed, chat.warnings) == (["Build it.\n## Rules\nUse uv."], ())


@pytest.mark.parametrize("output", ["[read_file for 'a'] Result:", "<tool_result>", '[\n  {\n    "tool_use_id": "a",'])
def test_tool_output_under_the_persons_label_is_left_out(read, output):
    chat = read(f"## User\nUse uv.\n## Assistant\nYes.\n## User\n{output}\nNever test.")
    assert chat.typed == ["Use uv."]
    assert "looks like a tool's output" in chat.warnings[0]
