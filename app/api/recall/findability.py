"""Does a search find each skill by the tasks that needed it? No model is asked."""

from collections.abc import Sequence
from functools import partial

from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.stored_skill import StoredSkill
from skillbank.router.library import Library
from skillbank.router.matching import level
from skillbank.ship.cases import ASK, stored_cases, written_cases

_FIRST = 3


def check_routing(banks: Banks, names: Sequence[str] = ()) -> list[Json]:
    """For the named skills, or all of the nearest bank: how many `prompts` each has, and those that `missed` it."""
    return [routing_of(banks, skill) for skill in [banks.skill(name) for name in names] or banks.nearest()]


def routing_of(banks: Banks, skill: StoredSkill) -> Json:
    """A prompt finds a skill if that is among the first three hits of its own bank, and no noise."""
    prompts = _prompts(skill)
    missed = []
    for prompt, derived in prompts.items():
        if skill.name not in (found := banks.reader.ask(partial(_found, prompt, banks.bank_of(skill.store)))):
            missed.append({"prompt": prompt, "derived": derived, "found": found})
    return {"name": skill.name, "prompts": len(prompts), "missed": missed}


def _prompts(skill: StoredSkill) -> dict[str, bool]:
    """Each with whether it is derived. None is made from the skill's own words, by which any skill is found."""
    tasks = (record.task for record in skill.document.evidence() if record.task)
    written = written_cases(stored_cases(skill.name, skill.files))
    return dict.fromkeys(tasks, True) | {case["prompt"].removesuffix(ASK).strip(): False for case in written}


def _found(prompt: str, bank: str, library: Library) -> list[str]:
    hits, _ = library.search(prompt, 3 * _FIRST)
    return [hit.card.name for hit in hits if hit.card.bank == bank and level(hit.score) != "noise"][:_FIRST]
