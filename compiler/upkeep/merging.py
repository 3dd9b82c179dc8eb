"""Fold one skill into another, and move skills in and out of the archive."""

import re
from collections.abc import Iterator
from itertools import count

from skillbank.bank.stored_skill import ARCHIVE_FOLDER, StoredSkill
from skillbank.compiler.compare.likeness import Lookalikes
from skillbank.compiler.description import DESCRIPTION_TOKENS, covering, with_keywords
from skillbank.compiler.items import with_line
from skillbank.compiler.text.entities import entities
from skillbank.compiler.upkeep.editing import (
    MERGED_DESCRIPTION,
    described,
    is_generated,
    prose,
    with_document,
    without_items,
)
from skillbank.compiler.upkeep.joining_files import made_room_for
from skillbank.compiler.upkeep.pairs import meetings, rules_in, settle
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.evidence import read_evidence
from skillbank.core.files import SKILLS_FOLDER, File, Files
from skillbank.core.names import title_of
from skillbank.core.outline import Item
from skillbank.core.pair import Choose, Pair
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import SECTIONS, WHEN, paths_in
from skillbank.core.text import one_line, squash
from skillbank.core.tokens import estimate_tokens
from skillbank.core.words import terms

_OWN_FIELDS = {"name", "description", "metadata"}
_OWN_METADATA = {
    "version",
    "memory-type",
    "project",
    "domain",
    "sensitivity",
    "source",
    "generated-by",
    MERGED_DESCRIPTION,
}
_TITLE = re.compile(r"\A\s*# +(.*)\n")
_USE = re.compile(r"\bUse (when .+)")


def merged(source: StoredSkill, target: StoredSkill, choose: Choose) -> tuple[dict[str, File], list[str], list[Pair]]:
    """The target's files with all of the source in them, notes for the person, and the rules that look alike."""
    require_mergeable(source, target)
    own = rules_in(target.folder, target.document)
    keys = {rule_key(rule.whole) for rule in own}
    new = (rule for rule in rules_in(source.folder, source.document) if rule_key(rule.whole) not in keys)
    alike = meetings(new, Lookalikes((rule.text, rule) for rule in own))
    if source.archived:  # In a restore the target was learned since.
        alike = ((held, rule) for rule, held in alike)
    settled, pairs = settle({source.folder: source.files, target.folder: target.files}, alike, choose)

    moved = f"{SKILLS_FOLDER}/{source.name}", target.folder
    arriving, renamed = made_room_for(source.name, settled[source.folder], settled[target.folder], moved)
    files = {**arriving, **settled[target.folder]}
    text = SkillDocument.among(arriving).text.replace("\r\n", "\n")
    theirs = SkillDocument(text, source.document.evidence)
    document = _with_body(SkillDocument.among(files), theirs, source.name)
    description = joined_description(target.document.description, theirs)
    if not is_generated(theirs.description, source.files) and squash(theirs.description) not in squash(description):
        document = with_line(document, WHEN, one_line(theirs.description))
    generated = is_generated(target.document.description, target.files)
    if generated:
        both = document.with_evidence(read_evidence(files))
        description = covering(both.with_field("description", value=description))
    notes = [f"To keep their files apart, {old} of {source.name} becomes {name}." for old, name in renamed.items()]
    notes += _lost_fields(source, target)
    return described(with_document(files, document), description, generated=generated), notes, pairs


def repeats(document: SkillDocument, item: Item, other: SkillDocument, held: Item) -> bool:
    """Whether `held` makes `item` needless: it has the same words, under a heading that means the same."""
    if item.is_pinned and not held.is_pinned:
        return False
    if item.reason and held.reason and squash(item.reason) != squash(held.reason):
        return False
    is_same_list = item.scope == held.scope
    is_same_kind = is_same_list and item.is_rule == held.is_rule
    return is_same_kind and rule_key(document.whole_text(item)) == rule_key(other.whole_text(held))


def spare_place(skill: StoredSkill) -> StoredSkill:
    places = (StoredSkill(skill.store, f"{skill.name}-{number}", ARCHIVE_FOLDER) for number in count(2))
    return next(place for place in places if not place.files)


def renamed_to(name: str, files: Files) -> dict[str, File]:
    document = SkillDocument.among(files)
    return with_document(files, document.with_field("name", value=name) if "name" in document.fields else document)


def require_mergeable(source: StoredSkill, target: StoredSkill) -> None:
    if source.store.root != target.store.root:
        raise InputError(f"{source.name} and {target.name} are in different banks, and one commit cannot span two.")
    if source.folder == target.folder:
        raise InputError(f"{source.name} cannot be merged into itself. Name two skills.")
    if broken := next((skill for skill in (source, target) if not skill.document.description), None):
        raise InputError(f"{broken.name} has no description. Run `smb validate` to see what is wrong with it.")
    for key, default in (("sensitivity", "internal"), ("user", "")):
        theirs, ours = (skill.document.label(key).lower() or default for skill in (source, target))
        if theirs not in (ours, "public", ""):
            raise InputError(f"{source.name} has the {key} {theirs} and {target.name} does not. Make them agree first.")


def _with_body(document: SkillDocument, theirs: SkillDocument, name: str) -> SkillDocument:
    """Plain lists under smb's own headings join item by item. All else follows as it was written."""
    own, rest = document, prose(theirs)
    known = [item for item in theirs.items if any(repeats(theirs, item, own, held) for held in own.items)]
    headings = [*SECTIONS, *filter(paths_in, theirs.headings)]
    lists = {section for section in headings if f"# {section}" not in rest}
    moved = [item for item in theirs.items if item.section in lists or item.is_procedure]
    for item in (item for item in known if item.reason):
        alike = (held for held in document.items if held.is_procedure == item.is_procedure)
        if bare := next((held for held in alike if not held.reason and repeats(theirs, item, document, held)), None):
            document = document.replacing(bare, theirs.source(item))
    for item in moved:
        if item not in known:
            document = document.with_item(item.section, theirs.source(item))
    left = without_items(theirs, moved)
    if not prose(left) and len(left.items) == sum(item not in moved for item in known):
        return document
    if _lines(_TITLE.sub("", left.body)) in _lines(own.body):
        return document
    body = left.body.strip() if _TITLE.match(left.body) else f"# {title_of(name)}\n\n{left.body.strip()}"
    newline = "\r\n" if "\r\n" in document.text else "\n"
    return SkillDocument(document.text.rstrip() + f"\n\n#{body}\n".replace("\n", newline))


def _lines(text: str) -> str:
    return "".join(f"\n{one_line(line)}\n" for line in text.splitlines() if line.strip())


def joined_description(ours: str, theirs: SkillDocument) -> str:
    """One that still leads to what the other skill held, within the budget."""
    if not terms(theirs.description) <= terms(ours):
        use = _USE.search(one_line(theirs.description))
        addition = f"Also use {use[1]}" if use else one_line(theirs.description)
        if estimate_tokens(longer := f"{one_line(ours)} {addition}") <= DESCRIPTION_TOKENS:
            ours = ours if terms(use[1] if use else addition) <= terms(ours) else longer
    return with_keywords(ours, entities(theirs.description))


def _lost_fields(source: StoredSkill, target: StoredSkill) -> Iterator[str]:
    theirs, ours = source.document, target.document
    fields = {key: value for key, value in theirs.fields.items() if key not in _OWN_FIELDS}
    metadata = {key: value for key, value in theirs.metadata.items() if key not in _OWN_METADATA}
    for own, kept in ((fields, ours.fields), (metadata, ours.metadata)):
        for key, value in own.items():
            if kept.get(key) != value:
                yield f"The frontmatter of {source.name} has `{key}: {value}`, which is not carried over."
