"""An edit carried over to a text that changed meanwhile. Each letter is a line."""

import pytest

from skillbank.api.edits import Edit, saved_like

MARKS = {"<": "<<<<<<< your edit", "=": "=======", ">": ">>>>>>> meanwhile"}


def lines(letters):
    return "".join(f"{MARKS.get(letter, letter)}\n" for letter in letters)


@pytest.mark.parametrize(
    ("mine", "now", "merged"),
    [
        ("aXc", "abc", "aXc"),
        ("abc", "aYc", "aYc"),
        ("aXc", "abYc", "aXYc"),
        ("aXc", "abY", "aXY"),
        ("ac", "aYbc", "aYc"),
        ("abcX", "abcY", "abcXY"),
        ("abcX", "abcXY", "abcXY"),
        ("abcYX", "abcX", "abcYX"),
        ("aXc", "aXc", "aXc"),
        ("aXc", "aYc", "a<X=Y>c"),
        ("aXc", "a", "a<Xc=>"),
    ],
)
def test_both_sides_stay(mine, now, merged):
    edit, notes = Edit(lines("abc"), lines(mine)).onto(lines(now))
    assert edit == Edit(lines(now), lines(merged))
    assert (bool(notes), "Both versions" in "".join(notes)) == (now != "abc", "<" in merged)


def test_line_endings_are_no_change():
    edit, notes = Edit("a\r\nb\r\n", "a\nX\n").onto("a\r\nb\r\n")
    assert (saved_like(b"a\r\nb\r\n", edit.text), notes) == (b"a\r\nX\r\n", [])
