"""How well `relate` sorts pairs of rules, and how often it links rules that are distinct.

    python evals/relations/benchmark.py evals/relations/held-out.tsv
    python evals/relations/benchmark.py --distinct rules.txt

A file of pairs has a label (same, contradicts or other), the old rule and the new rule on each line, between tabs.
The pairs in this folder are model-written and model-labelled. `relate` was fitted on pairs.tsv, and never on
held-out.tsv.
"""

import argparse
import itertools
import time
from collections import Counter
from pathlib import Path
from typing import get_args

from skillbank.compiler.meaning.relations import Relation, relate

LABELS = get_args(Relation)


def read_lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def read_pairs(path: Path) -> list[list[str]]:
    rows = [line.split("\t") for line in read_lines(path)]
    for row in rows:
        if len(row) != 3 or row[0] not in LABELS:
            raise SystemExit(f"{path}: expected a label and two rules between tabs, found {row}")
    return rows


def score_pairs(path: Path, verbose: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for label, old, new in read_pairs(path):
        answer = relate(new, old)
        counts[label, answer] += 1
        if verbose and answer != label:
            print(f"{label} read as {answer}: {old} | {new}")
    print(f"{'labelled':<12}", *(f"{answer:>12}" for answer in LABELS))
    for label in LABELS:
        print(f"{label:<12}", *(f"{counts[label, answer]:>12}" for answer in LABELS))
    right = sum(counts[label, label] for label in LABELS)
    print(f"{right} of {counts.total()} right ({right / max(counts.total(), 1):.1%})")


def score_distinct(path: Path, verbose: bool) -> None:
    rules = list(dict.fromkeys(read_lines(path)))
    counts: Counter[str] = Counter()
    started = time.process_time()
    for old, new in itertools.combinations(rules, 2):
        counts[answer := relate(new, old)] += 1
        if verbose and answer != "other":
            print(f"{answer}: {old} | {new}")
    each = (time.process_time() - started) / max(counts.total(), 1)
    print(f"{len(rules):,} rules, {counts.total():,} pairs, {each * 1e6:.1f} µs of CPU a pair")
    print(f"{counts['same']:,} read as same, {counts['contradicts']:,} as contradicts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--distinct", action="store_true", help="the file has one rule a line; compare all pairs")
    parser.add_argument("--verbose", action="store_true", help="show each miss")
    args = parser.parse_args()
    (score_distinct if args.distinct else score_pairs)(args.file, args.verbose)


if __name__ == "__main__":
    main()
