"""Draft for a bank and plan its changes, with the scope gate between the bank and whoever reads the result."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skillbank.api.skill_lookup import Banks
from skillbank.bank.store import Store
from skillbank.compiler.analysis import Analysis, study
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.pipeline import Compilation, Plan, Proposal
from skillbank.compiler.placement import Placement, Skipped
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.document import SkillDocument
from skillbank.core.places import find_root
from skillbank.core.settings import load_settings


class HeldBack(Skipped):
    """A lesson for a denied skill. It is still to be decided, by the person on a terminal."""


def skills_for_model(store: Store) -> dict[str, SkillDocument]:
    banks, documents = Banks(store.root), store.documents()
    return {name: doc for name, doc in documents.items() if not (doc.is_restricted or banks.denial(store, name, doc))}


def nearby_skills(folder: Path) -> dict[str, SkillDocument]:
    """As `skills_for_model`, for commands that also work outside a repository."""
    return skills_for_model(Store.open(folder)) if find_root(folder) else {}


def study_for(
    store: Store, dialogues: Sequence[Dialogue], drafter: Drafter | None = None, force: bool = False
) -> Analysis:
    """With no drafter it is the local one, which reads no skill."""
    skills = skills_for_model(store) if drafter else {}
    return study(dialogues, load_settings(store.root).triggers, skills, drafter, force)


def compilation_for(store: Store, analysis: Analysis, name: str | None = None, force: bool = False) -> Compilation:
    return Compilation(store, analysis, load_settings(store.root).compile, name, force)


def screened(plan: Plan, banks: Banks, store: Store) -> Plan:
    """The plan less all that would show a denied skill."""
    proposals, skipped = [], list(plan.skipped)
    for proposal in plan.proposals:
        if reason := banks.change_denial(store, proposal.change):
            why = f"{proposal.change.name} is withheld: {reason}. Only the person can change it, on a terminal"
            skipped += [HeldBack(placement.lesson, why) for placement in proposal.placements]
        else:
            proposals.append(without_denied_quotes(proposal, banks, store))
    return Plan(proposals, skipped)


def without_denied_quotes(proposal: Proposal, banks: Banks, store: Store) -> Proposal:
    """A note may quote the rules of other skills, so one that names a denied skill is left out."""

    def quotes_denied(placement: Placement) -> bool:
        documents = store.documents() if placement.note else {}
        quoted = (name for name in documents if f'" in {name}' in (placement.note or ""))
        return any(banks.denial(store, name, documents[name]) for name in quoted)

    return replace(proposal, placements=[replace(p, note=None) if quotes_denied(p) else p for p in proposal.placements])


def left_out(skipped: Skipped) -> str:
    return f'Left out "{skipped.lesson.text}": {skipped.why}.'
