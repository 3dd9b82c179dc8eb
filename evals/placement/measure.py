"""How often the local drafter files a rule under a subject that a model, labelling blind, would accept.

python evals/placement/measure.py FOLDER [--misses]

FOLDER holds labels.jsonl, with each transcript's rules. labels.tsv here names a rule by its transcript and its index.
"""

import argparse
import json
from pathlib import Path

from skillbank.compiler.subjects.choose import subject_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list those of the tuning owners")
    args = parser.parse_args()
    rows = map(json.loads, (args.folder / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    rules = {row["id"]: row["rules"] for row in rows}
    results: dict[str, list[bool]] = {}
    for line in Path(__file__).with_name("labels.tsv").read_text(encoding="utf-8").splitlines():
        transcript, index, owners, accepted = line.split("\t")
        rule = rules[transcript][int(index)]["rule"]
        chosen = subject_of(rule).name
        results.setdefault(owners, []).append(chosen in accepted.split())
        if args.misses and owners == "tuning" and chosen not in accepted.split():
            print(f"{chosen}, not {accepted}: {rule}")
    for owners, right in sorted(results.items()):
        print(f"{owners} owners: {sum(right)} of {len(right)} ({sum(right) / len(right):.2f})")


if __name__ == "__main__":
    main()
