"""Calls that import and export."""

import secrets
from base64 import b64decode, b64encode

from skillbank.api import shipping
from skillbank.api.importing import propose_import
from skillbank.api.shapes import Json
from skillbank.core.change import Change
from skillbank.core.errors import InputError
from skillbank.ship.importing import Choice as OnClash
from skillbank.ship.sources import Source, read_source, read_upload
from skillbank.web.calls.base import Base, Choices, chosen


class Sharing(Base):
    _source: tuple[str, Source] | None = None
    """The latest, with its key, so that it is not fetched again for each choice."""

    def open_source(self, source: str) -> str:
        return self._keep(read_source(source))

    def open_zip(self, name: str, data: str) -> str:
        return self._keep(self._upload(name, data))

    def import_plan(self, key: str, clashes: dict[str, OnClash], choices: Choices = None) -> Json:
        """`clashes` say what to do about each name that is `taken`."""
        if self._source is None or self._source[0] != key:
            raise InputError("This import is no longer open. Choose its zip or folder again.")
        source, taken = self._source[1], list[str]()

        def on_clash(change: Change) -> OnClash | None:
            taken.append(change.name)
            return clashes.get(change.name)

        proposed = propose_import(self._store, source, (), on_clash, chosen(choices))
        about = {"origin": source.origin, "unchanged": proposed.plan.unchanged, "notes": proposed.plan.notes}
        return {**self._offer(*proposed.proposals), **about, "taken": taken, "total": len(source.skills)}

    def approve_imports(self, digests: list[str]) -> Json:
        return self._pending.approve_imports(digests)

    def import_source(self, source: str, on_clash: OnClash | None, choices: Choices = None) -> Json:
        return self._import_at_once(read_source(source), on_clash, choices)

    def import_zip(self, name: str, data: str, on_clash: OnClash | None, choices: Choices = None) -> Json:
        return self._import_at_once(self._upload(name, data), on_clash, choices)

    def export(self, names: list[str], quotes: bool) -> Json:
        export = shipping.export_skills(self._store, None, names, quotes=quotes)
        zipped = None if export.blocked else b64encode(export.zip()).decode()
        return {**shipping.export_json(export), "redacted_lines": shipping.redacted_lines(export), "zip": zipped}

    def _upload(self, name: str, data: str) -> Source:
        return read_upload(name, b64decode(data), self._store.repository.state_dir / "uploads")

    def _keep(self, source: Source) -> str:
        self._source = secrets.token_hex(8), source
        return self._source[0]

    def _import_at_once(self, source: Source, on_clash: OnClash | None, choices: Choices) -> Json:
        proposed = propose_import(self._store, source, (), lambda _: on_clash, chosen(choices))
        plan = proposed.plan
        clashes = [f"Your own {name} differs. Choose what to do where a name is taken." for name in plan.clashes]
        same = [f"Nothing new in {', '.join(plan.unchanged)}."] if plan.unchanged else []
        return {**self._offer(*proposed.proposals), "notes": [*plan.notes, *clashes, *same]}
