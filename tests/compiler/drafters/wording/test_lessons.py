import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillbank.compiler.drafters.local.procedures.find import find_procedures
from skillbank.compiler.drafters.local.sentence_lessons import stands_alone, to_lesson
from skillbank.compiler.text.insults import without_insults
from skillbank.compiler.transcripts.conversation import Conversation, ToolCall, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues

BLOCKS = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").split("\n\n")
CASES = [re.findall(r"(?m)^(\w+): ?(.*)", block) for block in BLOCKS if not block.startswith("#")]
WORDS = (
    "why did you we never use don't it that , ? . ! ` \" \n 1. 2. then first: because shit no npm a.py \ue000 ß 設定"
)


def dialogue_of(*events):
    return to_dialogues([Transcript("chat", (Conversation("test", events, directory="/repo"),))])[0]


def lesson_from(sentence, dialogue):
    return to_lesson(sentence, dialogue.turns[0], dialogue, 0.8)


def described(lesson):
    if lesson is None:
        return {"nothing": ""}
    kind = lesson.kind if stands_alone(lesson) else "candidate"
    fields = {kind: lesson.text, "because": lesson.reason, "avoid": lesson.gotcha}
    return {name: text for name, text in fields.items() if text}


@pytest.mark.parametrize("case", CASES, ids=lambda case: dict(case)["typed"][:50])
def test_speech_becomes_an_item(case):
    calls = [ToolCall("Bash", command=value) for name, value in case if name == "ran"]
    calls += [ToolCall("Edit", edited=value) for name, value in case if name == "edited"]
    expected = {name: value for name, value in case if name not in ("ran", "edited")}
    marked = expected.pop("typed")
    typed = re.sub("[⟦⟧]", "", marked)
    dialogue = dialogue_of(*calls, Typed(typed))
    for sentence in re.findall("⟦(.*?)⟧", marked) or [typed]:
        lesson = lesson_from(sentence, dialogue)
        assert described(lesson) == expected
        assert lesson is None or lesson.sources[0].quote in typed


@pytest.mark.parametrize(
    ("quote", "kept"),
    [
        ("you useless idiot, never push to main", "never push to main"),
        ("ask before deleting files, ffs", "ask before deleting files"),
        ("the garbage collector and shitake.py are fine", "the garbage collector and shitake.py are fine"),
        ("wtf", ""),
    ],
)
def test_a_quote_loses_its_insults(quote, kept):
    assert without_insults(quote) == kept


def test_a_rule_too_long_for_an_item_is_only_a_candidate():
    typed = "always check " + "the widget and " * 30 + "the rest"
    lesson = lesson_from(typed, dialogue_of(Typed(typed)))
    assert len(lesson.text) <= 240
    assert not stands_alone(lesson)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=14).map(" ".join))
def test_any_message_gives_short_text_and_a_verbatim_quote(typed):
    dialogue = dialogue_of(Typed(typed))
    for lesson in filter(None, [lesson_from(typed, dialogue), *find_procedures(dialogue)]):
        assert 0 < len(lesson.text) <= 240
        assert all(source.quote and source.quote in typed for source in lesson.sources)
