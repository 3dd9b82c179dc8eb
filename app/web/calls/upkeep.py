"""Calls that propose a change to skills that the bank has, or to the block in `AGENTS.md`."""

from collections.abc import Sequence
from dataclasses import replace

from skillbank.api.block import block_json, write_block
from skillbank.api.edits import Edit, saved_like
from skillbank.api.govern import actions, tidy
from skillbank.api.govern.admission import admission
from skillbank.api.proposal import put
from skillbank.api.shapes import Json
from skillbank.core.errors import InputError
from skillbank.web.calls.base import Base, Choices, chosen, pairs_json


class Upkeep(Base):
    def assess(self, name: str, verdict: str, note: str = "", words: Sequence[str] = ()) -> str:
        """As on the command line, an assessment is not asked about twice."""
        self._banks.skill(name)
        proposal = actions.assess(self._banks, name, verdict, note, words=words)
        return put(proposal, lambda _: True).review.change.reason

    def archive(self, name: str, note: str = "") -> Json:
        return self._offer(actions.archive(self._banks, name, note))

    def restore(self, name: str, choices: Choices = None) -> Json:
        return self._offer(actions.restore(self._banks, name, chosen(choices)))

    def merge(self, source: str, target: str, choices: Choices = None) -> Json:
        return self._offer(actions.merge(self._banks, source, target, chosen(choices)))

    def edit_skill(self, name: str, was: str, text: str, carry: bool = False) -> Json:
        """With `carry`, an edit of an earlier text is carried over to the present one, and not refused."""
        banks = self._banks
        skill = banks.skill(name)
        if skill.document.text != was and not carry:
            raise InputError(f"{name} has changed since this page showed it.")
        edit, notes = Edit(was, text).onto(skill.document.text)
        proposal = actions.edit(banks, skill, saved_like(skill.document.data, edit.text))
        return {**self._offer(replace(proposal, notes=notes)), "edit": vars(edit)}

    def suggestions(self) -> list[Json]:
        found = tidy.suggestions(self._banks)
        return [{"kind": each.kind, "name": each.name, "into": each.into, "why": each.why} for each in found]

    def suggested(self, kind: str, name: str, choices: Choices = None) -> Json:
        for each in tidy.suggestions(self._banks):
            if (each.kind, each.name) == (kind, name):
                return self._offer(each.prepare(chosen(choices)))
        raise InputError(f"{name} no longer needs that.")

    def lookalikes(self, choices: Choices = None) -> Json:
        proposal, pairs = tidy.settle_lookalikes(self._banks, chosen(choices))
        return {**self._offer(*filter(None, [proposal])), "pairs": pairs_json(pairs)}

    def block(self) -> Json:
        return block_json(self._store, self._banks)

    def write_block(self, digest: str) -> None:
        write_block(self._store, digest)

    def admit(self, name: str) -> Json:
        return self._offer(*filter(None, [admission(self._banks.skill(name))]))
