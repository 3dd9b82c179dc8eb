"""Changes that were shown and await an answer, for a caller that cannot wait inside the door.

An answer names the digest of a change, so it can apply to nothing but what was shown.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from skillbank.api.compile.session import CompileSession
from skillbank.api.edits import Edit, saved_like
from skillbank.api.proposal import Proposal, put
from skillbank.api.shapes import Json, change_json, lessons_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.door import submit, submit_as_one
from skillbank.bank.ledger import LEDGER_FOLDER
from skillbank.bank.origins import ORIGINS_FOLDER
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER
from skillbank.core.change import Change, is_claude_link
from skillbank.core.errors import InputError
from skillbank.core.files import SKILL_FILE, File
from skillbank.core.schemas import schema_text
from skillbank.ship.importing import import_subject

_RECORDS = (ARCHIVE_FOLDER, LEDGER_FOLDER, ORIGINS_FOLDER)
_MOST_KEPT = 5000
"""Each refresh of a page shows its changes anew."""


@dataclass(frozen=True)
class _Pending:
    proposal: Proposal
    session: CompileSession | None = None
    """The one that compiled it."""
    on_answer: Callable[[], None] = lambda: None


@dataclass
class PendingChanges:
    _shown: dict[str, _Pending] = field(default_factory=dict)
    _committed: dict[str, Json] = field(default_factory=dict)
    """The reply to each approval, for one who never got it and approves again."""

    def show(
        self, banks: Banks, proposals: Sequence[Proposal], on_answer: Callable[[], None] = lambda: None
    ) -> list[Json]:
        """Validate changes to one bank, and write nothing. One that changes nothing is left out."""
        proposals = [proposal for proposal in proposals if proposal.change.paths]
        denials = [banks.change_denial(proposal.store, proposal.change) for proposal in proposals]
        shown = [{"name": p.change.name, "withheld": why} for p, why in zip(proposals, denials, strict=True) if why]
        if allowed := [proposal for proposal, why in zip(proposals, denials, strict=True) if not why]:
            outcomes = submit([proposal.change for proposal in allowed], allowed[0].store, lambda _: False)
            shown += [
                self._keep(_Pending(p, None, on_answer), o.review) for p, o in zip(allowed, outcomes, strict=True)
            ]
        return shown

    def show_compiled(
        self, session: CompileSession, proposals: Sequence[Proposal], edits: Mapping[str, Edit] | None = None
    ) -> list[Json]:
        """`edits` go by the names of skills. Each change comes with the `edit` that an editor of it starts from."""
        edited = [_edited(session, proposal, (edits or {}).get(proposal.change.name)) for proposal in proposals]
        reviews = session.review([proposal for proposal, _ in edited])
        return [
            {**self._keep(_Pending(proposal, session), review), "edit": vars(edit)}
            for (proposal, edit), review in zip(edited, reviews, strict=True)
        ]

    def edit(self, digest: str, text: str) -> Json:
        """The edited change takes the place of the one that was shown."""
        pending = self._find(digest)
        if pending.session is None:
            raise InputError("This change cannot be edited.")
        edit = Edit(_skill_text(pending.proposal.unedited or pending.proposal.change), text)
        (shown,) = self.show_compiled(pending.session, [pending.proposal], {pending.proposal.change.name: edit})
        if shown["digest"] != digest:
            del self._shown[digest]
        return shown

    def approve(self, digest: str) -> Json:
        if digest not in self._committed:
            pending = self._find(digest)
            session, proposal = pending.session, pending.proposal
            self._conclude(digest, session.approve(proposal) if session else put(proposal, lambda _: True))
        return self._committed[digest]

    def approve_imports(self, digests: Sequence[str]) -> Json:
        """In one commit, as `smb import` does."""
        waiting = {digest: self._find(digest) for digest in digests if digest not in self._committed}
        if not digests or any(pending.session for pending in waiting.values()):
            raise InputError("Only imported skills can be approved together.")
        if proposals := [pending.proposal for pending in waiting.values()]:
            changes = [proposal.change for proposal in proposals]
            outcomes = submit_as_one(changes, proposals[0].store, lambda _: True, subject=import_subject)
            # What the gate has come to block stays on offer, and is an error only if nothing was written.
            for digest, outcome in zip(waiting, outcomes, strict=True):
                if outcome.written or not any(each.written for each in outcomes):
                    self._conclude(digest, outcome)
        done = [self._committed[digest] for digest in digests if digest in self._committed]
        return {**done[-1], "count": len(done)}

    def reject(self, digest: str) -> None:
        pending = self._find(digest)
        if pending.session:
            pending.session.reject(pending.proposal.placements)
        self._shown.pop(digest).on_answer()

    def _conclude(self, digest: str, outcome: Outcome) -> None:
        if outcome.written is None:
            cause = "The gate blocks this change" if outcome.review.blocked else "This changes nothing"
            raise InputError(f"{cause}, so nothing was written.")
        self._committed[digest] = {"commit": outcome.written.commit, "notes": outcome.written.notes}
        self._shown.pop(digest).on_answer()

    def _keep(self, pending: _Pending, review: Review) -> Json:
        digest = change_digest(pending.proposal.store, review.change)
        self._committed.pop(digest, None)  # It was undone, or it could not be made again.
        self._shown[digest] = pending
        if len(self._shown) > _MOST_KEPT:
            del self._shown[next(iter(self._shown))]
        return {"digest": digest, **_review_json(review, pending)}

    def _find(self, digest: str) -> _Pending:
        if digest not in self._shown:
            raise InputError("That change is no longer on offer, so this did nothing.")
        return self._shown[digest]


def change_digest(store: Store, change: Change) -> str:
    return hashlib.sha256(ascii((store.root, change)).encode()).hexdigest()


def _edited(session: CompileSession, proposal: Proposal, edit: Edit | None) -> tuple[Proposal, Edit]:
    compiled = proposal.unedited or proposal.change
    if edit is None:
        return proposal, Edit(_skill_text(compiled), _skill_text(compiled))
    edit, notes = edit.onto(_skill_text(compiled))
    proposal = session.edit(proposal, saved_like(compiled.after[compiled.skill_file].data, edit.text))
    return replace(proposal, notes=[*notes, *proposal.notes]), edit


def _skill_text(change: Change) -> str:
    return change.after[change.skill_file].data.decode(errors="replace")


def _review_json(review: Review, pending: _Pending) -> Json:
    change, summary, evidence = review.change, change_json(review), review.change.new_evidence
    schema = File(schema_text("evidence").encode())

    def is_bookkeeping(path: str) -> bool:
        gone = path not in change.after and not path.endswith(f"/{SKILL_FILE}")
        is_record = path in evidence or path.startswith(_RECORDS) or is_claude_link(path)
        return gone or is_record or change.after.get(path) == schema

    return {
        **{key: summary[key] for key in ("name", "action", "findings", "blocked")},
        "reason": change.reason,
        "checked": bool(review.reports),
        "notes": [*pending.proposal.notes, *review.notes],
        "files": [{"path": p, "diff": change.diff(p), "bookkeeping": is_bookkeeping(p)} for p in change.paths],
        "evidence": lessons_json(change),
        "text": _skill_text(change) if pending.session else None,
    }
