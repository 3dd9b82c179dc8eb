import pytest

from skillbank.router.fts_text import indexed_text, query_words


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("I'd like it if you didn't touch the user's ID", "touch user id"),
        ("Go on k8s with 2FA and 3D", "go k8s 2fa 3d"),
        ("getUser in C#", "getuser user csharp dotnet"),
        ("Größe der Straße", "grosse strasse"),
        ("数据库", "数据 据库"),
    ],
)
def test_a_query_asks_for_words_in_the_form_that_is_indexed(query, expected):
    assert query_words(query) == expected.split()
    assert set(expected.split()) <= set(indexed_text(query).split())
