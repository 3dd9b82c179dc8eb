"""What the page may ask for. Each public method of `Calls` is a route, and only joins functions of the API."""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skillbank.api import shipping
from skillbank.api.compile import inbox
from skillbank.api.compile.draft_json import draft_json, drafted_by, model_for
from skillbank.api.compile.inputs import read_uploads
from skillbank.api.compile.mining import Miner, backlog, open_backlog
from skillbank.api.compile.reviewer import Move
from skillbank.api.compile.session import CompileSession
from skillbank.api.govern import actions, overview, provenance, stats
from skillbank.api.importing import propose_import
from skillbank.api.pending import PendingChanges, saved_like
from skillbank.api.proposal import Proposal, put
from skillbank.api.recall import queries
from skillbank.api.shapes import Json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.inbox import Entry, HandedIn, Noted
from skillbank.bank.recovery import recover
from skillbank.bank.store import Store
from skillbank.core.errors import InputError
from skillbank.core.pair import Choice, Choose, Pair
from skillbank.models.model import Model
from skillbank.ship.importing import Choice as OnClash
from skillbank.web.markdown import tree

MAX_UPLOAD = 50_000_000
"""Bytes, for all the files of one call."""
_LIT = 16

Choices = dict[str, Choice] | None
"""The person's answer on each pair of rules, by the pair's id."""


@dataclass(frozen=True)
class _Draft:
    session: CompileSession
    warnings: Sequence[str]
    model: Model | None
    """The one that the page told of, which is the only one that it may send to."""


@dataclass
class Calls:
    """Every call reads the bank afresh. Only what awaits the person's answer is kept."""

    _folder: Path
    _clearance: bool = False
    _pending: PendingChanges = field(default_factory=PendingChanges)
    _drafts: dict[str, _Draft] = field(default_factory=dict)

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
        inputs = read_uploads({name: b64decode(data) for name, data in files.items()})
        return self._open(CompileSession.start(self._store, inputs.dialogues, None, self._banks), inputs.warnings)

    def draft_by_model(self, draft: str) -> Json:
        local = self._draft(draft)
        return self._open(drafted_by(local.model, local.session), local.warnings)

    def plan(self, draft: str, ticked: list[int], choices: Choices = None, moves: dict[str, str] | None = None) -> Json:
        """`moves` give the skill that the person chose for a lesson, by the lesson's text."""
        session = self._draft(draft).session
        listed = enumerate([*session.lessons, *session.candidates])
        ticks = {each: each if number in ticked else None for number, each in listed}
        plan = session.plan(ticks, _chosen(choices), [Move(*move) for move in (moves or {}).items()])
        changes = [{"name": name, "withheld": reason} for name, reason in plan.withheld.items()]
        changes += self._pending.show_compiled(session, plan.proposals)
        notes = list(map(str, plan.skipped))
        return {"changes": changes, "notes": notes, "pairs": _pairs_json(plan.pairs), "skills": session.skill_names}

    def check_move(self, draft: str, lesson: str, skill: str) -> None:
        self._draft(draft).session.check_move(Move(lesson, skill))

    def dismiss(self, draft: str) -> None:
        self._draft(draft).session.dismiss()

    def inbox(self) -> Json:
        entries = inbox.waiting(self._store)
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
        """Read the conversations that hooks noted, with the local drafter, and offer all that awaits a decision."""
        store, warnings = self._store, list[str]()
        logs = inbox.noted_logs(store, [entry for entry in inbox.waiting(store) if isinstance(entry, Noted)])
        miner = Miner(store)
        list(miner.mine(miner.unread({log for log in logs.values() if log}), warnings.append))
        warnings += inbox.close_noted(store, logs)
        return self._open(open_backlog(store, backlog(store), self._banks), warnings)

    def open_entry(self, id: str) -> Json:
        entry, store = self._entry(id), self._store
        if isinstance(entry, HandedIn):
            return self._open(inbox.open_handed_in(store, entry, self._banks), [inbox.source_of(entry)])
        proposal = inbox.open_proposed(store, entry)
        return {"changes": self._pending.show(self._banks, [proposal], lambda: inbox.drop(store, entry))}

    def drop_entry(self, id: str) -> None:
        inbox.drop(self._store, self._entry(id))

    def assess(self, name: str, verdict: str, note: str = "", words: Sequence[str] = ()) -> str:
        """As on the command line, an assessment is not asked about twice."""
        self._banks.skill(name)
        proposal = actions.assess(self._banks, name, verdict, note, words=words)
        return put(proposal, lambda _: True).review.change.reason

    def archive(self, name: str, note: str = "") -> Json:
        return self._offer(actions.archive(self._banks, name, note))

    def restore(self, name: str, choices: Choices = None) -> Json:
        return self._offer(actions.restore(self._banks, name, _chosen(choices)))

    def merge(self, source: str, target: str, choices: Choices = None) -> Json:
        return self._offer(actions.merge(self._banks, source, target, _chosen(choices)))

    def edit_skill(self, name: str, was: str, text: str) -> Json:
        banks = self._banks
        skill = banks.skill(name)
        if skill.document.text != was:
            raise InputError(f"{name} has changed since this page showed it. Copy your edit, and reload.")
        return self._offer(actions.edit(banks, skill, saved_like(skill.document.data, text)))

    def import_source(self, source: str, on_clash: OnClash | None, choices: Choices = None) -> Json:
        proposed = propose_import(self._store, source, (), lambda _: on_clash, _chosen(choices))
        plan = proposed.plan
        clashes = [f"Your own {name} differs. Choose what to do where a name is taken." for name in plan.clashes]
        same = [f"Nothing new in {', '.join(plan.unchanged)}."] if plan.unchanged else []
        return {**self._offer(*proposed.proposals), "notes": [*plan.notes, *clashes, *same]}

    def import_zip(self, name: str, data: str, on_clash: OnClash | None, choices: Choices = None) -> Json:
        # A source is known again by its path, so each upload of one name gets the same.
        file = self._store.repository.state_dir / "uploads" / Path(name).name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b64decode(data))
        try:
            return self.import_source(str(file), on_clash, choices)
        finally:
            file.unlink()

    def export(self, names: list[str], quotes: bool) -> Json:
        export = shipping.export_skills(self._store, None, names, quotes=quotes)
        return {**shipping.export_json(export), "zip": None if export.blocked else b64encode(export.zip()).decode()}

    def edit(self, digest: str, text: str) -> Json:
        return self._pending.edit(digest, text)

    def approve(self, digest: str) -> Json:
        return self._pending.approve(digest)

    def reject(self, digest: str) -> None:
        self._pending.reject(digest)

    @property
    def _banks(self) -> Banks:
        recover(self._folder)
        return Banks(self._folder, clearance=self._clearance)

    @property
    def _store(self) -> Store:
        recover(self._folder)
        return Store.open(self._folder)

    def _offer(self, *proposals: Proposal) -> Json:
        pairs = [pair for proposal in proposals for pair in proposal.pairs]
        return {"changes": self._pending.show(self._banks, proposals), "pairs": _pairs_json(pairs)}

    def _open(self, session: CompileSession, warnings: Sequence[str]) -> Json:
        """Only the latest draft is kept, since one holds whole transcripts."""
        key, model = secrets.token_hex(8), model_for(session)
        self._drafts = {key: _Draft(session, warnings, model)}
        return {"draft": key, **draft_json(session, warnings, model)}

    def _draft(self, key: str) -> _Draft:
        if key not in self._drafts:
            raise InputError("A newer draft has taken the place of this one. Read the transcript again.")
        return self._drafts[key]

    def _entry(self, id: str) -> Entry:
        for entry in inbox.waiting(self._store):
            if entry.id == id:
                return entry
        raise InputError("That is no longer in the inbox.")


def _chosen(choices: Choices) -> Choose:
    return lambda pair: (choices or {}).get(pair.id)


def _pairs_json(pairs: Sequence[Pair]) -> list[Json]:
    return [{**pair_json(pair), "id": pair.id, "options": pair.options, "text": str(pair)} for pair in pairs]
