import pytest

from skillbank.compiler.transcripts.parsing.injected import typed_part


@pytest.mark.parametrize(
    "message",
    [
        "<task-notification><result>Never use npm here.</result></task-notification>",
        "<task-notification>Done</task-notification>\nRead the output file to retrieve the result: /tmp/a",
        "<system-reminder>Cut short",
        "<command-name>/model</command-name>\n<command-args>opus</command-args>",
        "<bash-input>ls</bash-input>",
        "<local-command-stdout>Bye</local-command-stdout>",
        "Base directory for this skill: /skills/a\n\nAlways test.",
        "Stop hook feedback:\nAlways test.",
        "This session is being continued from a previous conversation. Always test.",
        "Implement the following plan:\n\nAlways test.",
        "Menu plan\n\nImplement the plan as specified, it is attached for your reference.",
        "# AGENTS.md instructions\n\nAlways run make.",
        "[Terminal 1f notification: command completed]\nAlways test.",
        '@agent Continue: "Continue to iterate?"',
        "Tool loaded.",
        "/review",
        "/export notes.txt",
        "/exit\n ⎿  Bye!",
    ],
)
def test_not_typed(message):
    assert typed_part(message) == ""


@pytest.mark.parametrize(
    "message",
    [
        "<system-reminder>Always update the task list.</system-reminder>\nKeep commits small.",
        "Keep commits small. <system-reminder>Always test.</system-reminder>",
        "<ide_opened_file>a.py</ide_opened_file>Keep commits small.",
        "[Request interrupted by user]\n\n---\n\nKeep commits small.",
        "<command-name>/fix</command-name>\n<command-args>Keep commits small.</command-args>",
        "<timestamp>Monday</timestamp>\n<user_query>Keep commits small.</user_query>",
        "# Context from my IDE setup:\n\nOpen: a.py\n\n## My request for Codex:\nKeep commits small.",
        "Keep commits small.\n\n--- Cursor Command: fix.md ---\nAlways test.",
    ],
)
def test_typed_beside_a_wrapper(message):
    assert typed_part(message) == "Keep commits small."


@pytest.mark.parametrize(
    "message",
    [
        "/usr/bin/python is too old",
        "/deploy must never run on Fridays",
        "Why is there a <system-reminder> in the log?",
        "Strip `<system-reminder>` up to `</system-reminder>`.",
        "<div>Keep this markup</div>",
        "First part.\n\n---\n\nSecond part.",
        "@agent always run the linter",
    ],
)
def test_typed_although_it_looks_injected(message):
    assert typed_part(message) == message
