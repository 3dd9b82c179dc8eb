"""Turn the lessons placed in one skill into a `Change`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from skillbank.bank.delta import with_next_version
from skillbank.compiler.compare.likeness import match_reworded
from skillbank.compiler.description import default_routing, lesson_entities, with_keywords
from skillbank.compiler.drafters.base import Routing
from skillbank.compiler.items import find_item, with_lesson, with_line, without_support
from skillbank.compiler.placement import Placement
from skillbank.compiler.text.entities import entities
from skillbank.compiler.upkeep.editing import pruned
from skillbank.core.change import Change, below, skill_folder, within
from skillbank.core.document import ENTITIES, REFERENCES, WHEN, SkillDocument
from skillbank.core.evidence import (
    EVIDENCE_FOLDER,
    SCHEMA_FILE,
    Evidence,
    StoredSource,
    digest_of,
    evidence_files,
    read_evidence,
)
from skillbank.core.files import SKILL_FILE, File, Files
from skillbank.core.lesson import Lesson
from skillbank.core.markdown import code
from skillbank.core.names import title_of
from skillbank.core.rule_key import rule_key
from skillbank.core.schemas import schema_text
from skillbank.core.templating import render
from skillbank.core.text import plural, squash

_REFERENCES = f"[Evidence]({EVIDENCE_FOLDER}/) for each learned rule, and its [schema]({SCHEMA_FILE})."


@dataclass(frozen=True)
class Provenance:
    """What one run knows beyond its lessons."""

    author: str
    project: str
    sensitivity: str
    source: str
    drafter: str
    date: str
    keep_quotes: bool = True
    routing: Mapping[str, Routing] = field(default_factory=dict)
    triggers: Mapping[tuple[str, int], Sequence[str]] = field(default_factory=dict)
    """The kinds of trigger that fired, by conversation digest and turn."""
    tokens: Mapping[str, int] = field(default_factory=dict)
    """The size of each conversation, by its digest."""

    def triggers_of(self, lesson: Lesson) -> list[str]:
        return sorted({kind for s in lesson.sources for kind in self.triggers.get((s.transcript, s.turn), ())})


def build_change(name: str, placements: Sequence[Placement], before: Files, run: Provenance) -> Change:
    """`before` holds the skill's files, with paths from the repository's top."""
    files = within(skill_folder(name), before)
    old_evidence = read_evidence(files)
    taught = [placement.lesson for placement in placements if placement.action != "confirm"]
    routing = run.routing.get(name) or default_routing(name, [placement.lesson for placement in placements])

    if is_new := SKILL_FILE not in files:
        document = _new_document(name, routing, taught, run)
    else:
        document = SkillDocument.of(files[SKILL_FILE])
    for placement in placements:
        if placement.action == "replace" and placement.old:
            document = without_support(document, placement.old.text, old_evidence)
            document = with_lesson(document, placement.lesson, replacing=placement.old.whole)
        elif placement.action == "add":
            document = with_lesson(document, placement.lesson)
    # A description that a person wrote or edited is theirs.
    generated = is_new or digest_of(document.description) in {record.description_digest for record in old_evidence}
    if generated and taught:
        document = _routed(document, run.routing.get(name), taught)
    if EVIDENCE_FOLDER not in document.text:
        document = document.with_item(REFERENCES, _REFERENCES)

    digest = digest_of(document.description) if generated else None
    records = [replace(_evidence(p, run), outcome=routing.outcome, description_digest=digest) for p in placements]
    after = {
        SCHEMA_FILE: File(schema_text("evidence").encode()),
        **files,
        SKILL_FILE: replace(files.get(SKILL_FILE, File(b"")), data=document.data),
        **{record.path: record.to_file() for record in records},
    }
    transcripts = dict.fromkeys(source.transcript for record in records for source in record.sources)
    trailers = (
        *(("Smb-Trigger", kind) for kind in sorted({k for r in records for k in r.triggers}) or ["manual"]),
        *(("Smb-Transcript", transcript) for transcript in transcripts),
        ("Smb-Drafter", run.drafter),
    )
    reason = f"Learned from {plural(len(transcripts), 'conversation')}."
    return with_next_version(Change(name, before, below(skill_folder(name), after), reason, trailers=trailers))


def edited(drafted: Change, data: bytes) -> Change:
    """The change with the person's own `SKILL.md`. Evidence follows a reworded item, and goes with a deleted one."""
    change, folder = drafted.with_skill_file(data), skill_folder(drafted.name)
    was, rules = SkillDocument.of(drafted.after[drafted.skill_file]).rules, SkillDocument.of(File(data)).rules
    gone = [item.text for item in was if not find_item(rules, item.text)]
    come = [item.text for item in rules if not find_item(was, item.text)]
    wordings = match_reworded(gone, come)
    gone, come = [t for t in gone if rule_key(t) not in wordings], [t for t in come if t not in wordings.values()]
    if len(gone) == len(come) == 1:  # rewritten in wholly other words
        wordings[rule_key(gone[0])] = come[0]
    after = dict(change.after)
    for path, record in drafted.new_evidence.items():
        if not find_item(rules, record.text):
            del after[path]
            if text := wordings.get(rule_key(record.text)):
                reworded = replace(record, text=text)
                after[f"{folder}/{reworded.path}"] = reworded.to_file()
    files = within(folder, after)
    if not evidence_files(files) and (tidied := pruned(within(folder, drafted.after), files)):
        return with_next_version(change.with_skill_files(tidied))
    return with_next_version(replace(change, after=after))


def _new_document(name: str, routing: Routing, lessons: Sequence[Lesson], run: Provenance) -> SkillDocument:
    metadata = {
        "version": "1.0.0",
        "memory-type": "semantic" if all(lesson.kind == "fact" for lesson in lessons) else "procedural",
        "author": run.author,
        "project": run.project,
        "domain": name,
        "sensitivity": run.sensitivity,
        "source": run.source,
        "generated-by": f"smb/{run.drafter}",
    }
    metadata = {key: value for key, value in metadata.items() if value}
    text = render("SKILL.md.j2", name=name, title=title_of(name), description=routing.description, metadata=metadata)
    document = SkillDocument(text)
    for line in routing.when:
        document = with_line(document, WHEN, line)
    return document


def _routed(document: SkillDocument, drafted: Routing | None, lessons: Sequence[Lesson]) -> SkillDocument:
    """Bring the description, the memory type and the key entities into step with new lessons."""
    if drafted:
        description = drafted.description
    else:
        description = with_keywords(document.description, (e for lesson in lessons for e in lesson_entities(lesson)))
    if description != document.description:
        document = document.with_field("description", value=description)
    if document.metadata.get("memory-type") == "semantic" and any(lesson.kind != "fact" for lesson in lessons):
        document = document.with_field("metadata", "memory-type", value="procedural")
    # Listing an entity adds something only if it ties several rules together and the description had no room for it.
    for entity, count in Counter(e for item in document.rules for e in dict.fromkeys(entities(item.text))).items():
        if count > 1 and squash(entity) not in squash(description) and not find_item(document.items, entity):
            document = document.with_item(ENTITIES, code(entity))
    return document


def _evidence(placement: Placement, run: Provenance) -> Evidence:
    lesson, confirms = placement.lesson, placement.action == "confirm"
    old = placement.old.text if placement.old else None
    return Evidence(
        text=old if confirms and old else lesson.text,
        kind=lesson.kind,
        date=run.date,
        drafter=run.drafter,
        sources=tuple(
            StoredSource.of(source, keep_quote=run.keep_quotes, tokens=run.tokens.get(source.transcript))
            for source in lesson.sources
        ),
        triggers=tuple(run.triggers_of(lesson)),
        reason=None if confirms else lesson.reason,
        gotcha=None if confirms else lesson.gotcha,
        entities=tuple(lesson_entities(lesson)),
        task=lesson.task if run.keep_quotes else None,
        supersedes=None if confirms else old,
    )
