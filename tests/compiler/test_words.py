import pytest

from skillbank.compiler.text.entities import entities
from skillbank.core.words import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always run the tests", "running a test"),
        ("committed dependencies", "commit dependency"),
        ("optimise", "optimized"),
        ("configuración", "CONFIGURACION"),
        ("тесты", "тест"),
    ],
)
def test_forms_of_a_word_share_a_term(one, other):
    assert terms(one) == terms(other) != frozenset()


def test_filler_has_no_terms():
    assert not terms("No, don't do that!")


def test_scripts_without_spaces_have_terms():
    assert {"测试", "pytest"} <= terms("测试用pytest")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Use PNPM, not npm; pnpm is faster.", ["PNPM", "npm"]),
        ("Edit openapi.yaml and run `pnpm gen`.", ["openapi.yaml", "pnpm gen"]),
        ("Keep .env out of src/config and dist/.", [".env", "src/config", "dist/"]),
        ("Ask @Billing about getUser, API_KEY and --force.", ["@Billing", "getUser", "API_KEY", "--force"]),
        ("We use black with Flask.", ["black", "Flask"]),
        ("npmではなくpnpmを使う", ["npm", "pnpm"]),
        ("NEVER make it black and/or red, e.g. today.Thanks", []),
        ("See https://example.com/a.md or mail me@example.com about v1.2.3 and 3.11.", []),
    ],
)
def test_entities(text, names):
    assert entities(text) == names
