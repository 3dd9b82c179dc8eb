"""The block in `AGENTS.md` as it stands, and the edit that would bring it up to date."""

from skillbank.api.govern.admission import admission
from skillbank.api.pending import change_digest
from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.block.sync import present_block, usual_sync
from skillbank.bank.origins import ORIGINS_FOLDER
from skillbank.bank.store import Store
from skillbank.core.errors import InputError
from skillbank.core.tokens import estimate_tokens


def block_json(store: Store, banks: Banks) -> Json:
    """`unadmitted` names the imported skills whose rules wait for a yes."""
    planned, text = usual_sync(store), present_block(store)
    imported = (skill for skill in banks.nearest() if (store.root / ORIGINS_FOLDER / skill.name).is_dir())
    return {
        "text": text,
        "tokens": estimate_tokens(text),
        "digest": change_digest(store, planned.change),
        "files": [{"path": path, "diff": planned.change.diff(path)} for path in planned.change.paths],
        "warnings": list(planned.warnings),
        "unadmitted": [skill.name for skill in imported if admission(skill)],
    }


def write_block(store: Store, digest: str) -> None:
    """`digest` is of the edit that was shown. Nothing is committed."""
    planned = usual_sync(store)
    if planned.change.paths and change_digest(store, planned.change) != digest:
        raise InputError("The bank or the file changed after the diff was shown, so nothing was written.")
    planned.apply(store)
