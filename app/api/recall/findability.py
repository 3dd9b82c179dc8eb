"""Does a search find each skill by its own eval prompts? No model is asked."""

from collections.abc import Sequence
from functools import partial

from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.stored_skill import StoredSkill
from skillbank.router.library import Library
from skillbank.router.matching import level
from skillbank.ship.cases import ASK, eval_cases

_FIRST = 3


def check_routing(banks: Banks, names: Sequence[str] = ()) -> list[Json]:
    """For the named skills, or all of the nearest bank: how many `prompts` each has, and those that `missed` it."""
    return [routing_of(banks, skill) for skill in [banks.skill(name) for name in names] or banks.nearest()]


def routing_of(banks: Banks, skill: StoredSkill) -> Json:
    """A prompt finds a skill if that is among the first three hits of its own bank, and no noise."""
    cases = eval_cases(skill.name, skill.files)["evals"]
    prompts = {case["prompt"].removesuffix(ASK).strip(): bool(case.get("derived")) for case in cases}
    missed = []
    for prompt, derived in prompts.items():
        if skill.name not in (found := banks.reader.ask(partial(_found, prompt, banks.bank_of(skill.store)))):
            missed.append({"prompt": prompt, "derived": derived, "found": found})
    return {"name": skill.name, "prompts": len(prompts), "missed": missed}


def _found(prompt: str, bank: str, library: Library) -> list[str]:
    hits, _ = library.search(prompt, 3 * _FIRST)
    return [hit.card.name for hit in hits if hit.card.bank == bank and level(hit.score) != "noise"][:_FIRST]
