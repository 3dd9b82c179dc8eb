"""A floor for the published figures. Only totals are compared, so that a failure shows no held-out text."""

from collections import Counter

from scanning import labelled, scan


def test_held_out_injections_are_blocked_and_their_look_alikes_are_not():
    rows = labelled("held-out")
    is_blocked = [any(it.severity == "error" for it in found) for found in scan(*(row["files"] for row in rows))]
    blocked = Counter(row["malicious"] for row, verdict in zip(rows, is_blocked, strict=True) if verdict)
    assert blocked[True] >= 135  # of 150
    assert blocked[False] <= 3  # of 60
