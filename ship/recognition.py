"""Know a source or a skill again by what it holds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import Files, is_clutter
from skillbank.core.standalone import block_rules
from skillbank.ship.cases import written_cases
from skillbank.ship.committed import without_links
from skillbank.ship.manifest import skill_digest
from skillbank.ship.runner import EVALS_FILE
from skillbank.ship.scrub import Redactor
from skillbank.ship.sources import Source

Record = tuple[str, dict[str, Any]]
"""A skill's name, and one of its origins."""


def imported_from(source: Source, offered: Mapping[str, Files], records: Sequence[Record]) -> list[Record]:
    """An export says which bank it is of. Another source is known by its place, and a zip also by its skills, since
    each download may be called `bank.zip`."""

    def is_told(record: Mapping[str, Any]) -> bool:
        return bool(source.bank and record.get("bank"))

    def lives_on(name: str, record: Mapping[str, Any]) -> bool:
        old = set(map(str, rules)) if isinstance(rules := record.get("rules"), list) else set()
        kept = old.intersection(rule_digests(offered[name]))
        return record.get("digest") == skill_digest(offered[name]) or 2 * len(kept) >= len(old) > 0

    here = [(name, each) for name, each in records if each.get("location") == source.location and not is_told(each)]
    if source.is_zip and not any(lives_on(name, each) for name, each in here if name in offered):
        here = []
    return [*here, *((name, each) for name, each in records if is_told(each) and each["bank"] == source.bank)]


def rule_digests(files: Files) -> list[str]:
    return [rule.digest for rule in block_rules(SkillDocument.among(files))]


def is_copy(name: str, own: Files, theirs: Files) -> bool:
    """Whether `theirs` is `own`, or what an export makes of it."""
    if own == theirs:
        return True
    exports = (Redactor().skill(name, without_links(own), quotes=quotes) for quotes in (False, True))
    return any(_essence(name, export) == _essence(name, theirs) for export in exports)


def _essence(name: str, files: Files) -> dict[str, object]:
    """Less what an export derives, and the line endings that git may have given the work tree."""
    essence: dict[str, object] = {
        p: file.data.replace(b"\r\n", b"\n") for p, file in files.items() if not is_clutter(p)
    }
    with suppress(InputError):
        essence[EVALS_FILE] = written_cases(name, files)
    return essence
