import os
import subprocess

import pytest

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.pipeline import analyse
from skillbank.compiler.transcripts.conversation import Compaction, Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.lesson import PASSAGE, SEEMS_PASTED
from skillbank.core.settings import TriggerSettings
from support import SMB, smb

TASK = "Add a settings page."
PNPM = ["Use pnpm, not npm.", "You ran npm again. Use pnpm, not npm.", "no, we use pnpm, not npm"]


def dialogues(*sessions):
    """A dialogue for each list of turns. The agent answers each, and any other event is passed as it is."""
    return to_dialogues(
        Transcript(f"{number}.txt", (Conversation("plain", tuple(events(turns))),))
        for number, turns in enumerate(sessions)
    )


def events(turns):
    for turn in turns:
        yield from (Typed(turn), Reply("Done.")) if isinstance(turn, str) else (turn,)


def draft(*sessions, **settings):
    return LocalDrafter(TriggerSettings(**settings)).draft(dialogues(*sessions), {})


def triggers(*sessions, **settings):
    found = LocalDrafter(TriggerSettings(**settings)).triggers(dialogues(*sessions))
    return [[(trigger.kind, trigger.turns) for trigger in each] for each in found]


def turns_of(lesson):
    return [source.turn for source in lesson.sources]


def test_rules_are_lessons_and_a_one_off_is_not():
    turns = [
        TASK,
        "no!! we use pnpm here, npm breaks the workspace links",
        "why did you edit the generated client? change openapi.yaml and run `pnpm gen`",
        "make the header blue",
    ]
    drafted = draft(turns)
    (pnpm,), client = drafted.lessons, drafted.candidates[0]
    assert (pnpm.text, turns_of(pnpm)) == ("We use pnpm here.", [2])
    assert client.text == "Do not edit the generated client; change `openapi.yaml` and run `pnpm gen`."
    assert all(source.quote in turns[source.turn - 1] for lesson in drafted.lessons for source in lesson.sources)
    assert LocalDrafter(TriggerSettings()).corrections(dialogues(turns)[0]) == {2, 3}


@pytest.mark.parametrize("before", [[], [TASK]])
@pytest.mark.parametrize(
    "rule",
    [
        "Always run the linter before committing.",
        "From now on use tabs.",
        "No, use uv instead of pip.",
        "Never edit files in vendor/.",
        "We use Postgres, not MySQL.",
        "Never log passwords.",
        "Benutze immer pnpm statt npm.",
        "以后不要用 pip，用 uv。",
    ],
)
def test_a_plain_rule_is_sure_and_a_trigger_names_its_turn(before, rule):
    turns = [*before, rule]
    assert [turns_of(lesson) for lesson in draft(turns).lessons] == [[len(turns)]]
    assert any(len(turns) in named for _, named in triggers(turns)[0])


@pytest.mark.parametrize(
    "text",
    [
        "don't write code yet",
        "continue",
        "commit and push",
        "run the tests",
        "git push",
        "TypeError: Cannot read properties of undefined (reading 'id')\n    at render (src/app.js:10:5)",
        "It never finishes loading.",
        "Can you add tests for the parser?",
        "The button should be disabled while loading.",
    ],
)
def test_chores_errors_and_requests_teach_nothing_however_often(text):
    turns = [TASK, text, "Add a footer.", text, "Add a logo.", text]
    assert draft(turns).lessons == ()
    assert not {kind for kind, _ in triggers(turns)[0]} & {"repetition", "directive"}


def test_the_same_words_are_one_lesson():
    turns = [TASK, "Use pnpm, not npm.", "again: use pnpm, not npm!", "we use PNPM here, not npm"]
    assert [turns_of(lesson) for lesson in draft(turns).lessons] == [[2, 3, 4]]
    assert triggers(turns)[0].count(("repetition", (2, 3, 4))) == 1


def test_other_words_count_as_repetition_and_stay_apart():
    turns = [
        TASK,
        "Always run pytest before committing.",
        "run pytest before you commit",
        "Before any commit, run pytest.",
    ]
    assert [turns_of(lesson) for lesson in draft(turns).lessons] == [[2], [3], [4]]
    assert ("repetition", (2, 3, 4)) in triggers(turns)[0]


@pytest.mark.parametrize(
    ("turns", "text"),
    [
        (
            [
                "Write a CSV parser and add type hints",
                "Now a JSON writer, with type hints please",
                "again, with type hints",
            ],
            "Add type hints.",
        ),
        (
            [
                "Draft the release notes, no emojis",
                "Write the README without emojis",
                "Summarise the diff. No emojis please.",
            ],
            "No emojis.",
        ),
        (
            [
                "Explain the cache and keep it short",
                "What does the router do? keep it short",
                "Sum up the diff, keep it short",
            ],
            "Keep it short.",
        ),
        (
            ["Add a login form using Tailwind", "Build the footer, use Tailwind", "Tailwind again please"],
            "Use Tailwind.",
        ),
        (
            ["Write a parser and add type hints", "Write a lexer and add type hints", "Always add type hints."],
            "Always add type hints.",
        ),
    ],
)
def test_a_constraint_tacked_on_to_three_requests_is_one_lesson(turns, text):
    assert [(lesson.text, turns_of(lesson)) for lesson in draft(turns).lessons] == [(text, [1, 2, 3])]
    assert ("repetition", (1, 2, 3)) in triggers(turns)[0]


def test_a_constraint_that_was_never_an_order_is_a_candidate():
    turns = [
        "Write a slug helper with docstrings",
        "Now write a retry decorator with docstrings",
        "you forgot the docstrings",
    ]
    assert (draft(turns).lessons, draft(turns).candidates[0].text) == ((), "Use docstrings.")
    assert ("repetition", (1, 2, 3)) in triggers(turns)[0]


@pytest.mark.parametrize(
    "chore",
    ["and commit and push", "and run the tests", "and add a screenshot", "with the new logo", "but no code yet"],
)
def test_a_chore_tacked_on_to_three_requests_is_no_lesson(chore):
    assert draft([f"Add a {part} {chore}" for part in ("footer", "header", "sidebar")]).lessons == ()


def test_a_rule_that_holds_a_constraints_words_is_no_evidence_for_it():
    sessions = [["Always use npm."], ["Always use npm, not yarn, in CI."], ["please always use yarn, not npm!"]]
    assert [len(lesson.sources) for lesson in draft(*sessions).lessons] == [1, 1, 1]


def test_a_constraint_tacked_on_twice_is_no_lesson():
    assert draft(["Write a CSV parser and add type hints", "Now a JSON writer, with type hints please"]).lessons == ()


def test_repetition_counts_across_files():
    sessions = [[f"Add page {number}.", wording] for number, wording in enumerate(PNPM)]
    (lesson,) = draft(*sessions).lessons
    assert len({source.transcript for source in lesson.sources}) == 3
    assert all(("repetition", (2,)) in each for each in triggers(*sessions))


def test_copies_do_not_count_as_repetition():
    forks = [[TASK, PNPM[0], f"Add page {number}."] for number in range(3)]
    assert [turns_of(lesson) for lesson in draft(*forks).lessons] == [[2]]
    assert "repetition" not in {kind for each in triggers(*forks) for kind, _ in each}


def test_a_chore_is_no_source_of_the_rule_that_asks_for_it():
    turns = ["Always run the tests before committing.", "run the tests", TASK, "run the tests"]
    assert [turns_of(lesson) for lesson in draft(turns).lessons] == [[1]]


def test_a_repeated_name_fires_without_being_a_lesson():
    turns = ["look at billing.py", "add a test for billing.py", "now document billing.py"]
    assert triggers(turns) == [[("repetition", (1, 2, 3))]]
    assert draft(turns).lessons == ()


def test_a_rule_said_once_is_a_directive():
    assert triggers([TASK, "Always run the linter before committing."]) == [[("directive", (2,))]]


def test_raised_thresholds_are_not_undone_by_a_directive():
    assert triggers([TASK, "No, use uv instead of pip."]) == [[("correction", (2,))]]
    assert triggers([TASK, "No, use uv instead of pip."], correction_turns=2) == [[]]
    assert triggers([TASK, *PNPM], correction_turns=9, repetition_turns=4) == [[]]


def test_compaction_fires_on_a_mark_or_a_full_context():
    assert triggers([TASK, Compaction(), "continue"]) == [[("compaction", (1,))]]
    long = [TASK, Reply("word " * 800), "continue"]
    assert triggers(long, context_window=1000) == [[("compaction", (2,))]]
    assert triggers(long, context_window=2000) == [[]]


def test_the_confidence_setting_moves_lessons_to_candidates():
    turns = [TASK, "Never log passwords."]
    (lesson,) = draft(turns).lessons
    stricter = draft(turns, lesson_confidence=lesson.confidence + 0.001)
    assert (stricter.lessons, stricter.candidates[0]) == ((), lesson)


@pytest.mark.parametrize(
    "text",
    [
        "Never do that again.",
        "Always use the token [REDACTED] for deploys.",
        "Use the staging database for now.",
        "Naming Conventions And Style Rules",
        "Always use the logger " + "and the wrapper around the client " * 5,
    ],
)
def test_what_needs_rewording_is_only_a_candidate(text):
    drafted = draft([TASK, text], lesson_confidence=0.1)
    assert [lesson for lesson in drafted.lessons if turns_of(lesson) == [2]] == []
    assert [2] in map(turns_of, drafted.candidates)


def test_a_rule_that_is_plainly_withdrawn_is_set_aside():
    turns = [TASK, "Always indent with tabs.", "Actually, from now on indent with spaces, not tabs."]
    drafted = analyse(dialogues(turns), TriggerSettings(), {}).draft
    assert [list(map(turns_of, lessons)) for lessons in (drafted.lessons, drafted.withdrawn)] == [[[3]], [[2]]]


@pytest.mark.parametrize(
    "later",
    [["Wait, scratch that."], [TASK, "actually npm is fine"], [TASK, "Forget what I said about pnpm, and go on."]],
)
def test_a_rule_that_seems_to_be_taken_back_is_a_candidate(later):
    drafted = draft([PNPM[0], *later])
    assert PNPM[0] in [candidate.text for candidate in drafted.candidates]
    assert f"turn {len(later) + 1} seems to take it back" in drafted.dropped[0]


@pytest.mark.parametrize(
    "later",
    [
        ["actually npm is fine just this once"],
        ["Should we use yarn instead?"],
        ["use npm, not pnpm, for now"],
        ["Forget what I said about tabs."],
        ["Don't forget what I said about pnpm."],
        [TASK, "Wait, scratch that."],
        ["Wait, scratch that.", PNPM[0]],
    ],
)
def test_other_talk_leaves_a_rule_standing(later):
    assert PNPM[0] in [lesson.text for lesson in draft([PNPM[0], *later]).lessons]


def test_a_rule_is_found_after_a_huge_paste():
    log = "2026-01-02 10:00:01 worker must never block the loop\n" * 20_000
    (lesson,) = draft([TASK, f"{log}\nNever edit files in vendor/."]).lessons
    assert "vendor" in lesson.text


def test_a_rule_that_spans_two_sentences_is_one_candidate():
    typed = "I don't want the charts to be images. They should be drawn in the browser."
    drafted = draft([TASK, f"{typed}\nThe legend is cut off."], lesson_confidence=0.99)
    offered = [each for each in drafted.candidates if "charts" in each.text or "drawn" in each.text]
    assert [(each.text, each.sources[0].quote, each.doubt) for each in offered] == [(typed, typed, PASSAGE)]


def test_a_sure_rule_keeps_the_sentence_that_completes_it():
    drafted = draft([TASK, "Never put SQL in the views. It belongs in the repository layer."])
    assert [each.text for each in drafted.lessons] == [
        "Never put SQL in the views. It belongs in the repository layer."
    ]
    assert [each for each in drafted.candidates if turns_of(each) == [2]] == []


def test_a_passage_takes_in_no_insult():
    drafted = draft([TASK, "Dave is a moron for adding emojis. Never use them."], lesson_confidence=0.99)
    assert "Never use them." in [each.text for each in drafted.candidates]


@pytest.mark.parametrize(
    "limit", ["That's just for today.", "I mean only until the demo is over.", "This is temporary."]
)
def test_a_limit_in_the_next_sentence_holds_however_often_the_rule_is_said(limit):
    assert draft(*([f"Add page {n}.", f"Never push to the remote. {limit}"] for n in range(3))).lessons == ()


def test_a_long_list_of_rules_is_not_taken_for_a_paste():
    things = ("lint warnings", "type errors", "failing tests", "debug output", "commented-out code", "unused imports")
    rules = [f"- Never {verb} code that has {each}, in any package." for each in things for verb in ("commit", "merge")]
    assert len(draft([TASK, "\n".join(["My rules for this repo:", *rules])]).lessons) == len(rules)


def test_a_pasted_document_gives_candidates_and_a_short_typed_list_gives_lessons():
    rules = "- Never commit to main.\n- Always run the tests before pushing.\n"
    document = "".join(
        f"The {part} component is responsible for validating, transforming and persisting incoming records.\n"
        f"Refer to the {part} documentation for additional configuration options and detailed examples.\n"
        for part in ("ingestion", "storage", "query", "export")
    )
    assert len(draft([TASK, rules]).lessons) == 2
    pasted = draft([TASK, f"{document}\n{rules}\n{document}"])
    assert pasted.lessons == ()
    assert ("Never commit to main.", SEEMS_PASTED) in [(each.text, each.doubt) for each in pasted.candidates]


@pytest.mark.parametrize(
    "text", ["Default branch: main, always protected.", "Never mind、次へ進んで", "No worries, go on"]
)
def test_a_field_of_a_log_or_a_pleasantry_is_not_sure(text):
    assert draft([TASK, text]).lessons == ()


@pytest.mark.parametrize(("times", "is_hinted"), [(1, False), (4, True)])
def test_many_corrections_that_teach_little_bring_a_hint(repo, times, is_hinted):
    turns = [TASK, *(f"No, that's not what I asked for. Undo step {n}." for n in range(times))]
    chat = repo.write("../chat.txt", "".join(f"User: {turn}\nAssistant: Sorry, you're right.\n" for turn in turns))
    for command in (["inspect"], ["compile", "--yes"]):
        assert ("smb prompt" in smb(*command, chat).stderr) is is_hinted


def test_candidates_are_few_and_best_first():
    candidates = draft([f"Set up the project with tool{number}." for number in range(40)]).candidates
    confidences = [candidate.confidence for candidate in candidates]
    assert 0 < len(candidates) <= 10
    assert confidences == sorted(confidences, reverse=True)


def test_a_sentence_is_compared_with_only_a_few_others(monkeypatch):
    compared = []
    monkeypatch.setattr("skillbank.compiler.drafters.local.repeats.reads_like", lambda *pair: compared.append(pair))
    draft(*([TASK, f"Always run linter{number} before committing."] for number in range(100)))
    assert 0 < len(compared) <= 8 * 100


def test_the_output_does_not_depend_on_the_process(tmp_path):
    file = tmp_path / "session.txt"
    turns = [TASK, *PNPM, "use yarn or npm for the docs site", "look at billing.py and tax.py"]
    file.write_text("".join(f"User: {turn}\nAssistant: Done.\n" for turn in turns))
    first, second = (
        subprocess.check_output([SMB, "inspect", "--json", file], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert b"repetition" in first
