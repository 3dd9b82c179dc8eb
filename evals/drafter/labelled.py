"""Folders of real transcripts, each with its `labels.jsonl`, whose format is in docs/local-drafter.md."""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from messages import Example

from skillbank.compiler.drafters.local.scoring.signals import opening_of
from skillbank.compiler.text import prose
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn, to_dialogues
from skillbank.compiler.transcripts.read import read_file
from skillbank.core.text import squash

FOLDS = 4
_SHORT_TURN = 6  # In sentences. Those of a longer turn weigh less, or a few pasted briefs would decide everything.


@dataclass(frozen=True)
class Labelled:
    owner: str
    dialogues: list[Dialogue]
    turns: dict[tuple[str, int], dict]
    """The label of each turn, by its dialogue's digest and its number."""
    rules: list[dict]

    def rules_stated(self, text: str, digest: str, turn: int) -> list[int]:
        """Which rules a lesson with this text, taken from this turn, states."""
        number, text = self.turns.get((digest, turn), {}).get("n"), text.lower()
        return [
            index
            for index, rule in enumerate(self.rules)
            if number in rule["turns"] and all(any(key in text for key in group) for group in rule["keys"])
        ]


def from_command_line(description: str | None) -> list[Labelled]:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    return [labelled for folder in parser.parse_args().folders for labelled in read_labelled(folder)]


def read_labelled(folder: Path) -> list[Labelled]:
    found = []
    for row in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        dialogues = to_dialogues([read_file(folder / row["file"])])
        read = [(dialogue.digest, turn) for dialogue in dialogues for turn in dialogue.turns]
        found.append(Labelled(row["repo"].split("/")[0], dialogues, _match(read, row["turns"]), row["rules"]))
    return found


def real_examples(data: list[Labelled]) -> list[Example]:
    """The opening of each turn, and each sentence. A text that comes again counts once."""
    found: dict[tuple[str, bool], Example] = {}
    for labelled in data:
        for dialogue in labelled.dialogues:
            for turn in dialogue.turns:
                for example in _examples(labelled, dialogue.digest, turn):
                    found.setdefault((example.text, "rule" in example.targets), example)
    return list(found.values())


def folds(data: list[Labelled]) -> list[set[str]]:
    """The owners, in groups with about as many turns each."""
    turns = Counter()
    for labelled in data:
        turns[labelled.owner] += len(labelled.turns)
    groups = [set() for _ in range(FOLDS)]
    for owner, _ in turns.most_common():
        min(groups, key=lambda group: sum(turns[member] for member in group)).add(owner)
    return groups


def _examples(labelled: Labelled, digest: str, turn: Turn) -> Iterator[Example]:
    label, sentences = labelled.turns.get((digest, turn.n)), prose.sentences(turn)
    if not (label and sentences):
        return
    targets = {"failure": label["kind"] == "failure"}
    if not targets["failure"]:  # "Still broken" may go either way.
        targets["correction"] = label["kind"] == "correction"
    yield Example(opening_of(sentences), targets, 1.0, labelled.owner)
    weight = min(1.0, math.sqrt(_SHORT_TURN / len(sentences)))
    for sentence in sentences:
        yield Example(sentence, {"rule": bool(labelled.rules_stated(sentence, digest, turn.n))}, weight, labelled.owner)


def _match(read: list[tuple[str, Turn]], labels: list[dict]) -> dict[tuple[str, int], dict]:
    ours = [squash(turn.text[:200])[:30] for _, turn in read]
    theirs = [squash(label["text"][:200])[:30] for label in labels]
    return {
        (read[at + step][0], read[at + step][1].n): labels[label_at + step]
        for at, label_at, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        for step in range(size)
    }
