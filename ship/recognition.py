"""Know a source or a skill again by what it holds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from skillbank.bank.origins import ORIGINS_FOLDER, read_origins
from skillbank.bank.store import Store
from skillbank.core.change import skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import Files, is_clutter
from skillbank.ship.cases import stored_cases, written_cases
from skillbank.ship.committed import without_links
from skillbank.ship.manifest import skill_digest
from skillbank.ship.runner import EVALS_FILE
from skillbank.ship.scrub import Redactor
from skillbank.ship.sources import Source

Record = tuple[str, dict[str, Any]]
"""A skill's name, and one of its origins."""


def imported_from(source: Source, offered: Mapping[str, Files], store: Store) -> list[Record]:
    """A folder or an address is known by its place. But each download may be called `bank.zip`, and anyone can copy
    an export's id. So an id needs the place, or a skill that is much as it was. A zip's place alone needs most of its
    skills to be so, since two teams may have one from a third; else it holds only for those that are."""
    records = list(read_origins(store.folder(ORIGINS_FOLDER)))
    by_id = [(name, each) for name, each in records if source.bank and each.get("bank") == source.bank]
    by_place = [
        (name, each)
        for name, each in records
        if each.get("location") == source.location and not _is_of_another_bank(each, source)
    ]

    def is_much_the_same(name: str, record: Mapping[str, Any]) -> bool:
        old, new = _lines(within(skill_folder(name), store.skill(name))), _lines(offered[name])
        return record.get("digest") == skill_digest(offered[name]) or 2 * len(old & new) >= len(old) > 0

    kept = {name for name, each in (*by_id, *by_place) if name in offered and is_much_the_same(name, each)}
    placed = {name for name, _ in by_place}
    if kept & {name for name, _ in by_id} or 2 * len(kept & placed) > len(placed):
        return [*by_id, *by_place]
    return [each for each in by_place if each in by_id or each[0] in kept or not source.is_zip]


def _is_of_another_bank(record: Mapping[str, Any], source: Source) -> bool:
    return bool(source.bank and record.get("bank")) and record["bank"] != source.bank


def _lines(files: Files) -> set[str]:
    return {line.strip() for line in SkillDocument.among(files).body.splitlines() if not line.startswith("#")} - {""}


def is_copy(name: str, own: Files, theirs: Files) -> bool:
    """Whether `theirs` is `own`, or what an export makes of it."""
    if own == theirs:
        return True
    redactor, copied = Redactor(), without_links(own)
    exports = (redactor.skill(name, copied, quotes=quotes) for quotes in (False, True))
    return _essence(name, theirs) in (_essence(name, export) for export in exports)


def _essence(name: str, files: Files) -> dict[str, object]:
    """Less what an export derives, and the line endings that git may have given the work tree."""
    essence: dict[str, object] = {
        p: file.data.replace(b"\r\n", b"\n") for p, file in files.items() if not is_clutter(p)
    }
    with suppress(InputError):
        essence[EVALS_FILE] = written_cases(stored_cases(name, files))
    return essence
