"""Bring other people's skills into a bank, and hold their rules against the bank's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillbank.api.arrivals import Arrivals
from skillbank.api.govern.admission import admission
from skillbank.api.proposal import Proposal
from skillbank.api.shapes import Json, outcome_json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.door import submit_as_one
from skillbank.bank.review import Outcome, Review
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import StoredSkill
from skillbank.core.pair import Choose, ask_nobody
from skillbank.ship.importing import ImportPlan, OnClash, import_subject, plan_import
from skillbank.ship.sources import Source, read_source


@dataclass(frozen=True)
class Import:
    plan: ImportPlan
    proposals: Sequence[Proposal]
    outcomes: Sequence[Outcome] = ()


def propose_import(
    store: Store,
    source: str | Source,
    names: Sequence[str] = (),
    on_clash: OnClash = lambda _: None,
    choose: Choose = ask_nobody,
) -> Import:
    """A proposal for each new or changed skill."""
    plan = plan_import(read_source(source) if isinstance(source, str) else source, store, names, on_clash)
    if not plan.changes:
        return Import(plan, ())
    arrivals = Arrivals(Banks(store.root), store, {*plan.unchanged, *(change.name for change in plan.changes)})
    met = (arrivals.meet(replace(change, subject=import_subject([change])), choose) for change in plan.changes)
    return Import(plan, [Proposal(store, change, pairs=pairs) for change, pairs in met])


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


def admissions(done: Import) -> list[Proposal]:
    """For the skills that came with rules of the kind that `AGENTS.md` holds."""
    names = (outcome.review.change.name for outcome in done.outcomes if outcome.written)
    return list(filter(None, (admission(StoredSkill(done.proposals[0].store, name)) for name in names)))
