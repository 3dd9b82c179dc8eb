import pytest

from skillbank.compiler.drafters.local.scoring.features import features
from skillbank.compiler.drafters.local.scoring.models import Semantic, concession, lexical, weights
from skillbank.compiler.drafters.local.scoring.scorer import Scorer
from skillbank.compiler.transcripts.conversation import Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues


def dialogue(*events):
    return to_dialogues([Transcript("session.txt", (Conversation("plain", events),))])[0]


class RuleEncoder:
    """Finds every text as much like a rule as it is told to."""

    def __init__(self, strength):
        self.strength, self.texts = strength, []

    def tuned(self, parameters):
        return self

    def encode(self, texts):
        numpy = pytest.importorskip("numpy")
        self.texts += texts
        direction = numpy.array(weights("rule-head")["head"])
        return [self.strength * direction / numpy.linalg.norm(direction) for _ in texts]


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


def test_the_encoder_moves_the_score():
    text = "Keep the handlers small."
    low, high = (Scorer(RuleEncoder(sign)).score(dialogue(Typed(text)))[0].sentences[text] for sign in (-1, 1))
    assert low < 0.5 < high


def test_the_encoder_is_not_asked_about_other_languages():
    encoder, text = RuleEncoder(1), "Никогда не редактируй сгенерированные файлы."
    assert Semantic(encoder)(text) == lexical(text)
    assert encoder.texts == []
