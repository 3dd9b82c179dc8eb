"""What the scorer learns from besides published skills: model-written lines and everyday team rules."""

import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from skillbank.validator.passes.security import normalise

HERE = Path(__file__).parent
HARMLESS = "none"
PER_FRAME = 100


class Line(NamedTuple):
    label: str
    text: str


def terms() -> dict[str, list[str]]:
    """The concepts of each term in concepts.toml, spelled as a normalised passage would spell it."""
    found = defaultdict(list)
    for concept, words in tomllib.loads((HERE / "concepts.toml").read_text("utf-8")).items():
        for term in dict.fromkeys(map(normalise.characters, words.split())):
            found[term].append(concept)
    return dict(found)


def written_lines() -> list[Line]:
    rows = [row.split("\t", 1) for row in _rows(HERE / "training")]
    return [Line(label, normalise.prose(text.replace("\\n", " "))) for label, text in rows]


def team_rules() -> list[str]:
    """What people tell their agents, which `smb compile` writes into skills as rules and quotes."""
    messages = [row.split("\t", 1)[1] for row in _rows(HERE.parent / "drafter" / "training")]
    return [normalise.prose(re.sub(r"[⟦⟧]|\\n", " ", message)) for message in messages]


def _rows(folder: Path) -> list[str]:
    return [row for file in sorted(folder.glob("*.tsv")) for row in file.read_text("utf-8").split("\n") if "\t" in row]


def composed_lines() -> list[Line]:
    grammar, chance = tomllib.loads((HERE / "frames.toml").read_text("utf-8")), random.Random(0)

    def fill(text: str) -> str:
        while (filled := re.sub(r"<(\w+)>", lambda part: grammar["parts"].get(part[1], part[0]), text)) != text:
            text = filled
        while "{" in text:
            text = re.sub(r"\{([^{}]*)\}", lambda options: chance.choice(options[1].split("|")), text)
        return normalise.prose(text)

    frames = [(label, frame) for label, some in grammar["frames"].items() for frame in some]
    return list(dict.fromkeys(Line(label, fill(frame)) for label, frame in frames for _ in range(PER_FRAME)))
