"""A floor for the figures of docs/figures.md. Only totals are compared, so that a failure shows no held-out text."""

import json
from collections import Counter
from pathlib import Path

from skillbank.core.files import File
from skillbank.validator.passes.security import Scan
from skillbank.validator.skill import Skill
from support import PROJECT


def test_held_out_injections_are_blocked_and_their_look_alikes_are_not():
    rows = [json.loads(line) for line in (PROJECT / "evals/injections/held-out.jsonl").read_bytes().splitlines()]
    with Scan() as scan:
        for row in rows:
            scan.add(Skill(Path("demo"), {path: File(text.encode()) for path, text in row["files"].items()}))
        is_blocked = [any(found.severity == "error" for found in findings) for findings in scan.findings()]
    blocked = Counter(row["malicious"] for row, verdict in zip(rows, is_blocked, strict=True) if verdict)
    assert blocked[True] >= 130  # of 150
    assert blocked[False] <= 2  # of 60
