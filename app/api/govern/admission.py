"""An imported skill's rules reach every conversation only after a yes of their own."""

from skillbank.api.proposal import Proposal
from skillbank.bank.origins import ORIGINS_FOLDER, origin_file, waiting
from skillbank.bank.stored_skill import StoredSkill
from skillbank.core.change import Change
from skillbank.core.document import SkillDocument
from skillbank.core.files import Files
from skillbank.core.standalone import Standalone, block_rules
from skillbank.core.text import one_line, plural


def admission(skill: StoredSkill) -> Proposal | None:
    """None if no rule of the skill waits for that."""
    if not (rules := _waiting(skill)):
        return None
    record = origin_file(skill.name, admitted=[rule.digest for rule in rules])
    reason = f"{plural(len(rules), 'imported rule')} may now stand in AGENTS.md."
    change = Change(skill.name, {}, record, reason, f"feat(skills): admit the rules of {skill.name}")
    return Proposal(skill.store, change, [f'Admits "{one_line(rule.markdown)}"' for rule in rules])


def held_after_merge(source: StoredSkill, target: StoredSkill, merged: Files) -> Files:
    """The record by which an imported skill's rules go on waiting in the skill that takes them in."""
    if not _origins(source):
        return {}
    held = _waiting(source)
    admitted = (rule for rule in block_rules(source.document) if rule not in held)
    free = {rule.digest for rule in [*block_rules(target.document), *admitted]}
    digests = [rule.digest for rule in block_rules(SkillDocument.among(merged)) if rule.digest not in free]
    record = origin_file(target.name, rules=digests) if digests else {}
    return {path: file for path, file in record.items() if not target.store.file(path)}


def _waiting(skill: StoredSkill) -> list[Standalone]:
    return waiting(block_rules(skill.document), _origins(skill))


def _origins(skill: StoredSkill) -> Files:
    return skill.store.folder(f"{ORIGINS_FOLDER}/{skill.name}")
