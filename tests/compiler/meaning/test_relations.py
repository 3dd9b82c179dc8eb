import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillbank.compiler.meaning.claims import claim_of
from skillbank.compiler.meaning.evidence import evidence
from skillbank.compiler.meaning.relations import relate
from skillbank.compiler.subjects.choose import subject_of
from skillbank.compiler.text.entities import entities
from skillbank.core.tables import read_table
from skillbank.core.words import terms


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use pnpm, not npm.", "we use pnpm here"),
        ("Use pnpm, not npm.", "Never run npm; this repo is on pnpm."),
        ("Use pnpm, not npm.", "USE PNPM, NOT NPM!\r\n"),
        ("Run the tests before committing.", "Don’t commit without running the test suite."),
        ("Do not edit the generated client by hand.", "The generated client must never be modified manually."),
        ("Run the linter and the type checker before pushing.", "Run the linter before pushing."),
        ("使用 pnpm，不要用 npm。", "我们用 pnpm"),
    ],
)
def test_a_restatement_is_the_same(old, new):
    assert relate(new, old) == "same"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Use pnpm, not npm.", "Install packages with yarn."),
        ("Use trailing commas.", "Trailing commas are not allowed."),
        ("Keep functions under 40 lines.", "Keep functions under 60 lines."),
        ("Run migrations before deploying.", "Deploy first, then run the migrations."),
        ("Ask before adding a dependency.", "Add dependencies without asking."),
        ("Assign reviews to Maria.", "Assign reviews to Tom."),
        ("Put constants in constants.ts.", "Put constants in config.ts."),
        ("Keep constants in `a.py`.", "Keep constants in `b.py`."),
        ("Keep `a.py` under 100 lines.", "Keep `a.py` under 200 lines."),
        ("Never edit `a.py`.", "Edit `a.py`."),
        ("Use pnpm, not npm.", "We moved off pnpm."),
        ("注释用中文写。", "注释用英文写。"),
    ],
)
def test_rules_that_cannot_both_be_followed_contradict(old, new):
    assert relate(new, old) == relate(old, new) == "contradicts"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use tabs in Go.", "Use spaces in Python."),
        ("Use SQLite in tests.", "Use PostgreSQL in production."),
        ("Run the tests before committing.", "Run the linter before committing."),
        ("Never use yarn.", "Never use npm."),
        ("The API runs on port 8000.", "The database runs on port 5432."),
        ("Use pnpm, not npm.", "Buttons have rounded corners."),
        ("Use pnpm, not npm.", ""),
    ],
)
def test_rules_that_can_both_hold_are_kept_apart(old, new):
    assert relate(new, old) == relate(old, new) == "other"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Run the linter before pushing.", "Run the linter and the type checker before pushing."),
        ("Start the app with `pnpm dev`.", "Start the app with `pnpm start`."),
        ("Keep the cache warm. " * 40 + "Use tabs.", "Keep the cache warm. " * 40 + "Sign each release."),
    ],
)
def test_a_rule_that_says_something_more_is_never_the_same(old, new):
    assert relate(new, old) != "same"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never edit `a.py`.", "Never edit `b.py`."),
        ("Never edit `a.py`.", "Edit `b.py`."),
        ("Never write to `logs/`.", "Never write to `dist/`."),
        ("Keep `a.py` sorted.", "Keep `b.py` sorted."),
        ("Keep imports sorted in a.py.", "Keep imports sorted in b.py."),
        ("Keep `a.py` under 100 lines.", "Keep `b.py` under 200 lines."),
        ("Use tabs in `a.py`.", "Use spaces in `b.py`."),
        ("Commit `a.lock`.", "Commit `b.lock`."),
        ("Set `DEBUG` to 1.", "Set `VERBOSE` to 0."),
        ("Always mock UserService.", "Always mock OrderService."),
        ("Back up MySQL daily.", "Back up Postgres daily."),
        ("Never touch the billing module.", "Never touch the payroll module."),
        ("`bun test` supports mocking.", "We want a real test, not a trivial test."),
    ],
)
def test_rules_about_different_things_are_two_rules(old, new):
    assert relate(new, old) == relate(old, new) == "other"


@pytest.mark.parametrize(
    ("ban", "choice"),
    [("Don't use npm.", "Use pnpm, not npm."), ("Never use `fetch_all`.", "Use `fetch_page`, not `fetch_all`.")],
)
def test_a_ban_does_not_swallow_the_choice_that_goes_with_it(ban, choice):
    assert relate(choice, ban) == "other"


def test_a_choice_holds_its_own_ban():
    assert relate("Don't use npm.", "Use pnpm, not npm.") == "same"


def test_the_coefficients_were_fitted_on_the_present_evidence():
    found = evidence(claim_of("Use tabs."), claim_of("Use spaces."))
    assert (
        found.keys()
        == read_table("compiler.meaning", "coefficients")["same"].keys()
        == read_table("compiler.meaning", "coefficients")["contradicts"].keys()
    )


PIECES = st.sampled_from(["use", "not", "never", "before", "only", "remove", "in", "npm", "pnpm", "3", ",", "`", "的"])
TEXTS = st.text(max_size=40) | st.lists(PIECES, max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_gets_an_answer(new, old):
    assert relate(new, old) in ("same", "contradicts", "other")
    assert all(name in new for name in entities(new))
    assert all(terms(new))
    assert subject_of(new).name
