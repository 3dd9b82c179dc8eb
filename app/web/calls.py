"""What the page may ask for. Each public method of `Calls` is a route, and only joins functions of the API."""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillbank.api import shipping
from skillbank.api.compile import sitting
from skillbank.api.compile.drafts import study_for
from skillbank.api.compile.inbox import waiting
from skillbank.api.compile.mining import backlog
from skillbank.api.compile.pending import Desk, Offer, saved_like
from skillbank.api.compile.sitting import Sitting
from skillbank.api.govern import actions, overview, provenance, stats
from skillbank.api.recall import queries
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.commit import moved_paths
from skillbank.bank.inbox import Entry, HandedIn, Inbox, Noted, Proposed
from skillbank.bank.store import Store
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.compiler.transcripts.read import read_bytes
from skillbank.core.errors import InputError
from skillbank.ship.importing import Choice, import_subject, plan_import
from skillbank.ship.sources import read_source
from skillbank.web.markdown import tree

MAX_UPLOAD = 50_000_000
"""Bytes, for all the files of one call."""
_LIT = 16


@dataclass
class Calls:
    """Every call reads the bank afresh. Only what awaits the person's answer is kept."""

    _folder: Path
    _clearance: bool = False
    _desk: Desk = field(default_factory=Desk)
    _sittings: dict[str, Sitting] = field(default_factory=dict)

    def about(self) -> Json:
        return {"project": self._store.repository.name, "max_upload": MAX_UPLOAD}

    def cards(self, query: str, start: int) -> Json:
        return overview.cards(self._banks, query, start, clearance=self._clearance)

    def names(self) -> list[str]:
        skills = queries.list_skills(self._folder, clearance=self._clearance)
        return [skill["name"] for skill in skills if "withheld" not in skill]

    def skill(self, name: str) -> Json:
        skill = overview.details(self._banks, name, clearance=self._clearance)
        return skill if "withheld" in skill else {**skill, "body": tree(skill["body"])}

    def pulse(self, query: str) -> Json:
        bundle = queries.recall(self._folder, query, clearance=self._clearance, preview=True)
        return {**queries.pulse(self._folder, query, limit=_LIT, clearance=self._clearance), "bundle": bundle}

    def log(self, limit: int, name: str | None = None) -> list[Json]:
        return list(provenance.log(self._banks, name, limit)["commits"])

    def utility(self) -> list[Json]:
        return overview.utility_over_time(self._banks)

    def repeated(self) -> list[Json]:
        return overview.repeated(self._banks, clearance=self._clearance)

    def economy(self) -> Json:
        return stats.stats(self._folder, clearance=self._clearance)

    def archived(self) -> list[Json]:
        return overview.archived(self._banks)

    def draft(self, files: dict[str, str]) -> Json:
        """`files` are base64, by their names. The local drafter drafts."""
        transcripts = [read_bytes(b64decode(data), name) for name, data in files.items()]
        warnings = [warning for transcript in transcripts for warning in transcript.warnings]
        return self._seat(Sitting(self._store, study_for(self._store, to_dialogues(transcripts)), warnings))

    def draft_by_model(self, draft: str) -> Json:
        return self._seat(self._sitting(draft).by_model())

    def plan(self, draft: str, ticked: list[int]) -> Json:
        offers, notes = self._sitting(draft).offers(self._banks, ticked)
        return {"changes": self._desk.show(self._banks, self._store, offers, drafted=True), "notes": notes}

    def dismiss(self, draft: str) -> None:
        self._sitting(draft).close()

    def inbox(self) -> Json:
        entries = waiting(self._store)
        return {
            "noted": sum(isinstance(entry, Noted) for entry in entries),
            "lessons": len(backlog(self._store)),
            "entries": [
                {"id": entry.id, "kind": type(entry).__name__, "origin": getattr(entry, "origin", "")}
                for entry in entries
                if not isinstance(entry, Noted)
            ],
        }

    def open_noted(self) -> Json:
        return self._seat(sitting.noted(self._store))

    def open_entry(self, id: str) -> Json:
        entry, store = self._entry(id), self._store
        if isinstance(entry, HandedIn):
            return self._seat(sitting.handed_in(store, entry))
        if not isinstance(entry, Proposed):
            raise InputError("This entry is damaged, or was written by a newer smb. Drop it.")
        if moved := moved_paths(entry.change, store):
            raise InputError(f"This proposal is stale: {min(moved)} has changed since. Drop it.")
        notes = [f"Proposed by an agent: {entry.origin}"]
        offer = Offer(entry.change, notes, answered=lambda _: Inbox(store.root).drop(entry))
        return {"changes": self._desk.show(self._banks, store, [offer])}

    def drop_entry(self, id: str) -> None:
        Inbox(self._store.root).drop(self._entry(id))

    def assess(self, name: str, verdict: str, note: str = "", words: Sequence[str] = ()) -> str:
        """As on the command line, an assessment is not asked about twice."""
        self._banks.skill(name)
        prepared = actions.assess(self._banks, name, verdict, note, words=words)
        return actions.put(prepared, lambda _: True).review.change.reason

    def archive(self, name: str, note: str = "") -> Json:
        return self._offer(actions.archive(self._banks, name, note))

    def restore(self, name: str) -> Json:
        return self._offer(actions.restore(self._banks, name))

    def merge(self, source: str, target: str) -> Json:
        return self._offer(actions.merge(self._banks, source, target))

    def edit_skill(self, name: str, was: str, text: str) -> Json:
        banks = self._banks
        skill = banks.skill(name)
        if skill.document.text != was:
            raise InputError(f"{name} has changed since this page showed it. Copy your edit, and reload.")
        return self._offer(actions.edit(banks, skill, saved_like(skill.document.data, text)))

    def import_source(self, source: str, on_clash: Choice | None) -> Json:
        store = self._store
        plan = plan_import(read_source(source), store, (), lambda _: on_clash)
        offers = [Offer(replace(change, subject=import_subject([change]))) for change in plan.changes]
        clashes = [f"Your own {name} differs. Choose what to do where a name is taken." for name in plan.clashes]
        same = [f"Nothing new in {', '.join(plan.unchanged)}."] if plan.unchanged else []
        return {"changes": self._desk.show(self._banks, store, offers), "notes": [*plan.notes, *clashes, *same]}

    def import_zip(self, name: str, data: str, on_clash: Choice | None) -> Json:
        # A source is known again by its path, so each upload of one name gets the same.
        file = self._store.repository.state_dir / "uploads" / Path(name).name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b64decode(data))
        try:
            return self.import_source(str(file), on_clash)
        finally:
            file.unlink()

    def export(self, names: list[str], quotes: bool) -> Json:
        export = shipping.export_skills(self._store, None, names, quotes=quotes)
        return {**shipping.export_json(export), "zip": None if export.blocked else b64encode(export.zip()).decode()}

    def edit(self, digest: str, text: str) -> Json:
        return self._desk.edit(self._banks, digest, text)

    def approve(self, digest: str) -> Json:
        return self._desk.approve(digest)

    def reject(self, digest: str) -> None:
        self._desk.reject(digest)

    @property
    def _banks(self) -> Banks:
        return Banks(self._folder, clearance=self._clearance)

    @property
    def _store(self) -> Store:
        return Store.open(self._folder)

    def _offer(self, prepared: actions.Prepared) -> Json:
        return {"changes": self._desk.show(self._banks, prepared.store, [Offer(prepared.change, prepared.notes)])}

    def _seat(self, seated: Sitting) -> Json:
        """Only the latest draft is kept, since one holds whole transcripts."""
        key = secrets.token_hex(8)
        self._sittings = {key: seated}
        return {"draft": key, **seated.json()}

    def _sitting(self, key: str) -> Sitting:
        if key not in self._sittings:
            raise InputError("A newer draft has taken the place of this one. Read the transcript again.")
        return self._sittings[key]

    def _entry(self, id: str) -> Entry:
        for entry in waiting(self._store):
            if entry.id == id:
                return entry
        raise InputError("That is no longer in the inbox.")
