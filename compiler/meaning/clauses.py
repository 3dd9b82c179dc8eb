"""A rule cut into runs of words that have one stance each."""

import re
from dataclasses import dataclass, field
from functools import cache

from skillbank.compiler.meaning.vocabulary import WEIGHTY, vocabulary
from skillbank.core.tables import read_table
from skillbank.core.words import stem

_REMOVALS = (stem("delete"), stem("hide"))
_SUBORDINATE = ("when", "before", "after", "unless", "without", "reason")
# These complete a negation instead of undoing it: "ne ... pas", "never ... no more".
_ECHOES = ("pas", "jamais", "nunca", "nothing", "never", "не")


@dataclass
class Clause:
    opener: str = "clause"
    """The mark of grammar.toml that began it."""
    negative: bool = False
    only: bool = False
    permits: bool = False
    ideas: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    scope: list[str] = field(default_factory=list)
    joined: list[str] = field(default_factory=list)
    """What follows an "and" or an "or"."""
    removal: list[str] = field(default_factory=list)
    """A verb that was read as a negation: "remove dead code" says what "no dead code" says."""
    slot: str = ""
    joining: bool = False

    @property
    def prohibits(self) -> bool:
        return self.negative != bool(self.removal)

    def add(self, idea: str) -> None:
        if idea in _REMOVALS and not self.ideas and self.opener not in _SUBORDINATE:
            self.negative = not self.negative
            self.removal.append(idea)
            return
        self.ideas.append(idea)
        if self.joining:
            self.joined.append(idea)
        if self.slot == "choice":
            self.choices.append(idea)
        elif self.slot == "topic":
            self.scope.append(idea)

    def mark(self, mark: str, word: str) -> None:
        if mark == "forbid":
            self.negative = not self.negative or word in _ECHOES
        elif mark == "where":
            # "Logs go in /var" names a choice; "use tabs in Go" and "no mocks in tests" name a scope.
            chosen = any(vocabulary().weight(idea) > WEIGHTY for idea in self.choices)
            self.slot = "topic" if chosen or self.negative or not self.ideas else "choice"
        elif mark in ("choice", "topic", "prefer"):
            self.slot = "topic" if mark == "topic" else "choice"
        self.joining = mark == "join"
        self.only |= mark == "only"
        self.permits |= mark == "permit"
        self.negative |= mark == "replace"


def clauses(text: str) -> list[Clause]:
    for pattern, meaning in _rewrites():
        text = pattern.sub(meaning, text)
    found = [Clause()]
    awaited: dict[str, str] = {}
    for word, mark, idea in vocabulary().read(text):
        clause = found[-1]
        if word in awaited and clause.ideas:
            mark, awaited = awaited[word], {}
        elif mark == "prefer":
            awaited = dict.fromkeys(("over", "to", "than"), "contrast")
        elif mark == "replace":
            awaited = dict.fromkeys(("with", "to", "for"), "clause")
        elif word == "and" and clause.opener == "contrast":
            mark = "clause"
        if mark in ("clause", "contrast", "then", *_SUBORDINATE):
            found.append(Clause(mark, negative=mark == "contrast"))
        elif mark:
            clause.mark(mark, word)
        elif idea:
            clause.add(idea)
    return [clause for clause in found if clause.ideas or clause.removal]


@cache
def _rewrites() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(pattern, re.IGNORECASE), meaning)
        for pattern, meaning in read_table("compiler.meaning", "grammar")["rewrites"].items()
    ]
