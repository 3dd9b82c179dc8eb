import pytest

from skillbank.core.rule_key import rule_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always use `uv`.", "please   use UV in this repo!"),
        ("We use ruff here, not flake8.", "Use ruff, not flake8"),
        ("Again, don’t commit to main.", "**Never** commit to main."),
        ("Pin numpy < 2", "Pin `numpy<2`."),
        ("Tests must always be hermetic.", "tests must be hermetic"),
    ],
)
def test_one_rule(one, other):
    assert rule_key(one) == rule_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Pin `numpy<2`.", "Pin `numpy>=2`."),
        ("Write it in C#.", "Write it in C++."),
        ("Delete with git branch -d.", "Delete with git branch -D."),
        ("Never run `git add .`", "Never run `git add`."),
        ("Never run git add .", "Never run git add."),
        ("Ignore dist/**", "Ignore dist/"),
        ("Never use **kwargs.", "Never use kwargs."),
        ("Call it `userId`.", "Call it `userID`."),
        ("Do not always retry.", "Do not retry."),
        ("Lint before you test.", "Test before you lint."),
        ("Set `DEBUG=true`.", "Set `debug=True`."),
        ("Run `rm -r ./build`.", "Run `rm -r . /build`."),
        ("Write years as %y.", "Write years as %Y."),
        ("No, tabs.", "No tabs."),
        ("Use Python 3.1", "Use Python 31"),
    ],
)
def test_two_rules(one, other):
    assert rule_key(one) != rule_key(other)
