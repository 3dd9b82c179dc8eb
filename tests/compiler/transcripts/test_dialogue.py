from skillbank.compiler.transcripts.conversation import Conversation, Interruption, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.compiler.transcripts.parsing.builder import Log


def copies(*conversations):
    transcripts = [Transcript("f", (Conversation("plain", events),)) for events in conversations]
    return [[turn.copy for turn in dialogue.turns] for dialogue in to_dialogues(transcripts)]


def chat(*texts):
    return tuple(event for text in texts for event in (Typed(text), Reply("Done.")))


def test_a_fork_is_a_copy_up_to_where_it_parts():
    assert copies(chat("a", "b", "c"), chat("a", "b", "d"))[1] == [True, True, False]


def test_the_same_opening_words_are_said_again():
    assert copies(chat("Use tabs.", "b"), chat("Use tabs.", "c"))[1] == [False, False]


def test_ids_decide_where_there_are_any():
    assert copies(*((Typed("Use tabs.", id=uuid),) for uuid in "aab")) == [[False], [True], [False]]


def test_a_resend_is_a_copy_and_a_repeat_is_not():
    events = (Typed("a"), Reply("Hm"), Interruption(), Typed("a"), Reply("Done."), Typed("a"))
    assert copies(events) == [[False, True, False]]


def test_output_that_was_cut_counts_whole():
    log = Log("plain")
    log.call("Read")
    log.result("x" * 400_000)
    (dialogue,) = to_dialogues([Transcript("f", (Conversation("plain", tuple(log.events)),))])
    assert dialogue.tokens == 100_000
