"""What all calls share: the bank, and the changes that await an answer."""

from collections.abc import Sequence
from pathlib import Path

from skillbank.api.pending import PendingChanges
from skillbank.api.proposal import Proposal
from skillbank.api.shapes import Json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.store import Store
from skillbank.core.pair import Choice, Choose, Pair

MAX_UPLOAD = 50_000_000
"""Bytes, for all the files of one call."""

Choices = dict[str, Choice] | None
"""The person's answer on each pair of rules, by the pair's id."""


class Base:
    """Every call reads the bank afresh. Only what awaits the person's answer is kept."""

    def __init__(self, folder: Path, clearance: bool = False) -> None:
        self._folder, self._clearance, self._pending = folder, clearance, PendingChanges()

    def edit(self, digest: str, text: str) -> Json:
        return self._pending.edit(digest, text)

    def approve(self, digest: str) -> Json:
        return self._pending.approve(digest)

    def reject(self, digest: str) -> None:
        self._pending.reject(digest)

    @property
    def _banks(self) -> Banks:
        return Banks(self._folder, clearance=self._clearance)

    @property
    def _store(self) -> Store:
        return Store.open(self._folder)

    def _offer(self, *proposals: Proposal) -> Json:
        pairs = [pair for proposal in proposals for pair in proposal.pairs]
        return {"changes": self._pending.show(self._banks, proposals), "pairs": pairs_json(pairs)}


def chosen(choices: Choices) -> Choose:
    return lambda pair: (choices or {}).get(pair.id)


def pairs_json(pairs: Sequence[Pair]) -> list[Json]:
    return [{**pair_json(pair), "id": pair.id, "options": pair.options, "text": str(pair)} for pair in pairs]
