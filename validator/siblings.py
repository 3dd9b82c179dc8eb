"""Skills compared with each other: one name twice, and descriptions that an agent cannot tell apart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

from skillbank.core.finding import Finding
from skillbank.core.words import words
from skillbank.validator.catalogue import finding
from skillbank.validator.reporters import shown_path

SIMILAR = 0.85
"""The share of their words that two descriptions must have in common."""


class Identity(NamedTuple):
    folder: Path
    name: str
    description: str


def compare(skills: Sequence[Identity]) -> Iterator[tuple[Path, Finding]]:
    """A finding for each skill that clashes with an earlier one."""
    described = [{word for word in words(skill.description) if word[0].isalnum()} for skill in skills]
    frequency = Counter(word for each in described for word in each)
    named: dict[str, Identity] = {}
    by_rare_word: defaultdict[str, list[int]] = defaultdict(list)
    for index, skill in enumerate(skills):
        first = named.setdefault(skill.name, skill)
        if skill.name and first is not skill:
            if not _is_copy_for_another_agent(first, skill):
                yield skill.folder, finding("duplicate-name", f"{shown_path(first.folder)} has this name too.")
            continue
        # Similar sets must share one of their rarest words, so few pairs are ever compared.
        own = described[index]
        rare = sorted(own, key=lambda word: (frequency[word], word))[: len(own) - ceil(SIMILAR * len(own)) + 1]
        candidates = sorted({other for word in rare for other in by_rare_word[word]})
        twin = next((it for it in candidates if _is_similar(own, described[it])), None)
        if twin is None:
            for word in rare:
                by_rare_word[word].append(index)
        else:
            message = f"{shown_path(skills[twin].folder)} has nearly the same description."
            yield skill.folder, finding("similar-description", message)


def _is_similar(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= SIMILAR * len(one | other)


def _is_copy_for_another_agent(one: Identity, other: Identity) -> bool:
    """As with .agents/skills/x and .claude/skills/x, where links cannot be used."""
    homes = {skill.folder.parent.parent for skill in (one, other)}
    is_beside = len(homes) == 2 and len({home.parent for home in homes}) == 1
    return is_beside and all(home.name.startswith(".") for home in homes) and one.description == other.description
