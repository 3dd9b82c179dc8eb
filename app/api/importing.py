"""Bring other people's skills into a bank, and hold their rules against the bank's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillbank.api.proposal import Proposal
from skillbank.api.shapes import Json, outcome_json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.delta import with_next_version
from skillbank.bank.door import submit_as_one
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import StoredSkill, stored_skills
from skillbank.compiler.compare.likeness import Lookalikes
from skillbank.compiler.upkeep.editing import pruned
from skillbank.compiler.upkeep.pairs import meetings, rules_in, settle
from skillbank.core.change import Change, below, joined, skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.files import Files
from skillbank.core.pair import Choose, ask_nobody
from skillbank.ship.importing import ImportPlan, OnClash, import_subject, plan_import
from skillbank.ship.sources import read_source


@dataclass(frozen=True)
class Import:
    plan: ImportPlan
    proposals: Sequence[Proposal]
    outcomes: Sequence[Outcome] = ()


def propose_import(
    store: Store,
    source: str,
    names: Sequence[str] = (),
    on_clash: OnClash = lambda _: None,
    choose: Choose = ask_nobody,
) -> Import:
    """A proposal for each new or changed skill."""
    plan, banks = plan_import(read_source(source), store, names, on_clash), Banks(store.root)
    arriving = {*plan.unchanged, *(change.name for change in plan.changes)}
    others = (skill for skill in stored_skills(store) if plan.changes and skill.name not in arriving)
    own = {skill.folder: skill for skill in others if not banks.denial(store, skill.name, skill.document)}
    index = Lookalikes((rule.text, rule) for folder in own for rule in rules_in(folder, own[folder].document))
    proposals, altered = [], set[str]()
    for change in plan.changes:
        folder = skill_folder(change.name)
        found = list(meetings(rules_in(folder, SkillDocument.of(change.after.get(change.skill_file))), index))
        before = {folder: within(folder, change.after), **{old.folder: own[old.folder].files for _, old in found}}
        # Each proposal may be approved or declined alone, so only one of them may alter any one skill of the bank.
        after, pairs = settle(before, found, choose, move_evidence=False, fixed=altered)
        edits = [_edit(own[path], after[path]) for path in before if path != folder and after[path] != before[path]]
        altered |= {skill_folder(edit.name) for edit in edits}
        records = {path: file for path, file in change.after.items() if not path.startswith(f"{folder}/")}
        whole = joined([replace(change, after={**records, **below(folder, after[folder])}), *edits])
        proposals.append(
            Proposal(store, replace(whole, name=change.name, subject=import_subject([change])), pairs=pairs)
        )
    return Import(plan, proposals)


def commit_import(proposed: Import, decide: Callable[[Review, Proposal], bool], *, dry_run: bool = False) -> Import:
    """Put each proposal to `decide`, and commit the approved ones together."""
    if not proposed.proposals:
        return proposed
    by_name = {proposal.change.name: proposal for proposal in proposed.proposals}
    outcomes = submit_as_one(
        [proposal.change for proposal in proposed.proposals],
        proposed.proposals[0].store,
        lambda review: decide(review, by_name[review.change.name]),
        subject=import_subject,
        dry_run=dry_run,
    )
    return replace(proposed, outcomes=outcomes)


def import_json(done: Import) -> Json:
    return {
        "changes": [outcome_json(outcome) for outcome in done.outcomes],
        "unchanged": done.plan.unchanged,
        "clashes": done.plan.clashes,
        "notes": done.plan.notes,
        "pairs": [pair_json(pair) for proposal in done.proposals for pair in proposal.pairs],
    }


def _edit(skill: StoredSkill, files: Files) -> Change:
    return with_next_version(skill.becoming(pruned(skill.files, files), ""))
