import pytest

from skillbank.compiler.drafters.local.retractions import taken_back
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import Lesson, Source

RULE = "Use pnpm, not npm."


def withdrawn(*texts, taught=(1,), transcript="this"):
    turns = tuple(Turn(n, text) for n, text in enumerate((RULE, *texts), 1))
    lesson = Lesson(RULE, tuple(Source(RULE, transcript, n) for n in taught), 1.0)
    return taken_back(lesson, Dialogue("chat.md", None, turns, "this", 0, ()))


@pytest.mark.parametrize(
    "later",
    [
        "actually npm is fine",
        "Forget what I said about pnpm, and fix the header.",
        "drop the pnpm rule",
        "From now on use yarn.",
    ],
)
def test_a_later_turn_withdraws_a_rule(later):
    assert withdrawn("Add a footer.", later)


@pytest.mark.parametrize(
    "later",
    [
        "npm is fine just this once",
        "Should we use yarn instead?",
        "why did you use npm again",
        "npm install failed",
        "Forget what I said about tabs.",
        "Don't forget what I said about pnpm.",
        "Never mind the footer, fix the header.",
        "I told you, never npm.",
        "```\nuse yarn instead\n```",
    ],
)
def test_other_talk_leaves_it_standing(later):
    assert not withdrawn(later)


def test_scratch_that_reaches_back_one_turn_only():
    assert withdrawn("Wait, scratch that.")
    assert not withdrawn("Add a footer.", "Wait, scratch that.")


def test_a_rule_that_is_taught_again_stands():
    assert not withdrawn("actually npm is fine", RULE, taught=(1, 3))


def test_a_lesson_from_another_conversation_stands():
    assert not withdrawn("actually npm is fine", transcript="another")
