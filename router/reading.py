"""From a skill's folder to its card. This loads YAML and Markdown, so only a changed skill comes here."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from skillbank.core.document import SkillDocument
from skillbank.core.evidence import EVIDENCE_FOLDER, digest_of, read_evidence
from skillbank.core.fences import fenced_blocks
from skillbank.core.files import SKILL_FILE, File
from skillbank.core.outline import Item
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import CAUSES, ENTITIES, PINNED
from skillbank.core.text import one_line, shorten, squash
from skillbank.core.tokens import estimate_tokens
from skillbank.core.trace import abstract, causes_in
from skillbank.router.card import Card, handle

_LARGEST_SKILL = 1_000_000
"""Bytes. What follows them is not read."""
_DESCRIPTION, _ABSTRACT, _BODY_FOR_ENTITIES, _MOST_ENTITIES = 1024, 320, 4000, 40


def read_skill(bank: str, folder: Path, entities: Callable[[str], list[str]]) -> tuple[Card, str]:
    """The card and the body. `entities` finds the things that a text names."""
    paths = folder.glob(f"{EVIDENCE_FOLDER}/*.json")
    evidence = read_evidence({f"{EVIDENCE_FOLDER}/{path.name}": File(path.read_bytes()) for path in paths})
    with (folder / SKILL_FILE).open("rb") as file:
        text = file.read(_LARGEST_SKILL).decode(errors="replace").replace("\r\n", "\n")
    document = SkillDocument(text, lambda: evidence)
    description = shorten(one_line(document.description), _DESCRIPTION)
    has_causes = any(record.reason for record in evidence) or _section(document, CAUSES)
    causes = entities("\n".join(causes_in(document))) if has_causes else []
    said = squash(document.body) if evidence else ""
    named = [
        *(item.text.strip("`") for item in _section(document, ENTITIES)),
        *entities(description),
        *(entity for record in evidence if squash(record.text) in said for entity in record.entities),
        *entities(_without_code(document.body[:_BODY_FOR_ENTITIES])),
    ]
    card = replace(
        scope_card(bank, folder.name, document),
        description=description,
        abstract=shorten(abstract(document), _ABSTRACT),
        domain=document.label("domain") or folder.name,
        tags=_handles(re.split("[, ]", document.label("tags"))),
        entities=[name for name in _handles(named) if not name.startswith("references/")][:_MOST_ENTITIES],
        causes=_handles(causes),
        replaced=sorted({digest_of(rule_key(record.supersedes)) for record in evidence if record.supersedes}),
        rules=sorted({digest_of(rule_key(record.text)) for record in evidence}),
        transcripts=sorted({(s.transcript, s.transcript_tokens or 0) for record in evidence for s in record.sources}),
        learned=max((record.date for record in evidence), default=""),
        pinned=[document.source(item) for item in _section(document, PINNED)],
        tokens=estimate_tokens(document.text),
    )
    return card, document.body.strip()


def scope_card(bank: str, name: str, document: SkillDocument) -> Card:
    """As much of a card as the scope gate reads."""
    sensitivity = "restricted" if bank == "restricted" else document.label("sensitivity").lower() or "internal"
    user, project = document.label("user"), document.label("project")
    return Card(bank, name, sensitivity=sensitivity if document.fields else None, user=user, project=project)


def _section(document: SkillDocument, title: str) -> list[Item]:
    # Parsing Markdown is most of the cost of indexing, and most skills have none of these sections.
    return document.section(title) if title.lower() in document.body.lower() else []


def _without_code(text: str) -> str:
    edges = [0, *(edge for block in fenced_blocks(text) for edge in (block.start, block.end)), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _handles(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(handle, names))))
