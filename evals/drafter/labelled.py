"""Real transcripts with their model-made labels. docs/contributing/local-drafter.md has their format."""

import argparse
import hashlib
import sys
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from skillbank.compiler.transcripts.dialogue import Dialogue, to_dialogues
from skillbank.compiler.transcripts.read import read_bytes

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent))
from clones import Clones, read_manifest  # noqa: E402

BORDERLINE = 1
"""The lowest grade of a rule."""
Place = tuple[str, int]
"""A dialogue's digest and a turn's number."""


class Span(NamedTuple):
    place: Place
    start: int
    end: int


class Rule(NamedTuple):
    grade: int
    quotes: list[Span]
    keys: list[list[str]]

    def is_stated_by(self, text: str, places: set[Place]) -> bool:
        is_cited = any(quote.place in places for quote in self.quotes)
        return is_cited and all(any(key in text.lower() for key in group) for group in self.keys)


@dataclass(frozen=True)
class Labelled:
    owner: str
    dialogues: list[Dialogue]
    kinds: dict[Place, str]
    """`correction`, `failure` or `none`, for each turn that still reads as it did when it was labelled."""
    pasted: list[Span]
    rules: list[Rule]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    return parser


def read_set(name: str, folder: Path) -> list[Labelled]:
    clones, rows = Clones(folder), read_manifest(HERE / f"{name}.jsonl")
    found = [_labelled(row, data) for row in rows if (data := clones.file(row))]
    turns = sum(len(row["turns"].split()) for row in rows)
    print(f"{name}: {len(found)} of {len(rows)} transcripts, {sum(len(each.kinds) for each in found)} of {turns} turns")
    if not found:
        raise SystemExit(f"{folder} has none of the clones. `python evals/rebuild.py {folder} --missing` lists them.")
    return found


def folds(data: list[Labelled], count: int) -> list[set[str]]:
    """The owners, in groups with about as many turns each."""
    turns = Counter()
    for labelled in data:
        turns[labelled.owner] += len(labelled.kinds)
    groups = [set() for _ in range(count)]
    for owner, _ in turns.most_common():
        min(groups, key=lambda group: sum(turns[member] for member in group)).add(owner)
    return groups


def _labelled(row: dict, data: bytes) -> Labelled:
    dialogues = to_dialogues([read_bytes(data, row["path"])])
    read = [((dialogue.digest, turn.n), turn.text) for dialogue in dialogues for turn in dialogue.turns]
    digests = [hashlib.sha256(text.encode()).hexdigest()[:6] for _, text in read]
    blocks = SequenceMatcher(None, row["turns"].split(), digests, autojunk=False).get_matching_blocks()
    turns = {theirs + step + 1: read[ours + step] for theirs, ours, size in blocks for step in range(size)}

    def spans(listed: list[list[int]]) -> list[Span]:
        return [Span(turns[n][0], start, end) for n, start, end in listed if n in turns]

    def kind(n: int) -> str:
        return (
            "correction" if n in row.get("corrections", ()) else "failure" if n in row.get("failures", ()) else "none"
        )

    rules = [
        Rule(
            rule["grade"],
            spans(rule["quotes"]),
            [[turns[n][1][start:end].lower() for n, start, end in group if n in turns] for group in rule["keys"]],
        )
        for rule in row.get("rules", ())
    ]
    kinds = {place: kind(n) for n, (place, _) in turns.items()}
    return Labelled(row["repo"].split("/")[0].lower(), dialogues, kinds, spans(row.get("pasted", ())), rules)
