import json
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recalling import PNPM, as_json, found, put
from skillbank.api.recall import library
from skillbank.api.recall.queries import search
from skillbank.core.evidence import Evidence, StoredSource
from skillbank.router.index import Index
from support import smb


@pytest.fixture
def bank(repo):
    put(repo.root, "tooling", PNPM, "1. Use pnpm.\n\n## Causal links\n- `lockfile.yaml` drifts otherwise.\n")
    put(repo.root, "release", "Ships a build. Use when releasing.", "1. Check `lockfile.yaml`.\n", tags="ops, ci")
    put(repo.root, "testing", "Testing rules. Use when writing tests.", "1. Ask @Dana about `waitForIdle`.\n")
    return repo


def teach(repo, name, text, day="2020-01-01", transcript="sha256:0", **more):
    record = Evidence(text, "rule", day, "local", (StoredSource(transcript, 1, text),), **more)
    repo.write(f".agents/skills/{name}/{record.path}", record.to_file().data)


@pytest.mark.parametrize(
    ("query", "name", "why"),
    [
        ("Release", "release", "name Release"),
        ("#ops", "release", "tag #ops"),
        ("@dana", "testing", "entity @dana"),
        ("install a dependency", "tooling", "words install, dependency"),
        ("wait until idle", "testing", "words wait, idle"),
    ],
)
def test_a_hit_says_why(bank, query, name, why):
    best = as_json("search", query)["hits"][0]
    assert (best["name"], best["why"][0]) == (name, why)


def test_each_line_of_standard_input_gets_one_answer(bank):
    lines = smb("search", "--json", "-", stdin=b'\xef\xbb\xbfpnpm\r\n\n"NEAR( \xff*\n').stdout.splitlines()
    assert [len(json.loads(line)["hits"]) for line in lines] == [1, 0, 0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.text(st.characters() | st.sampled_from('"*^:(@#-\ud800')))
def test_no_query_is_syntax(bank, query):
    assert all(0 <= hit["score"] <= 1 for hit in search(bank.root, f"pnpm {query}")["hits"])


def test_a_script_without_spaces_is_found(bank):
    put(bank.root, "database", "数据库迁移的规则")
    assert found("如何迁移数据") == ["database"]


@pytest.mark.parametrize("others", [1, 200])
def test_relevance_means_the_same_in_a_small_bank_and_a_large_one(repo, others):
    put(repo.root, "tooling", PNPM)
    for number in range(others):
        put(repo.root, f"other-{number}", f"Writing reports on topic{number}. Use when asked for one.")
    assert as_json("search", "install the dependencies with pnpm, not npm")["hits"][0]["level"] == "high"
    assert {hit["level"] for hit in as_json("search", "write a poem about autumn")["hits"]} == {"noise"}


def test_each_boost_breaks_a_tie(repo, monkeypatch):
    names = ["a", "fresh", "golang", "tagged", "used", "useful"]
    for name in names:
        put(repo.root, name, "Formatting rules.", domain="style" if name == "tagged" else name)
    repo.write("service/go.mod", "")
    teach(repo, "fresh", "Do it.", str(date.today()))
    monkeypatch.setattr(library, "utilities", lambda root, today: {"useful": 0.9})
    found("formatting")
    Index(repo.root / ".git/smb/index.sqlite").record_use(["used"], date.today() - timedelta(1))
    assert found("formatting", "--tag", "style") == ["tagged", "useful", "golang", "fresh", "used", "a"]


def test_the_encoder_is_asked_only_when_words_are_unsure_and_once_for_each_skill(bank, monkeypatch):
    np, asked = pytest.importorskip("numpy"), []

    class Encoder:
        def encode(self, texts):
            asked.extend(texts)
            return np.array([[1.0, 0] if "release" in text or "go live" in text else [0, 1.0] for text in texts])

    monkeypatch.setattr(library, "load_encoder", Encoder)
    assert (found("@dana"), found("installing dependencies with pnpm")[0], asked) == (["testing"], "tooling", [])
    for _ in range(2):
        assert [(hit["name"], hit["why"]) for hit in as_json("search", "go live")["hits"]] == [
            ("release", ["meaning 1.00"])
        ]
    assert len(asked) == 2 * 3 + 2


def test_pulse_walks_each_kind_of_edge_weaker_at_each_hop(bank):
    put(bank.root, "docs", "House style.", "1. Ask @Dana.\n")
    put(bank.root, "specs", "Testing rules for browsers.")
    teach(bank, "testing", "Wait.", transcript="sha256:1")
    teach(bank, "tooling", "Use pnpm.", transcript="sha256:1")
    paths = {path["name"]: path for path in as_json("pulse", "@waitForIdle")["paths"]}
    assert {name: [step["edge"] for step in path["steps"][1:]] for name, path in paths.items()} == {
        "testing": [],
        "docs": ["entity"],
        "specs": ["semantic"],
        "tooling": ["temporal"],
        "release": ["temporal", "causal"],
    }
    assert paths["testing"]["score"] > paths["tooling"]["score"] > paths["release"]["score"]
    assert len(as_json("pulse", "@waitForIdle", "--hops", 0)["paths"]) == 1


def test_a_superseded_rule_is_a_temporal_edge(bank):
    teach(bank, "testing", "Use jest.", transcript="sha256:1")
    teach(bank, "release", "Use vitest.", transcript="sha256:2", supersedes="Use jest.")
    assert "-[temporal: had a rule superseded by]-> release" in smb("pulse", "@dana").stdout
