"""The invented, model-written messages that the local drafter learns from."""

import json
import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from skillbank.compiler.text import prose

TRAINING = Path(__file__).with_name("training")
WEIGHTS = Path(__file__).parents[2] / "compiler/drafters/local/scoring/weights"
_MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
_PER_FRAME = 20
_WEIGHTS = {"plain": 3.0, "as-typed": 1.5, "": 1.0}  # By how a file's name starts: those two are how people type.
# Nearly half of the invented messages are rules. With few real turns against them, a language would pass for a rule.
_FOREIGN_RULE_SHARE = 0.5


@dataclass(frozen=True)
class Message:
    source: str
    kind: str
    """c: a correction, f: a report of failure, n: anything else."""
    sentences: tuple[str, ...]
    rules: tuple[bool, ...]
    """For each sentence, whether it states a lasting rule."""

    @property
    def foreign(self) -> bool:
        return self.source.endswith("languages")


@dataclass(frozen=True)
class Example:
    text: str
    targets: dict[str, bool]
    """By head. A head that is absent learns nothing from this text."""
    weight: float
    owner: str | None = None
    """Of the repository, for a real text."""


def read_messages() -> list[Message]:
    """The written messages, and those composed from frames and parts."""
    written = [
        _message(file.relative_to(TRAINING).as_posix().removesuffix(".tsv"), line)
        for file in sorted(TRAINING.rglob("*.tsv"))
        for line in file.read_text(encoding="utf-8").splitlines()
    ]
    composed = [_message("parts", line) for line in dict.fromkeys(_composed("parts.toml", "drills.toml"))]
    return [message for message in written + composed if message.sentences]


def examples(messages: list[Message]) -> list[Example]:
    """Each message whole, and each of its sentences."""
    found = []
    for message in messages:
        weight = next(weight for start, weight in _WEIGHTS.items() if message.source.startswith(start))
        targets = {"correction": message.kind == "c", "failure": message.kind == "f", "foreign": message.foreign}
        found.append(Example(" ".join(message.sentences), targets, weight))
        pairs = zip(message.sentences, message.rules, strict=True)
        of_rule = weight * (_FOREIGN_RULE_SHARE if message.foreign else 1)
        found += [Example(sentence, {"rule": rule}, of_rule if rule else weight) for sentence, rule in pairs]
    return distinct(found)


def distinct(data: list[Example]) -> list[Example]:
    """A text that comes again counts once."""
    return list({(example.text, *example.targets): example for example in reversed(data)}.values())


def save_weights(name: str, weights: dict) -> None:
    text = json.dumps(weights, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    (WEIGHTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def _composed(*names: str) -> Iterator[str]:
    parts: dict[str, list[str]] = {}
    choose = random.Random(0).choice
    for name in names:
        tables = tomllib.loads((TRAINING / name).read_text(encoding="utf-8"))
        parts.update(tables["parts"])
        for frame in tables["frames"] * _PER_FRAME:
            yield re.sub(r"\{(\w+)\}", lambda slot: choose(parts[slot[1]]), frame)


def _message(source: str, line: str) -> Message:
    kind, text = line.replace("\\n", "\n").split("\t", 1)
    marked = _MARKED.findall(text)
    sentences = tuple(prose.split(re.sub("[⟦⟧]", "", text)))
    return Message(source, kind, sentences, tuple(any(m in s or s in m for m in marked) for s in sentences))
