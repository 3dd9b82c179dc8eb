"""Take one rule out of a skill, with all that came with it."""

from skillbank.bank.delta import with_next_version
from skillbank.compiler.items import without_support
from skillbank.compiler.text.topics import topical
from skillbank.compiler.upkeep.editing import pruned, with_document
from skillbank.compiler.upkeep.rules import Rule
from skillbank.core.change import Change
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import evidence_files


def forgotten(rule: Rule) -> tuple[Change, list[str]]:
    """The change, and what the person should know before they agree."""
    skill, records = rule.skill, evidence_files(rule.skill.files)
    document = skill.document.without(rule.item) if rule.item else skill.document
    for text in dict.fromkeys(record.text for record in rule.evidence):
        document = without_support(document, text, list(records.values()))
    kept = {path: file for path, file in skill.files.items() if records.get(path) not in rule.evidence}
    files = pruned(skill.files, with_document(kept, document))

    quotes = {source.quote for record in rule.evidence for source in record.sources if source.quote}
    notes = [
        f'The same words stay in the evidence for "{record.text}".'
        for record in evidence_files(files).values()
        if any(q in (said or "") for q in quotes for said in (record.task, *(s.quote for s in record.sources)))
    ]
    left = SkillDocument.among(files)
    if (topical(rule.text) & topical(left.description)) - topical(f"{left.name} {left.body}") and left.is_generated:
        notes.append(f"The description may still speak of it. `smb edit {skill.name}` can change that.")
    if not files:
        notes.append(f"{skill.name} holds nothing else, so it goes too.")
    notes.append(f"The rule {'and its quotes leave' if quotes else 'leaves'} the work tree, but not git's history.")
    subject = f"feat(skills): forget a rule of {skill.name}"
    return with_next_version(skill.becoming(files, "It was asked for with smb forget.", subject)), notes
