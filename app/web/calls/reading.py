"""Calls that only look at the bank."""

from skillbank.api.govern import overview, provenance, stats
from skillbank.api.recall import queries
from skillbank.api.shapes import Json
from skillbank.bank.block.sync import present_block
from skillbank.router.recall import DEFAULT_BUDGET
from skillbank.web.calls.base import MAX_UPLOAD, Base
from skillbank.web.markdown import tree

_LIT = 16


class Reading(Base):
    def about(self) -> Json:
        store = self._store
        return {"project": store.repository.name, "max_upload": MAX_UPLOAD, "has_block": bool(present_block(store))}

    def cards(self, query: str, start: int, count: int = overview.CARDS) -> Json:
        return overview.cards(self._banks, query, start, count, clearance=self._clearance)

    def names(self) -> list[str]:
        skills = queries.list_skills(self._folder, clearance=self._clearance)
        return [skill["name"] for skill in skills if "withheld" not in skill]

    def skill(self, name: str) -> Json:
        skill = overview.details(self._banks, name, clearance=self._clearance)
        return skill if "withheld" in skill else {**skill, "body": tree(skill["body"])}

    def pulse(self, query: str, budget: int = DEFAULT_BUDGET) -> Json:
        bundle = queries.recall(self._folder, query, clearance=self._clearance, preview=True, budget=budget)
        return {**queries.pulse(self._folder, query, limit=_LIT, clearance=self._clearance), "bundle": bundle}

    def log(self, limit: int, name: str | None = None) -> list[Json]:
        return list(provenance.log(self._banks, name, limit)["commits"])

    def utility(self) -> list[Json]:
        return overview.utility_over_time(self._banks)

    def repeated(self) -> list[Json]:
        return overview.repeated(self._banks, clearance=self._clearance)

    def economy(self) -> Json:
        return stats.stats(self._folder, clearance=self._clearance)

    def usage(self) -> list[Json]:
        return overview.usage(self._banks, present_block(self._store))

    def archived(self) -> list[Json]:
        return overview.archived(self._banks)
