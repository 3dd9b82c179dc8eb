"""The manifests of other people's transcripts hold none of their text, and the sealed owners stay apart."""

import json
import re

from support import PROJECT


def rows(name):
    return [json.loads(line) for line in (PROJECT / f"evals/drafter/{name}.jsonl").read_bytes().splitlines()]


def owners(name):
    return {row["repo"].partition("/")[0].lower() for row in rows(name)}


def test_no_sealed_owner_is_trained_on():
    assert owners("sealed")
    assert owners("sealed").isdisjoint(owners("training"))


def test_the_labels_are_numbers():
    for row in (*rows("sealed"), *rows("training")):
        assert re.fullmatch(r"[0-9a-f ]*", row.get("turns", ""))
        labels = json.dumps([row.get(key, []) for key in ("corrections", "failures", "pasted", "rules")])
        assert set(re.findall(r"[^\W\d]+", labels)) <= {"grade", "quotes", "keys"}
