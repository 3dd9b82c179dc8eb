"""Changes that were shown and await an answer, for a caller that cannot wait inside the door.

An answer names the digest of a change, so it can apply to nothing but what was shown.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from skillbank.api.govern import actions
from skillbank.api.shapes import Json, change_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.door import Review, submit
from skillbank.bank.ledger import LEDGER_FOLDER
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER
from skillbank.core.change import Change
from skillbank.core.errors import InputError
from skillbank.core.files import CLAUDE_SKILLS_FOLDER, File
from skillbank.core.schemas import schema_text
from skillbank.ship.importing import ORIGINS_FOLDER

_RECORDS = (ARCHIVE_FOLDER, LEDGER_FOLDER, ORIGINS_FOLDER, CLAUDE_SKILLS_FOLDER)


@dataclass(frozen=True)
class Offer:
    change: Change
    notes: Sequence[str] = ()
    edit: Callable[[bytes], Change] | None = None
    """Gives the change with the person's own `SKILL.md`."""
    answered: Callable[[bool], None] = lambda _: None
    """Is told whether the change was approved."""


@dataclass
class Desk:
    _shown: dict[str, tuple[Offer, Store, bool]] = field(default_factory=dict)

    def show(self, banks: Banks, store: Store, offers: Sequence[Offer], *, drafted: bool = False) -> list[Json]:
        """Validate, and write nothing. A change that the compiler `drafted` may not bring in a warning either."""
        allowed, shown = [], []
        for offer in offers:
            if reason := banks.change_denial(store, offer.change):
                shown.append({"name": offer.change.name, "withheld": reason})
            else:
                allowed.append(offer)
        outcomes = submit([offer.change for offer in allowed], store, lambda _: False, strict=drafted)
        for offer, outcome in zip(allowed, outcomes, strict=True):
            digest = hashlib.sha256(ascii((store.root, offer.change)).encode()).hexdigest()
            self._shown[digest] = offer, store, drafted
            shown.append({"digest": digest, **_review_json(outcome.review, offer)})
        return shown

    def edit(self, banks: Banks, digest: str, text: str) -> Json:
        """The edited change takes the place of the one that was shown."""
        offer, store, drafted = self._find(digest)
        if offer.edit is None:
            raise InputError("This change cannot be edited.")
        change = offer.edit(saved_like(offer.change.after[offer.change.skill_file].data, text))
        (shown,) = self.show(banks, store, [replace(offer, change=change)], drafted=drafted)
        if shown.get("digest") != digest:
            del self._shown[digest]
        return shown

    def approve(self, digest: str) -> Json:
        """The door validates again, and refuses if a file of the change has moved since."""
        offer, store, drafted = self._find(digest)
        if drafted:
            (outcome,) = submit([offer.change], store, lambda _: True, strict=True)
        else:
            outcome = actions.put(actions.Prepared(store, offer.change), lambda _: True)
        if outcome.written is None:
            cause = "The gate blocks this change" if outcome.review.blocked else "This changes nothing"
            raise InputError(f"{cause}, so nothing was written.")
        del self._shown[digest]
        offer.answered(True)
        return {"commit": outcome.written.commit, "notes": outcome.written.notes}

    def reject(self, digest: str) -> None:
        self._find(digest)[0].answered(False)
        del self._shown[digest]

    def _find(self, digest: str) -> tuple[Offer, Store, bool]:
        if digest not in self._shown:
            raise InputError("That change is no longer on offer. Nothing was written; make the diff again.")
        return self._shown[digest]


def saved_like(original: bytes, text: str) -> bytes:
    """A text box knows only LF, which would rewrite every line of a CRLF file."""
    data = text.encode(errors="replace")
    return data.replace(b"\n", b"\r\n") if b"\r\n" in original else data


def _review_json(review: Review, offer: Offer) -> Json:
    change, summary, evidence = review.change, change_json(review), review.change.new_evidence
    schema = File(schema_text("evidence").encode())

    def is_bookkeeping(path: str) -> bool:
        gone = path not in change.after and path != change.skill_file
        return gone or path in evidence or change.after.get(path) == schema or path.startswith(_RECORDS)

    return {
        **{key: summary[key] for key in ("name", "action", "findings", "blocked")},
        "reason": change.reason,
        "notes": offer.notes,
        "files": [{"path": p, "diff": change.diff(p), "bookkeeping": is_bookkeeping(p)} for p in change.paths],
        "evidence": [
            {"text": record.text, "task": record.task, "sources": [vars(source) for source in record.sources]}
            for record in evidence.values()
        ],
        "text": change.after[change.skill_file].data.decode(errors="replace") if offer.edit else None,
    }
