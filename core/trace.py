"""The five levels of a skill, from what was said up to one sentence. It is derived, never stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillbank.core.document import SkillDocument
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import CAUSES
from skillbank.core.sentences import split_sentences
from skillbank.core.text import one_line


@dataclass(frozen=True)
class Level:
    level: str
    title: str
    entries: tuple[str, ...]


def abstract(document: SkillDocument) -> str:
    """The first sentence of the description."""
    return next(iter(split_sentences(one_line(document.description))), "")


def causes_in(document: SkillDocument) -> list[str]:
    """The reasons on the rules' lines, and those that belong to no one rule."""
    return [*(item.reason for item in document.rules if item.reason), *(i.text for i in document.section(CAUSES))]


def trace(name: str, document: SkillDocument) -> list[Level]:
    evidence = document.evidence()
    superseded = {rule_key(record.supersedes or "") for record in evidence} - {rule_key(i.text) for i in document.rules}
    current = [record for record in evidence if rule_key(record.text) not in superseded]
    quotes = [source.quote for record in current for source in record.sources]
    outcomes = [*(record.outcome for record in current[-1:]), *causes_in(document)]
    tags = [document.metadata.get("domain", name), *(entity for record in current for entity in record.entities)]
    levels: dict[str, Sequence[str | None]] = {
        "observation": quotes,
        "outcome": outcomes,
        "pattern": tags,
        "protocol": [document.whole_text(item) for item in document.rules],
        "abstract": [abstract(document)],
    }
    return [
        Level(f"L{number}", title, tuple(dict.fromkeys(filter(None, entries))))
        for number, (title, entries) in enumerate(levels.items(), 1)
    ]
