import pytest

from skillbank.compiler.subjects.choose import SUBJECTS, subject_of
from skillbank.core.tables import read_table
from skillbank.core.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        ("Use pnpm, not npm.", "build-tooling"),
        ("To change the generated client, edit `openapi.yaml` and run `pnpm gen`.", "build-tooling"),
        ("Do not edit the generated client by hand.", "build-tooling"),
        ("Run the tests before committing.", "testing"),
        ("Commit only when asked.", "git-workflow"),
        ("Keep your answers short.", "working-style"),
        ("Los botones llevan el color de la marca.", "ui-design"),
        ("Миграции пишем руками.", "database"),
        ("部署前先备份。", "deployment"),
        ("Use SWR for data fetching.", "api-design"),
        ("Always write real tests.", "testing"),
        ("Flurbs are 1 and zorks are 0.", "project-conventions"),
        ("", "project-conventions"),
    ],
)
def test_a_rule_goes_where_a_person_would_look(rule, name):
    assert subject_of(rule) is SUBJECTS[name]


@pytest.mark.parametrize("subject", SUBJECTS.values(), ids=SUBJECTS)
def test_a_description_leaves_room_for_keywords(subject):
    assert estimate_tokens(f"{subject.what}. Use when {subject.use}.") < 50


def test_every_subject_but_the_fallback_has_cues():
    assert read_table("compiler.subjects", "cues").keys() == SUBJECTS.keys() - {"project-conventions"}
