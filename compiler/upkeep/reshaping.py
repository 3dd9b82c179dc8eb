"""Give a skill whose rules are numbered as a "Procedure", with their reasons listed apart, today's shape."""

import re
from collections.abc import Sequence

from skillbank.compiler.description import covering, default_routing, is_covered, only_repeats
from skillbank.compiler.items import find_item, rule_line, section_of
from skillbank.compiler.subjects.choose import SUBJECTS
from skillbank.compiler.text.code import with_backticks
from skillbank.compiler.upkeep.editing import described, is_generated, prose, with_document, without_items
from skillbank.compiler.upkeep.rules import attribute
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, evidence_for
from skillbank.core.files import Files
from skillbank.core.lesson import Lesson, Source, Step
from skillbank.core.markdown import inline
from skillbank.core.outline import Item
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import CAUSES, ENTITIES, GOTCHAS, PROCEDURE, RULES, WHEN
from skillbank.core.text import squash

_OBSERVED = re.compile(r"(?m) \(observed\)\.$")
_ONLY_STEPS = re.compile(r"(?:\d+\. .*\n?)+")


def reshaped(files: Files) -> Files | None:
    """With every item and record that it had, but for lines that only repeat another. None if it has the shape."""
    old = SkillDocument.among(files)
    backing, _ = attribute(old, old.evidence())
    # An author's own procedure is in order, and a line of prose may limit all that is listed under it.
    is_smbs = old.is_generated or all(map(backing.get, old.section(PROCEDURE)))
    unlearned = without_items(old, filter(backing.get, backing))
    is_smbs = is_smbs and f"# {PROCEDURE}" not in prose(old) and not unlearned.refers_to_steps
    document, placed, leaving = old, set[str](), list[Item]()
    rewritten = [(item, *_in_new_shape(old, item, backing[item], is_smbs and bool(backing[item]))) for item in backing]
    for item, section, markdown, reason in reversed(rewritten):
        placed |= {rule_key(reason)} if reason else set()
        if section != item.section:
            leaving.append(item)
        elif markdown != old.source(item):
            document = document.replacing(item, markdown)
    if not (leaving or placed):
        return None
    document = without_items(
        document, (own for own, was in zip(document.items, old.items, strict=True) if was in leaving)
    )
    for item, section, markdown, _ in rewritten:
        document = document.with_item(section, markdown) if item in leaving else document
    if generated := is_generated(old.description, files):
        document = document.with_field("description", value=_description(document))
    document = without_items(document, [i for i in document.items if _is_needless(document, i, placed)])
    return described(with_document(files, document), document.description, generated=generated)


def _in_new_shape(
    document: SkillDocument, item: Item, records: Sequence[Evidence], moves_procedure: bool
) -> tuple[str, str, str | None]:
    """The item's section and Markdown, and the reason that it takes in from "Causal links"."""
    source, exact = document.source(item), evidence_for(item.text, records)
    if item.is_procedure:
        return item.section, source, None
    section = RULES if item.section == PROCEDURE and moves_procedure else item.section
    lines = source.split("\n")
    details = "\n".join(lines[len(lines) - len(item.details) :])
    # One that was reworded by hand keeps its words, and its reason stays where it is.
    if not exact or item.reason or lines[: len(lines) - len(item.details)] != [inline(item.text)]:
        return section, source, None
    reason = next((r.reason for r in exact if find_item(document.section(CAUSES), r.reason)), None)
    text = with_backticks(item.text)
    text = text if rule_key(text) == rule_key(item.text) else item.text  # or its evidence would no longer match
    quotes = tuple(Source(s.quote or "", s.transcript, s.turn) for record in exact for s in record.sources)
    lesson = Lesson(text, quotes, 1, exact[0].kind, reason and with_backticks(reason))
    if section != item.section and _ONLY_STEPS.fullmatch(details):
        heading = section_of(Lesson(text, quotes, 1, steps=(Step(""),)))
        opening = f"{inline(lesson.reason)}\n\n" if lesson.reason else ""
        return heading, opening + _OBSERVED.sub(".", details), reason
    is_bare_list = f"# {GOTCHAS}" not in prose(document) if item.section == GOTCHAS else False
    if is_bare_list and document.is_generated and section_of(lesson) == RULES:
        section = RULES
    if not (reason or document.is_generated or section != item.section):
        return section, source, None
    return section, "\n".join(filter(None, [inline(rule_line(lesson)), details])), reason


def _description(document: SkillDocument) -> str:
    """The old one may have been written for the last lessons alone. If it misses most, the subject's takes over."""
    texts = [document.whole_text(item) for item in document.rules]
    if document.name in SUBJECTS and 2 * sum(is_covered(text, document.description) for text in texts) < len(texts):
        document = document.with_field("description", value=default_routing(document.name, texts).description)
    return covering(document)


def _is_needless(document: SkillDocument, item: Item, placed: set[str]) -> bool:
    if item.details or item.section not in (CAUSES, ENTITIES, WHEN):
        return False
    if item.section == CAUSES:
        return rule_key(item.text) in placed
    if item.section == ENTITIES:
        return document.is_generated and any(squash(item.text) in squash(document.source(i)) for i in document.rules)
    return document.is_generated and only_repeats(item.text, document.description)
