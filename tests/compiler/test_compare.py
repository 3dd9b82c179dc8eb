import pytest

from skillbank.compiler.compare.likeness import ALIKE, likeness, match_reworded
from skillbank.compiler.compare.withdrawal import withdraws
from skillbank.core.rule_key import rule_key
from support import PROJECT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always squash commits.", "Never squash commits."),
        ("Do not vendor modules.", "Always vendor modules."),
        ("Always use yarn.", "We no longer use yarn."),
        ("Always use yarn.", "Do not use yarn anymore; use pnpm."),
        ("Always add a summary.", "Stop adding a summary."),
        ("Use yarn, not npm.", "Use pnpm, not yarn."),
        ("Indent with tabs.", "Indent with 4 spaces, not with tabs."),
        ("Use Jest for unit tests.", "Use Vitest instead of Jest for unit tests."),
        ("Use Jest for unit tests.", "Use Vitest for unit tests, not Jest, because Jest is slow."),
    ],
)
def test_plain_withdrawals(old, new):
    assert withdraws(new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always use yarn.", "In `docs/` use npm, not yarn."),
        ("Always use yarn.", "Use npm in `docs/`, not yarn."),
        ("Always use yarn.", "Use npm locally, not yarn."),
        ("Always use yarn.", "Never use yarn, except in CI."),
        ("Use tabs for Makefiles.", "Use spaces, not tabs."),
        ("Use yarn and commit its lockfile.", "Use pnpm, not yarn."),
        ("Always retry uploads.", "Do not always retry uploads."),
        ("Always mock HTTP calls in tests.", "Never mock the database in tests."),
        ("Always commit `.env.example`.", "Never commit `.env`."),
        ("Always skip slow tests.", "Never skip slow tests because they are slow."),
        ("Always squash commits.", "Never squash commits, release branches being the case I mean."),
        ("Always run the tests.", "Do not run the tests again."),
        ("Always run the tests.", "Never run the tests here."),
        ("Pin `numpy<2`.", "Pin `numpy>=2`."),
        ("Never use npm.", "Never use yarn, not npm."),
    ],
)
def test_no_withdrawal(old, new):
    assert not withdraws(new, old)


def test_an_edit_pairs_rules_by_their_words_and_not_by_their_places():
    gone, come = ["Write dates in UTC.", "Keep migrations reversible."], ["Make every migration reversible."]
    assert match_reworded(gone, come) == {rule_key(gone[1]): come[0]}


def test_the_floor_on_the_labelled_pairs():
    lines = (PROJECT / "evals/meaning/labelled-pairs.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("\t") for line in lines]
    assert not [pair for pair in pairs if pair[0] != "same" and rule_key(pair[1]) == rule_key(pair[2])]
    assert not [pair for pair in pairs if pair[0] != "contradicts" and withdraws(pair[2], pair[1])]
    shown = [likeness(old, new) >= ALIKE for label, old, new in pairs if label != "other"]
    assert sum(shown) >= 0.7 * len(shown)
