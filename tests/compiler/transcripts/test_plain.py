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
