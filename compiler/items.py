"""A lesson as items of a `SKILL.md`."""

from collections.abc import Sequence

from skillbank.core.document import CAUSES, FACTS, GOTCHAS, PROCEDURE, SECTIONS, TEMPLATE, Item, SkillDocument
from skillbank.core.evidence import Evidence, evidence_for
from skillbank.core.lesson import Kind, Lesson, Step
from skillbank.core.markdown import code, fence, inline, plain
from skillbank.core.rule_key import rule_key

_SECTION: dict[Kind, str] = {
    "rule": PROCEDURE,
    "procedure": PROCEDURE,
    "fact": FACTS,
    "gotcha": GOTCHAS,
    "template": TEMPLATE,
}


def item_markdown(lesson: Lesson) -> str:
    lines = [inline(lesson.text), *(f"{n}. {inline(_step_text(step))}" for n, step in enumerate(lesson.steps, 1))]
    return "\n".join([*lines, fence(lesson.template)] if lesson.template else lines)


def whole_text(lesson: Lesson) -> str:
    """As `SkillDocument.whole_text` would give it."""
    return plain(item_markdown(lesson))


def find_item(items: Sequence[Item], text: str | None) -> Item | None:
    return next((item for item in items if text and rule_key(item.text) == rule_key(text)), None)


def find_whole(document: SkillDocument, whole: str | None) -> Item | None:
    """Two procedures may have one heading, so their steps tell them apart."""
    return next((item for item in document.rules if whole and document.whole_text(item) == whole), None)


def with_lesson(document: SkillDocument, lesson: Lesson, replacing: str | None = None) -> SkillDocument:
    """Add a lesson with its gotcha and its reason. It takes a replaced item's place, if it fits there."""
    section, old = _SECTION[lesson.kind], find_whole(document, replacing)
    if old and (old.section == section or old.section not in SECTIONS):
        document = document.replacing(old, item_markdown(lesson))
    else:
        document = (document.without(old) if old else document).with_item(section, item_markdown(lesson))
    return with_line(with_line(document, GOTCHAS, lesson.gotcha), CAUSES, lesson.reason)


def with_line(document: SkillDocument, section: str, text: str | None) -> SkillDocument:
    """Add a one-line item, unless the skill has it."""
    return document.with_item(section, inline(text)) if text and not find_item(document.items, text) else document


def without_support(document: SkillDocument, text: str, evidence: Sequence[Evidence]) -> SkillDocument:
    """Remove the gotcha and the reason that came with the item `text`, unless another item also brought them."""
    own = evidence_for(text, evidence)
    others = [record for record in evidence if record not in own and find_item(document.rules, record.text)]
    kept = {line for record in others for line in (record.text, record.gotcha, record.reason)}
    for line in {line for record in own for line in (record.gotcha, record.reason)} - kept:
        if item := find_item(document.items, line):
            document = document.without(item)
    return document


def _step_text(step: Step) -> str:
    text = step.text
    if step.command and step.command not in text:
        text = f"{text.rstrip('.:')}: {code(step.command)}"
    return f"{text.rstrip('.')} (observed)." if step.observed else text
