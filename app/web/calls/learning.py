"""Calls that take a transcript, or an entry of the inbox, to changes."""

import secrets
from base64 import b64decode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from skillbank.api.compile import inbox
from skillbank.api.compile.adjusting import Adjustment, adjusted
from skillbank.api.compile.draft_json import draft_json, drafted_by, fates_json, model_for
from skillbank.api.compile.inbox_json import inbox_json
from skillbank.api.compile.inputs import read_uploads
from skillbank.api.compile.mining import Miner, backlog, open_backlog
from skillbank.api.compile.session import CompileSession
from skillbank.api.edits import Edit
from skillbank.api.shapes import Json
from skillbank.bank.inbox import Entry, HandedIn, Noted
from skillbank.core.errors import InputError
from skillbank.models.model import Model
from skillbank.web.calls.base import Base, Choices, chosen, pairs_json

_MOST_DRAFTS = 5
"""Each tab may have one open, and each holds whole transcripts."""


@dataclass(frozen=True)
class _Draft:
    session: CompileSession
    warnings: Sequence[str]
    model: Model | None
    """The one that the page told of, which is the only one that it may send to."""
    shown: Json


class Learning(Base):
    def draft(self, files: dict[str, str]) -> Json:
        """`files` are base64, by their names. The local drafter drafts."""
        inputs = read_uploads({name: b64decode(data) for name, data in files.items()})
        return self._open(CompileSession.start(self._store, inputs.dialogues, None, self._banks), inputs.warnings)

    def draft_by_model(self, draft: str) -> Json:
        local = self._draft(draft)
        return self._open(drafted_by(local.model, local.session), local.warnings)

    def draft_again(self, draft: str) -> Json:
        """With what was set aside."""
        earlier = self._draft(draft)
        return self._open(earlier.session.forced(), earlier.warnings)

    def drafted(self, draft: str) -> Json:
        return self._draft(draft).shown

    def plan(
        self,
        draft: str,
        ticked: list[int],
        choices: Choices = None,
        adjustments: dict[str, Json] | None = None,
        edits: dict[str, Json] | None = None,
    ) -> Json:
        """`adjustments` go by a lesson's number, and `edits` by a skill's name."""
        session = self._draft(draft).session
        own = {int(number): Adjustment(**fields) for number, fields in (adjustments or {}).items()}
        made = adjusted(session, ticked, own, chosen(choices))
        typed = {name: Edit(**fields) for name, fields in (edits or {}).items()}
        withheld = [{"name": name, "withheld": reason} for name, reason in made.plan.withheld.items()]
        return {
            "changes": [*withheld, *self._pending.show_compiled(session, made.plan.proposals, typed)],
            "notes": list(map(str, made.plan.skipped)),
            "pairs": pairs_json(made.plan.pairs),
            "skills": session.skill_names,
            "lessons": fates_json(session, made),
        }

    def check_adjustment(self, draft: str, adjustment: Json) -> None:
        Adjustment(**adjustment).check(self._draft(draft).session)

    def dismiss(self, draft: str) -> None:
        self._draft(draft).session.dismiss()

    def inbox(self) -> Json:
        return inbox_json(self._store, self._banks)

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
        self._put_back[id] = inbox.take_out(self._store, self._entry(id))

    def undrop_entry(self, id: str) -> None:
        if id not in self._put_back:
            raise InputError("That cannot be put back: smb has stopped since it was dropped.")
        self._put_back.pop(id)()

    @cached_property
    def _put_back(self) -> dict[str, Callable[[], None]]:
        return {}

    @cached_property
    def _drafts(self) -> dict[str, _Draft]:
        """The one that was used last comes last."""
        return {}

    def _open(self, session: CompileSession, warnings: Sequence[str]) -> Json:
        model = model_for(session)
        shown = {"draft": secrets.token_hex(8), **draft_json(session, warnings, model)}
        self._drafts[shown["draft"]] = _Draft(session, warnings, model, shown)
        if len(self._drafts) > _MOST_DRAFTS:
            del self._drafts[next(iter(self._drafts))]
        return shown

    def _draft(self, key: str) -> _Draft:
        if key not in self._drafts:
            raise InputError("This draft is no longer open. Read the transcript again, under Learn.")
        self._drafts[key] = self._drafts.pop(key)
        return self._drafts[key]

    def _entry(self, id: str) -> Entry:
        for entry in inbox.waiting(self._store):
            if entry.id == id:
                return entry
        raise InputError("That is no longer in the inbox.")
