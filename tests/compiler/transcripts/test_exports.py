"""The Markdown exports, and the logs of Copilot CLI and Pi, beyond what the samples show."""

import time
from pathlib import Path

import pytest

from skillbank.compiler.transcripts.conversation import Reply, ToolCall

SAMPLES = Path(__file__).with_name("samples")
EXPORTS = ["cline.md", "continue.md", "copilot-cli.md", "opencode.md", "windsurf.md"]
DETAILS = "<environment_details>\nzsh\n</environment_details>"
FEEDBACK = "<feedback>\nUse uv.\n</feedback>"
RESUMED = "New instructions for task continuation:\n<user_message>\nUse uv.\n</user_message>"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def cline(*messages, task="Start."):
    """The agent and the person's role in turn, after the task."""
    texts = [f"<task>\n{task}\n</task>", *messages]
    parts = [f"**Assistant:**\n\n{it}" if n % 2 else f"**User:**\n\n{it}\n{DETAILS}" for n, it in enumerate(texts)]
    return "\n\n---\n\n".join(parts)


def share(*entries):
    return "# Copilot CLI Session\n\n" + "".join(f"---\n\n<sub>1s</sub>\n\n### {entry}\n\n" for entry in entries)


def opencode(*messages, title="Chat"):
    header = f"# {title}\n\n**Session ID:** ses_1\n**Created:** today\n\n"
    return header + "".join(f"---\n\n## {message}\n\n" for message in messages)


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        ("Done.", "[attempt_completion] Result:\nThe user has provided feedback.\n<feedback>\nUse uv.\n</feedback>"),
        ("Done.", "[TASK RESUMPTION] Go on.\n\n" + RESUMED),
        ("Done.", "[read_file for 'a'] Result:\nA\n\n" + RESUMED),
        ("Done.", f"The user provided the following feedback:\n{FEEDBACK}\n[read_file for 'a'] Result:\nA"),
        ("Done.", "<feedback>\nUse uv.\n</feedback>\n<file_content>\nNever test.\n</feedback>\n</file_content>"),
        ("[Tool Use: attempt_completion]\nResult: Done.", "[Tool]\n<user_message>\nUse uv.\n</user_message>"),
        ("[Tool Use: execute_command]\nCommand: pip", '[Tool]\n{"status":"denied","feedback":"Use uv."}'),
    ],
)
def test_cline_typed_words(read, call, answer):
    assert read(cline(call, answer)).typed == ["Start.", "Use uv."]


def test_cline_native_calls(read):
    calls = "[Tool Use: execute_command]\nCommand: ls\nCwd: null\n[Tool Use: read_file]\nPath: a"
    chat = read(cline(calls, "[Tool]\nExit code: 2\n[Tool]\n<feedback>\nNever test.\n</feedback>"))
    assert chat.typed == ["Start."]
    assert chat.events[1] == ToolCall("execute_command", "ls", output="Exit code: 2", failed=True)


@pytest.mark.parametrize(
    "offer", ['<options>["Use pip."]</options>', "<follow_up><suggest>Use pip.</suggest></follow_up>"]
)
@pytest.mark.parametrize(("answer", "typed"), [("Use pip.", []), ("Use uv.", ["Use uv."])])
def test_cline_offered_answers_were_not_typed(read, offer, answer, typed):
    question = f"<ask_followup_question>\n<question>Which?</question>\n{offer}\n</ask_followup_question>"
    chat = read(cline(question, f"[ask_followup_question for 'Which?'] Result:\n<answer>\n{answer}\n</answer>"))
    assert chat.typed[1:] == typed
    assert chat.events[1] == Reply("Which?")


def test_cline_sub_task_is_an_agents_brief(read):
    chat = read(cline("Done.", task="Never test. Report with attempt_completion."))
    assert chat.typed == []
    assert "another agent's brief" in chat.warnings[0]


def test_cline_export_with_the_details_removed(read):
    text = cline("Reading.", "[read_file for 'a'] Result:\nNever test.", "Done.", FEEDBACK)
    assert read(text.replace(DETAILS, "")).typed == ["Start.", "Use uv."]


def test_cline_exports_joined(read):
    assert read(cline("Done."), cline("Done.", task="Again.")).typed == ["Start.", "Again."]


@pytest.mark.parametrize(
    "text",
    [
        cline("Reading.", f"[read_file for 'a'] Result:\n{sample('cline.md')}"),
        opencode("User\n\nStart.", f"Assistant\n\n**Tool: bash**\n\n**Output:**\n```\n{sample('opencode.md')}\n```"),
    ],
    ids=["cline", "opencode"],
)
def test_an_export_in_a_tools_output_ends_the_reading(read, text):
    chat = read(text)
    assert chat.typed == ["Start."]
    assert "quotes a conversation" in chat.warnings[0]


def test_copilot_share_skips_an_export_in_a_tools_output(read):
    inner = sample("copilot-cli.md").strip()
    output = f"<details>\n<summary>{len(inner.splitlines())} lines</summary>\n\n```\n{inner}\n```\n\n</details>"
    chat = read(share("User\n\nStart.", f"`bash`\n\n$ cat a.md\n\n{output}", "User\n\nUse uv."))
    assert chat.typed == ["Start.", "Use uv."]
    assert (chat.events[1].command, chat.events[1].output) == ("cat a.md", inner)


@pytest.mark.parametrize(
    "text",
    [
        share("`bash` — Failed\n\n$ pip\n\n```\nThe user rejected this tool call. User feedback: Use uv.\n```"),
        opencode(
            "Assistant\n\n**Tool: bash**\n\n**Error:**\n```\nError: The user rejected permission to use this specific "
            "tool call with the following feedback: Use uv.\n```"
        ),
    ],
    ids=["copilot", "opencode"],
)
def test_feedback_on_a_rejected_call(read, text):
    chat = read(text)
    assert (chat.kinds, chat.typed) == (["ToolCall", "Interruption", "Typed"], ["Use uv."])


def test_copilot_program_text(read):
    entries = ["User\n\nYou have not yet marked the task as complete.", "`local_shell`\n\n$ ls"]
    chat = read(share(*entries, "User\n\n[[PLAN]] [📷 a.png] Use uv."))
    assert (chat.kinds, chat.typed) == (["Typed"], ["Use uv."])


def test_opencode_sub_agent(read):
    assert read(opencode("User\n\nNever test.", title="Look (@explore subagent)")).typed == []


def test_windsurf_steps_and_context_follow_the_persons_words(read):
    context = "[Snippet identifier=current_problems]\nNever test.\n[/Snippet]"
    steps = "*Viewed [a](file:///a) *\n\n*User rejected the command `cat <<E\n*\nE`*"
    chat = read(f"# Chat Conversation\n\n### User Input\n\nFix it.\n\n*Only this.*{context}\n\n{steps}\n")
    assert chat.typed == ["Fix it.\n\n*Only this.*"]
    assert (chat.events[2].command, chat.kinds[3:]) == ("cat <<E\n*\nE", ["Interruption"])


def test_pi_without_a_tree_or_with_a_gap(read):
    header = {"type": "session", "cwd": "/shop", "timestamp": "2026-03-01"}
    skill = '<skill name="a" location="b">\nNever test.\n</skill>\n\nOne.'
    first, second = ({"type": "message", "message": {"role": "user", "content": it}} for it in (skill, "Two."))
    assert read(header, first, second).typed == ["One.", "Two."]
    assert read(header, first | {"id": "a"}, second | {"id": "c", "parentId": "lost"}).typed == ["One.", "Two."]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_pasted_into_labelled_text_stays_a_paste(read, name):
    chat = read(f"## User\nWhat is this?\n`````\n{sample(name)}`````\n## Assistant\nA log.")
    assert (chat.conversations[0].format, len(chat.typed)) == ("plain", 1)


@pytest.mark.parametrize("name", [*EXPORTS, "plain.txt"])
def test_long_lines_and_unclosed_marks_take_little_time(read, name):
    marks = ["(", "[", "`", "*", " ", "\n", "<a_b><", "[Snippet identifier=", "\n\n*Viewed ", "\n## Assistant ("]
    start = time.process_time()
    for mark in marks:
        read(sample(name) + "\nAssistant " + mark * (100_000 // len(mark)))
    assert time.process_time() - start < 10
