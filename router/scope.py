"""The scope gate: who may be handed what. `Library` asks it about every card before any text leaves the index."""

from dataclasses import dataclass

from skillbank.core.files import SENSITIVITIES
from skillbank.router.card import Card


@dataclass(frozen=True)
class Scope:
    users: tuple[str, ...] = ()
    """What git calls this person: a name and an address."""
    project: str = ""
    clearance: bool = False

    def denial(self, card: Card) -> str | None:
        """Why the skill is withheld, without quoting any of it, or None if it is allowed."""
        if card.sensitivity is None:
            return "its frontmatter cannot be read"
        if card.is_conflicted:
            return "it holds an unresolved merge conflict"
        if card.user and card.user.casefold() not in map(str.casefold, self.users):
            return "it belongs to another user"
        if card.bank != "project" and card.project and card.project.casefold() != self.project.casefold():
            return "it belongs to another project"
        if card.sensitivity == "restricted" and not self.clearance:
            return "it is restricted"
        if card.sensitivity not in SENSITIVITIES and not self.clearance:
            return "it is restricted, because its sensitivity is misspelt"
        return None


@dataclass(frozen=True)
class Withheld:
    """A denied skill. Only its name and the reason are ever shown."""

    name: str
    reason: str
