"""What would keep the nearest bank small and true."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from skillbank.api.govern import actions
from skillbank.api.recall.findability import routing_of
from skillbank.api.skill_lookup import Banks
from skillbank.bank.ledger import by_skill, read_events
from skillbank.bank.stored_skill import StoredSkill
from skillbank.compiler.upkeep.editing import described, is_generated
from skillbank.compiler.upkeep.merging import require_mergeable
from skillbank.compiler.upkeep.tidying import compressed, findable, lacks_keywords, redundant, unhelpful
from skillbank.core.document import PINNED
from skillbank.core.errors import InputError
from skillbank.core.text import one_line, plural
from skillbank.ship.runner import EVALS_FILE


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["archive", "merge", "compress", "describe"]
    name: str
    why: str
    prepare: Callable[[], actions.Prepared]
    into: str | None = None


def suggestions(banks: Banks) -> list[Suggestion]:
    """No skill is in two of them, so any can be taken without the others."""
    skills, taken, chosen = banks.nearest(), set[str | None](), []
    for found in (_archives, _merges, _compressions, _descriptions):
        for suggestion in found(banks, [skill for skill in skills if skill.name not in taken]):
            if taken.isdisjoint(names := {suggestion.name, suggestion.into} - {None}):
                taken |= names
                chosen.append(suggestion)
    return chosen


def _archives(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    events = by_skill(read_events(skills[0].store.root)) if skills else {}
    for skill in skills:
        if (why := unhelpful(events.get(skill.name, ()), date.today())) and not skill.document.section(PINNED):
            yield Suggestion("archive", skill.name, why, partial(actions.archive, banks, skill.name))


def _merges(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    for source, target, why in redundant(skills):
        with suppress(InputError):
            require_mergeable(source, target)
            yield Suggestion(
                "merge", source.name, why, partial(actions.merge, banks, source.name, target.name), target.name
            )


def _compressions(banks: Banks, skills: Sequence[StoredSkill]) -> Iterator[Suggestion]:
    for skill in skills:
        if shorter := compressed(skill):
            files, why = shorter
            reason, subject = f"{why.capitalize()}.", f"refactor(skills): compress {skill.name}"
            yield Suggestion(
                "compress", skill.name, why, partial(actions.rewrite, banks, skill, files, reason, subject)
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
                why = f"it is not found by {plural(len(missed), 'prompt')} of its own"
                prepare = partial(actions.rewrite, banks, skill, files, f"{why.capitalize()}.")
                yield Suggestion("describe", skill.name, why, prepare)
