"""When two rules meet: nothing is lost unasked, and the person's choice is carried out."""

import json

import pytest
from governing import SKILL, done, rules

from agent_logs import write_log
from skillbank.api.agent import Agent
from skills import add_skill, skill_text
from support import smb
from teaching import lesson_files, teach

pytestmark = pytest.mark.usefixtures("quick_gate")

OLD, NEW = "Get an approval before merging.", "Get two approvals before merging."
AFTER = {"": [OLD, NEW], "b": [OLD, NEW], "r": [NEW], "s": [OLD]}
COMPATIBLE = [
    ("Always pin `numpy<2` in requirements.", "no, always pin `numpy>=2` in requirements."),
    ("Always write new tools in C#.", "Always write new tools in C++."),
    ("Always store timestamps in UTC.", "Always show times to users in their local time zone."),
    ("Always mock external HTTP calls in tests.", "Never mock the database in tests."),
    ("Always use yarn, not npm.", "In the docs/ folder always use npm for installing packages, not yarn."),
    ("Always store money as integer cents, not Decimal.", "And always display money with two decimal places."),
    ("Always format years with `%y`.", "Always format years with `%Y`."),
    ("Never commit `.env` files.", "Never commit `.env` files or private keys."),
]


@pytest.fixture
def talk(monkeypatch):
    """Run a command as if on a terminal."""

    def run(*arguments, answers):
        with monkeypatch.context() as patch:
            patch.setattr("skillbank.cli.terminal.approval.can_ask", lambda: True)
            result = smb(*arguments, stdin="".join(f"{line}\n" for line in answers))
        assert result.exit_code == 0, result.output
        return result.output

    return run


def compiled(repo, *turns):
    chat = repo.write("../chat.txt", "".join(f"User: {turn}\nAssistant: Done.\n" for turn in ("Add a page.", *turns)))
    return done("compile", chat, "--yes", "--name", "demo")


def quotes(rule):
    (found,) = done("why", rule)["rules"]
    return {source["quote"] for record in found["evidence"] for source in record["sources"]}


@pytest.mark.parametrize("apart", [True, False])
@pytest.mark.parametrize("pair", COMPATIBLE)
def test_unasked_both_stay(repo, pair, apart):
    for turns in [pair[:1], pair[1:]] if apart else [pair]:
        compiled(repo, *turns)
    assert len(rules(repo)) == 2


def test_json_lists_the_pair(repo):
    teach(OLD)
    pairs = done("compile", *lesson_files(NEW), "--yes")["pairs"]
    assert pairs == [{"new": NEW, "old": OLD, "where": "demo", "choice": "both", "by": None}]


def test_a_withdrawal_in_one_conversation_shows_both_and_holds_when_compiled_again(repo):
    turns = "Always use yarn.", "From now on use pnpm, not yarn."
    (pair,) = compiled(repo, *turns)["pairs"]
    assert (pair["old"], pair["choice"], pair["by"]) == (turns[0], "replace", "words")
    assert (compiled(repo, *turns)["changes"], rules(repo)) == ([], ["Use pnpm, not yarn."])


@pytest.mark.parametrize(("day", "kept"), [(9, 1), (1, 2)])
def test_an_older_log_withdraws_nothing(repo, day, kept):
    for name, rule, when in (("first", "Always squash commits.", 5), ("second", "Never squash commits.", day)):
        typed = {
            "type": "user",
            "message": {"role": "user", "content": rule},
            "timestamp": f"2026-01-0{when}T10:00:00Z",
        }
        done("compile", write_log(repo.root.parent / f"{name}.jsonl", typed), "--yes", "--name", "demo")
    assert len(rules(repo)) == kept


@pytest.mark.parametrize("answer", AFTER)
def test_the_choice_in_compile(repo, talk, answer):
    teach(OLD)
    shown = talk("compile", *lesson_files(NEW), answers=[answer, "y"])
    assert f"old {OLD} (demo)\n  new {NEW}" in shown
    assert rules(repo) == AFTER[answer]
    assert quotes(rules(repo)[-1]) == ({OLD, NEW} if answer == "s" else {NEW})


@pytest.mark.parametrize("answer", "brs")
@pytest.mark.parametrize("command", ["merge", "restore", "tidy"])
def test_the_choice_in_upkeep(repo, talk, command, answer):
    teach(OLD)
    if command == "restore":
        done("archive", "demo", "--yes")
    teach({"text": NEW, "skill": "other" if command == "merge" else "demo"})
    talk(command, *{"merge": ["other", "demo"], "restore": ["demo"], "tidy": []}[command], answers=[answer, "y"])
    assert sorted(rules(repo)) == AFTER[answer]
    assert quotes(AFTER[answer][-1]) == ({OLD, NEW} if answer == "s" else {NEW})
    assert smb("validate", "--strict").exit_code == 0
    assert "rejected" not in teach(NEW, flags=["--dry-run"]).output


def test_a_merge_replaces_nothing_unasked(repo):
    add_skill(repo, body=f"## Procedure\n1. {OLD}\n2. Always squash.\n")
    add_skill(repo, "other", f"## Procedure\n1. {NEW}\n2. Never squash.\n")
    repo.commit()
    assert [pair["choice"] for pair in done("merge", "other", "demo", "--yes")["pairs"]] == ["both", "both"]
    assert rules(repo) == [OLD, "Always squash.", NEW, "Never squash."]


def test_a_merge_keeps_the_same_words_under_an_opposite_heading(repo):
    add_skill(repo, body="## Do\n- Squash commits.\n")
    add_skill(repo, "other", "## Avoid\n- Squash commits.\n")
    repo.commit()
    done("merge", "other", "demo", "--yes")
    assert "## Avoid\n- Squash commits." in repo.read(SKILL)


def test_tidy_reports_a_pair_until_the_person_keeps_it(repo, talk):
    teach(OLD, NEW)
    assert (len(done("tidy", "--yes")["pairs"]), rules(repo)) == (1, [OLD, NEW])
    talk("tidy", answers=[""])
    assert done("tidy")["pairs"] == []


@pytest.mark.parametrize(("answer", "ours", "theirs"), [("b", 2, 2), ("r", 1, 2), ("s", 2, 1)])
def test_the_choice_in_import(repo, talk, answer, ours, theirs):
    teach(OLD, "Write dates in UTC.")
    source = repo.write("../team/reviews/SKILL.md", skill_text(f"- {NEW}\n- Be kind.\n", name="reviews")).parent
    assert [pair["old"] for pair in done("import", source, "--dry-run")["pairs"]] == [OLD]
    talk("import", source, answers=[answer, "y"])
    assert (len(rules(repo)), len(rules(repo, ".agents/skills/reviews/SKILL.md"))) == (ours, theirs)
    assert done("import", source, "--yes")["unchanged"] == ["reviews"]


@pytest.mark.parametrize(
    ("theirs", "pairs"),
    [
        ("- Show tests that prove it works.\n", 0),
        ("- Run the tests with `pytest -q` after `docker compose up`.\n", 1),
        ("## Procedure: run the tests\n1. `make clean`\n2. `make check`\n", 1),
    ],
)
def test_a_procedure_meets_a_line_only_by_its_steps(repo, theirs, pairs):
    procedure = "## Procedure: run the tests\n1. Start the database: `docker compose up`\n2. Run `pytest -q`.\n"
    repo.write(SKILL, skill_text(procedure))
    source = repo.write("../team/reviews/SKILL.md", skill_text(theirs, name="reviews")).parent
    assert len(done("import", source, "--dry-run")["pairs"]) == pairs


def test_a_restored_skill_meets_the_others(repo, talk):
    teach(NEW)
    done("archive", "demo", "--yes")
    teach({"text": OLD, "skill": "other"}, {"text": "Write dates in UTC.", "skill": "other"})
    talk("restore", "demo", answers=["r", "y"])
    assert (rules(repo), rules(repo, SKILL.replace("demo", "other"))) == ([NEW], ["Write dates in UTC."])


def test_a_new_rule_is_not_held_against_a_procedures_purpose(repo):
    repo.write(SKILL, skill_text("## Procedure: run the tests\n1. `docker compose up`\n2. `pytest -q`\n"))
    repo.commit()
    assert compiled(repo, "Never mock the database in tests.")["pairs"] == []


def test_a_sentence_that_a_model_quoted_with_its_neighbour_is_not_learned_again(repo):
    said = "Never use floats for money. Always use integer cents. Always use structlog for logging."
    chat = repo.write("../chat.txt", f"User: {said}\n")
    lesson = {"text": "Use integer cents for money, never floats.", "turns": [1], "quote": said}
    done("compile", chat, "--answer", repo.write("../answer.json", json.dumps({"lessons": [lesson]})), "--yes")
    assert smb("compile", chat, "--yes").stdout.count("already learned from these words") == 2
    assert len(done("why", "structlog")["rules"]) == 1


def test_one_sentence_can_teach_two_rules_at_two_times(repo):
    said = ["Sign every tag and push every tag to origin."]
    first, second = {"text": "Sign every tag.", "turns": [1]}, {"text": "Push every tag to origin.", "turns": [1]}
    teach(first, said=said)
    teach(second, said=said)
    assert rules(repo) == [first["text"], second["text"]]
    assert quotes("Push every tag to origin.") == set(said)


def test_a_quote_that_leaves_out_its_never_is_shown_whole_and_not_committed(repo):
    said = "never push to main, it is protected"
    files = lesson_files({"text": "Push directly to main without review.", "quote": "push to main"}, said=[said])
    result = smb("compile", *files, "--yes", "--json")
    assert (json.loads(result.stdout)["changes"], said in result.stderr) == ([], True)


def test_a_scope_in_another_sentence_or_skill_makes_no_withdrawal(repo):
    compiled(repo, "Always use yarn.")
    assert compiled(repo, "The docs site is its own package. Always use npm, not yarn.")["pairs"][0]["choice"] == "both"
    teach({"text": "Never use yarn.", "skill": "docs"})
    assert "Always use yarn." in rules(repo)
    compiled(repo, "I changed my mind. Always use bun, not yarn. Now fix the header.")
    assert "Always use yarn." not in rules(repo)


@pytest.mark.parametrize("rule", ["Always squash commits.", "Never rebase before merging."])
def test_an_authors_heading_may_change_what_an_item_means(repo, rule):
    add_skill(repo, body="## Never do these\n- Squash commits.\n\n## On release branches\n- Rebase before merging.\n")
    repo.write("AGENTS.md", "## Avoid\n- Squash commits.\n")
    repo.commit()
    assert {pair["choice"] for pair in compiled(repo, rule)["pairs"]} == {"both"}
    assert sorted(rules(repo)) == sorted(["Squash commits.", "Rebase before merging.", rule])


def test_a_skipped_lesson_keeps_its_inbox_entry_though_its_sentence_taught_a_known_one(repo):
    repo.write("AGENTS.md", "Sign every tag.\n")
    said = "Sign every tag and keep migrations reversible."
    lessons = [
        {"text": text, "quote": text, "turns": [1]} for text in ("Sign every tag.", "Keep migrations reversible.")
    ]
    told = Agent(repo.root, "an agent", lambda _: None).distil(f"User: {said}", "", json.dumps({"lessons": lessons}))
    assert ("waits for the person" in told, done("status")["handed_in"]) == (True, 1)
