"""What would keep the nearest bank small and true."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Literal, ParamSpec

from skillbank.api.govern import actions
from skillbank.api.proposal import Proposal
from skillbank.api.recall.findability import routing_of
from skillbank.api.skill_lookup import Banks
from skillbank.bank.ledger import by_skill, read_events
from skillbank.bank.state import keep_pairs, kept_pairs
from skillbank.bank.stored_skill import StoredSkill
from skillbank.compiler.upkeep.editing import described, is_generated, pruning_change
from skillbank.compiler.upkeep.merging import require_mergeable
from skillbank.compiler.upkeep.pairs import pair_of, settle
from skillbank.compiler.upkeep.reshaping import reshaped
from skillbank.compiler.upkeep.tidying import alike_rules, compressed, findable, lacks_keywords, redundant, unhelpful
from skillbank.core.change import joined
from skillbank.core.errors import InputError
from skillbank.core.pair import Choose, Pair
from skillbank.core.text import one_line, plural
from skillbank.ship.runner import EVALS_FILE

P = ParamSpec("P")


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["archive", "merge", "reshape", "compress", "describe"]
    name: str
    why: str
    prepare: Callable[[Choose], Proposal]
    into: str | None = None


def suggestions(banks: Banks) -> list[Suggestion]:
    """No skill is in two of them, so any can be taken without the others."""
    skills, taken, chosen = banks.nearest(), set[str | None](), []
    for found in (_archives, _merges, _reshapings, _compressions, _descriptions):
        for suggestion in found(banks, [skill for skill in skills if skill.name not in taken]):
            if taken.isdisjoint(names := {suggestion.name, suggestion.into} - {None}):
                taken |= names
                chosen.append(suggestion)
    return chosen


def settle_lookalikes(banks: Banks, choose: Choose) -> tuple[Proposal | None, list[Pair]]:
    """Put the learned rules that look alike to the person. The proposal carries out their choices, if any needs one."""
    if not (skills := banks.nearest()):
        return None, []
    store, kept = skills[0].store, kept_pairs(skills[0].store.repository)
    found = [meeting for meeting in alike_rules(skills) if pair_of(meeting).id not in kept]
    involved = {rule.folder for meeting in found for rule in meeting}
    before = {skill.folder: skill.files for skill in skills if skill.folder in involved}
    after, pairs = settle(before, found, choose)
    keep_pairs(store.repository, [pair.id for pair in pairs if pair.by and pair.choice == "both"])
    changes = [
        pruning_change(skill, after[skill.folder], "Settles rules that looked alike.")
        for skill in skills
        if after.get(skill.folder) != before.get(skill.folder)
    ]
    if not changes:
        return None, pairs
    change = replace(joined(changes), name=changes[0].name, subject="refactor(skills): settle rules that looked alike")
    return Proposal(banks.target(store), change, pairs=pairs), pairs


def _asking_nothing(action: Callable[P, Proposal], *args: P.args, **kwargs: P.kwargs) -> Callable[[Choose], Proposal]:
    return lambda _: action(*args, **kwargs)


def _archives(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    events = by_skill(read_events(skills[0].store.root)) if skills else {}
    for skill in (skill for skill in skills if not skill.is_elsewhere):
        if (why := unhelpful(events.get(skill.name, ()), date.today())) and not any(
            item.is_pinned for item in skill.document.items
        ):
            yield Suggestion("archive", skill.name, why, _asking_nothing(actions.archive, banks, skill.name))


def _merges(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    for source, target, why in redundant([skill for skill in skills if not skill.is_elsewhere]):
        with suppress(InputError):
            require_mergeable(source, target)
            yield Suggestion(
                "merge", source.name, why, partial(actions.merge, banks, source.name, target.name), target.name
            )


def _reshapings(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    for skill in skills:
        if skill.is_learned and (files := reshaped(skill.files)):
            why, subject = (
                "its rules read better as bullets with their reasons",
                f"refactor(skills): reshape {skill.name}",
            )
            prepare = _asking_nothing(actions.rewrite, banks, skill, files, "No rule and no evidence is lost.", subject)
            yield Suggestion("reshape", skill.name, why, prepare)


def _compressions(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    for skill in skills:
        if shorter := compressed(skill):
            files, why = shorter
            reason, subject = f"{why.capitalize()}.", f"refactor(skills): compress {skill.name}"
            yield Suggestion(
                "compress", skill.name, why, _asking_nothing(actions.rewrite, banks, skill, files, reason, subject)
            )


def _descriptions(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    """Searching is the cost, so a skill is tried only if there is something to add: a written prompt, or a name."""
    for skill in skills:
        old = skill.document.description
        if not old or not ((skill.path / EVALS_FILE).exists() or (skill.is_learned and lacks_keywords(skill.document))):
            continue
        with suppress(InputError):  # broken evals are the validator's to report
            missed = routing_of(banks, skill)["missed"]
            requests = [miss["prompt"] for miss in missed if not miss["derived"]]
            if missed and (new := findable(skill.document, [m["prompt"] for m in missed], requests)) != one_line(old):
                files = described(skill.files, new, generated=is_generated(old, skill.files))
                why = f"it is not found by {plural(len(missed), 'prompt')} that needed it"
                prepare = _asking_nothing(actions.rewrite, banks, skill, files, f"{why.capitalize()}.")
                yield Suggestion("describe", skill.name, why, prepare)
