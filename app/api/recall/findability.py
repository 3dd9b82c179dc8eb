"""Does a search find each skill by the tasks that needed it? No model is asked."""

from collections.abc import Sequence
from functools import partial

from skillbank.api.shapes import Json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.block.sync import present_block
from skillbank.bank.stored_skill import StoredSkill
from skillbank.core.evidence import evidence_for
from skillbank.core.files import OWN_SKILL
from skillbank.core.text import squash
from skillbank.router.library import Library
from skillbank.router.matching import level
from skillbank.ship.cases import ASK, stored_cases, written_cases

_FIRST = 3


def check_routing(banks: Banks, names: Sequence[str] = ()) -> list[Json]:
    """For the named skills, or all of the nearest bank: how many `prompts` each has, and those that `missed` it."""
    skills = [banks.skill(name) for name in names] or [each for each in banks.nearest() if each.name != OWN_SKILL]
    results = [routing_of(banks, skill) for skill in skills]
    for skill, result in zip(skills, results, strict=True):
        block = squash(present_block(skill.store)) if result["missed"] else ""
        for miss in result["missed"]:
            miss["in_block"] = miss["derived"] and _is_in(block, skill, miss["prompt"])
    return results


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


def _is_in(block: str, skill: StoredSkill, task: str) -> bool:
    """Whether the agent has all that the task taught, with no search."""
    taught = [record for record in skill.document.evidence() if record.task == task]
    items = [item for item in skill.document.rules if evidence_for(item.text, taught)]
    return all(squash(skill.document.whole_text(item)) in block for item in items) and bool(items)


def _found(prompt: str, bank: str, library: Library) -> list[str]:
    hits, _ = library.search(prompt, 3 * _FIRST)
    return [hit.card.name for hit in hits if hit.card.bank == bank and level(hit.score) != "noise"][:_FIRST]
