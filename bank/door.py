"""The one door: every write of a skill is validated, approved and committed here."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from skillbank.bank.block.carry import Carrier
from skillbank.bank.commit import check, write_change
from skillbank.bank.message import commit_message
from skillbank.bank.recovery import exclusive
from skillbank.bank.review import Decide, Outcome, Review, Written
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER
from skillbank.bank.unarchiving import excused
from skillbank.core.change import Change, joined, within
from skillbank.core.files import SKILL_FILE, File, Files
from skillbank.core.finding import Finding
from skillbank.validator.gate import validate
from skillbank.validator.report import Report
from skillbank.validator.skill import Skill

_STILL_WRONG = "It comes back as it was archived, with errors that count as warnings this once. CI will fail on them."


def submit(
    changes: Sequence[Change], store: Store, decide: Decide, *, dry_run: bool = False, strict: bool = False
) -> Iterator[Outcome]:
    """Take changes to different skills through validation, approval and a commit each.

    No approval lets a blocked change through. `strict` also blocks on a warning that the change brings in.
    """
    if not dry_run:
        with exclusive(store):
            for change in changes:
                check(change, store)
    carrier = Carrier(store)
    for bare in _review(changes, store, strict):
        while isinstance(decision := decide(review := _carrying(bare, carrier)), Change):
            (bare,) = _review([decision], store, strict)
        written = None
        if decision and not review.blocked and review.change.paths:
            if dry_run:
                carrier.assume(review.change)
            else:
                written, carrier = _write(review, store), Carrier(store)
        yield Outcome(review, written)


def submit_as_one(
    changes: Sequence[Change],
    store: Store,
    decide: Callable[[Review], bool],
    *,
    subject: Callable[[Sequence[Change]], str],
    dry_run: bool = False,
) -> list[Outcome]:
    """Like `submit`, but all that is approved lands in one commit, which takes the first change's reason."""
    if changes and not dry_run:
        with exclusive(store):
            check(joined(changes), store)
    reviews, approved, carrier = [], [], Carrier(store)
    for bare in _review(changes, store, strict=False):
        reviews.append(review := _carrying(bare, carrier))
        if (decide(review) or dry_run) and not review.blocked:
            approved.append(bare.change)
            carrier.assume(review.change)
    written = None
    if approved and not dry_run:
        whole = replace(joined(approved), subject=subject(approved))
        written = _write(_carrying(Review(whole, (), blocked=False), Carrier(store)), store)
    committed = {change.name for change in approved}
    return [Outcome(review, written if review.change.name in committed else None) for review in reviews]


def _carrying(review: Review, carrier: Carrier) -> Review:
    if review.blocked:
        return review
    change, notes = carrier.carry(review.change)
    added = tuple(path for path in change.after if path not in review.change.after)
    return replace(review, change=change, instruction_files=added, notes=(*review.notes, *notes))


def _write(review: Review, store: Store) -> Written:
    with exclusive(store):
        return write_change(review.change, store, commit_message(review.change), review.instruction_files)


def _review(changes: Sequence[Change], store: Store, strict: bool) -> list[Review]:
    # One call for all of them, because starting Semgrep is most of the cost.
    skills = [_skills(change, change.after, store) for change in changes]
    # The cache spares the block a second run.
    every = [skill for group in skills for skill in group]
    found = iter(validate(every, root=store.root, use_cache=True) if every else ())
    reviews = []
    for change, group in zip(changes, skills, strict=True):
        strictly = tuple(next(found) for _ in group)
        pairs = zip(group, strictly, strict=True)
        reports = tuple(excused(report) if _is_unarchived(skill, change) else report for skill, report in pairs)
        blocked = not all(report.ok for report in reports) or (strict and _adds_warning(change, reports, store))
        reviews.append(Review(change, reports, blocked, notes=(_STILL_WRONG,) * (reports != strictly and not blocked)))
    return reviews


def _is_unarchived(skill: Skill, change: Change) -> bool:
    archived = within(f"{ARCHIVE_FOLDER}/{skill.folder.name}", change.before)
    return bool(archived) and skill.files.items() <= archived.items()


def _skills(change: Change, files: Files, store: Store) -> list[Skill]:
    ignored = _ignored_files(change, store)
    skills = []
    for folder in change.folders:
        own = within(folder, files)
        # What git ignores, such as `__pycache__`, does not enter the bank. But a link to it is not broken here.
        text = own[SKILL_FILE].data if SKILL_FILE in own else b""
        own = {p: file for p, file in own.items() if file not in ignored or p == SKILL_FILE or os.fsencode(p) in text}
        skills += [Skill(store.root / folder, own)] * bool(own)
    return skills


def _ignored_files(change: Change, store: Store) -> set[File]:
    """Of the skills as they stand. A skill that is ignored whole is validated whole."""
    if not (paths := [path for path in change.before if path.count("/") > 2]) or store.top:
        return set()
    ignored = set(store.repository.ignored(paths))
    if any(path.endswith(f"/{SKILL_FILE}") and path.count("/") == 3 for path in ignored):
        return set()
    return {change.before[path] for path in ignored} - {change.before[path] for path in paths if path not in ignored}


def _adds_warning(change: Change, reports: Sequence[Report], store: Store) -> bool:
    warnings = _warnings(reports)
    if warnings and (old := _skills(change, change.before, store)):
        warnings -= _warnings(validate(old, root=store.root))
    return bool(warnings)


def _warnings(reports: Sequence[Report]) -> Counter[str]:
    findings: list[Finding] = [finding for report in reports for finding in report.findings]
    # Where the person keeps both of two rules, that is theirs to choose.
    return Counter(each.rule for each in findings if each.severity == "warning" and each.rule != "opposed-rules")
