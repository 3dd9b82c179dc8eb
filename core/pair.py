"""Two rules that met, and what became of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from skillbank.core.evidence import digest_of

Choice = Literal["both", "replace", "same"]
"""Keep both rules, let the new one replace the old, or take the new one as evidence for the old."""


@dataclass(frozen=True)
class Pair:
    new: str
    old: str
    where: str
    """The skill, or the instruction file, that holds the old rule."""
    choice: Choice = "both"
    by: Literal["person", "words", "model"] | None = None
    """Who chose: the person when asked, their own later words, or a model. None if nobody did."""
    options: tuple[Choice, ...] = ("both", "replace", "same")
    origin: str | None = None
    """The skill that holds the new rule, if it is in one yet."""

    @property
    def id(self) -> str:
        return digest_of("\0".join([self.new, self.old, self.where]))

    def put_to(self, choose: "Choose") -> "Pair":
        choice = choose(self)
        return replace(self, choice=choice, by="person") if choice and choice in self.options else self

    def __str__(self) -> str:
        old = f'"{self.old}" in {self.where}'
        if self.choice == "replace":
            return f'Replaces "{self.old}" with "{self.new}" in {self.where}'
        if self.choice == "same":
            return f'Takes "{self.new}" as the same rule as {old}'
        return f'Keeps both "{self.new}" and {old}, which look alike'


Choose = Callable[[Pair], Choice | None]
"""Asks the person about a pair. None means that nobody answered, so both rules stay."""


def ask_nobody(_: Pair) -> None:
    return None
