"""What the index knows of a skill or a note."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skillbank.core.text import one_line
from skillbank.core.tokens import estimate_tokens

NOTES = "notes"
"""The `bank` of a note's card."""


@dataclass(frozen=True)
class Card:
    bank: str
    name: str
    description: str = ""
    abstract: str = ""
    sensitivity: str | None = "internal"
    """None if the frontmatter cannot be read, so that nobody knows whom the skill is for."""
    user: str = ""
    project: str = ""
    domain: str = ""
    tags: Sequence[str] = ()
    entities: Sequence[str] = ()
    causes: Sequence[str] = ()
    """The entities that its reasons and causal links name."""
    replaced: Sequence[str] = ()
    """Digests of the older rules that its rules replaced."""
    rules: Sequence[str] = ()
    """Digests of the rules that it learned."""
    transcripts: Sequence[tuple[str, int]] = ()
    """The digest of each conversation that it was learned from, and its tokens, or 0 if those are not known."""
    learned: str = ""
    """The day of its latest lesson."""
    pinned: Sequence[str] = ()
    pinned_by_hand: Sequence[str] = ()
    """Those of `pinned` that have no evidence."""
    tokens: int = 0
    is_conflicted: bool = False
    """Whether it holds the markers of an unresolved merge."""

    @property
    def listed_tokens(self) -> int:
        """Of its name and description, which an agent always has."""
        return estimate_tokens(f"{self.name}: {self.description}")


class Rule(NamedTuple):
    """A rule or a procedure that can be recalled without the rest of its skill."""

    text: str
    is_taught: bool
    subjects: Sequence[str] = ()
    """Of one that was taught."""


class Contents(NamedTuple):
    card: Card
    body: str = ""
    rules: Sequence[Rule] = ()


def handle(text: str) -> str:
    """The form in which names, tags and entities are compared."""
    return one_line(text).casefold().lstrip("@#")
