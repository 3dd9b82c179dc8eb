from statistics import mean

import pytest

from skillbank.compiler.drafters.local.scoring.features import features
from skillbank.compiler.drafters.local.scoring.models import FirstStage, Semantic, concession, lexical, weights
from skillbank.compiler.drafters.local.scoring.scorer import Scorer, Stages
from skillbank.compiler.transcripts.conversation import Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.errors import ToolError
from skillbank.models.encoder import load_encoder

RULES = [
    "Handlers stay thin around here.",
    "Timestamps belong in UTC.",
    "Every endpoint gets a test.",
    "We squash before merging.",
    "Secrets go in the vault, not in the repo.",
    "Ask me before you add a dependency.",
    "Prefer composition to inheritance.",
    "Our error messages are written in plain English.",
    "Don't push to main.",
    "Reply briefly from now on.",
]
ONE_OFFS = [
    "The page never loads.",
    "Never mind, it works now.",
    "Make the header blue.",
    "I always forget where that file is.",
    "Add a test for the login endpoint.",
    "Why is this query so slow?",
    "Merge it and push.",
    "We got a new error after the upgrade.",
    "Don't start yet, I am still reading.",
    "Rename that variable to total.",
]


def dialogue(*events):
    return to_dialogues([Transcript("session.txt", (Conversation("plain", events),))])[0]


class UnusableEncoder:
    """Has no `encode`, so a call of it fails."""

    def tuned(self, parameters):
        return self


def test_names_count_by_their_class_and_typing_habits_not_at_all():
    assert features("Don’t edit src/app.py or `make all`") == features("dont EDIT lib/x.rs or `cargo fmt`")


def test_a_reply_that_admits_a_fault_is_told_from_one_that_goes_on():
    assert concession("Sorry, you're right. I'll put it back.") > 0.5 > concession("I'll add the page now.")
    assert concession("") == 0


def test_the_agents_answer_tips_a_doubtful_turn():
    def corrects(answer):
        events = Typed("Add a chart."), Reply("Done."), Typed("it should go under the table"), Reply(answer)
        return Scorer().score(dialogue(*events))[1].corrects

    assert corrects("You're right, I apologize. Moving it.")
    assert not corrects("I'll add it there.")


def test_the_encoder_moves_the_score(monkeypatch):
    monkeypatch.delenv("SMB_SEMANTIC")
    encoder = load_encoder() or pytest.skip("needs the semantic extra")
    try:
        encoder.encode(["text"])
    except ToolError as error:
        pytest.skip(str(error))
    semantic = Semantic(encoder, weights("semantic"))
    assert mean(semantic(rule).rule > semantic(other).rule for rule in RULES for other in ONE_OFFS) >= 0.9

    def score_when_read_as(text):
        stages = Stages(FirstStage(lexical, concession, lambda _: semantic(text)), weights("context")["semantic"])
        return Scorer(stages=stages).score(dialogue(Typed(RULES[0])))[0].sentences[RULES[0]]

    assert mean(map(score_when_read_as, RULES)) > mean(map(score_when_read_as, ONE_OFFS)) + 0.2


def test_the_encoder_is_not_asked_about_other_languages():
    text = "Никогда не редактируй сгенерированные файлы."
    assert Semantic(UnusableEncoder(), weights("semantic"))(text) == lexical(text)
