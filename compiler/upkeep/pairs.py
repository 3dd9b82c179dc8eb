"""Rules of the bank that look alike, put to the person in a merge, a restore, an import or `smb tidy`."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from skillbank.compiler.compare.likeness import Lookalikes, is_comparable, likeness
from skillbank.compiler.items import find_whole, without_support
from skillbank.compiler.upkeep.editing import with_document
from skillbank.compiler.upkeep.rules import attribute
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, evidence_files
from skillbank.core.files import File, Files
from skillbank.core.pair import Choose, Pair

_MOST_QUESTIONS = 20  # For one change. Further pairs are only reported.


@dataclass(frozen=True)
class SkillRule:
    folder: str
    text: str
    whole: str
    has_steps: bool


Meeting = tuple[SkillRule, SkillRule]
"""The newer rule, and the older."""


def rules_in(folder: str, document: SkillDocument) -> list[SkillRule]:
    items = (item for item in document.rules if item.text)
    return [SkillRule(folder, item.text, document.whole_text(item), bool(item.details)) for item in items]


def meetings(new: Iterable[SkillRule], old: Lookalikes[SkillRule]) -> Iterator[Meeting]:
    """Each new rule with the old one that it looks most like."""
    for rule in new:
        if held := next((held for held in old.near(rule.text) if is_comparable(rule, held)), None):
            yield rule, held


def pair_of(meeting: Meeting) -> Pair:
    new, old = meeting
    return Pair(new.whole, old.whole, PurePosixPath(old.folder).name, origin=PurePosixPath(new.folder).name)


def settle(
    skills: Mapping[str, Files],
    found: Iterable[Meeting],
    choose: Choose,
    *,
    move_evidence: bool = True,
    fixed: Container[str] = (),
) -> tuple[dict[str, Files], list[Pair]]:
    """The skills' files, by folder, after the person's choice on each pair, the most alike first.

    No rule of the skills in the `fixed` folders can be replaced.
    """
    after, pairs, removed = dict(skills), list[Pair](), set[SkillRule]()
    for new, old in sorted(found, key=lambda each: -likeness(each[0].text, each[1].text)):
        if removed.isdisjoint((new, old)):
            pair = pair_of((new, old))
            if len(pairs) >= _MOST_QUESTIONS:
                pair = replace(pair, options=("both",))
            else:
                pair = (replace(pair, options=("both", "same")) if old.folder in fixed else pair).put_to(choose)
            pairs.append(pair)
            if pair.choice == "same":
                removed.add(new)
                _take_as_same(after, new, old, move_evidence)
            elif pair.choice == "replace":
                removed.add(old)
                _replace(after, new, old, move_evidence)
    return after, pairs


def _take_as_same(skills: dict[str, Files], new: SkillRule, old: SkillRule, move_evidence: bool) -> None:
    records = _records(skills[new.folder], new)
    left = _without(skills[new.folder], new)
    skills[new.folder] = {path: file for path, file in left.items() if path not in records}
    if move_evidence:
        refiled = (replace(record, text=old.text, reason=None, gotcha=None) for record in records.values())
        skills[old.folder] = {**skills[old.folder], **_files(refiled)}


def _replace(skills: dict[str, Files], new: SkillRule, old: SkillRule, move_evidence: bool) -> None:
    """The old rule's evidence stays, and the new rule's says what it superseded."""
    records = _records(skills[new.folder], new)
    skills[old.folder] = _without(skills[old.folder], old)
    if move_evidence and (path := next((path for path in records if not records[path].supersedes), None)):
        kept = {own: file for own, file in skills[new.folder].items() if own != path}
        skills[new.folder] = {**kept, **_files([replace(records[path], supersedes=old.text)])}


def _records(files: Files, rule: SkillRule) -> dict[str, Evidence]:
    document, records = SkillDocument.among(files), evidence_files(files)
    item = find_whole(document, rule.whole)
    own = attribute(document, list(records.values()))[0].get(item, []) if item else []
    return {path: record for path, record in records.items() if record in own}


def _without(files: Files, rule: SkillRule) -> dict[str, File]:
    document = SkillDocument.among(files)
    if item := find_whole(document, rule.whole):
        document = without_support(document.without(item), item.text, list(evidence_files(files).values()))
    return with_document(files, document)


def _files(records: Iterable[Evidence]) -> dict[str, File]:
    return {record.path: record.to_file() for record in records}
