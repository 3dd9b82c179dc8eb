"""The token economy: three ways to give an agent what was learned, and what each costs in one conversation."""

from pathlib import Path
from statistics import mean

from skillbank.api.recall.library import Reader
from skillbank.api.shapes import Json
from skillbank.core.tokens import estimate_tokens
from skillbank.router.card import Card
from skillbank.router.library import Library
from skillbank.router.recall import DEFAULT_BUDGET, Request, assemble

_SAMPLE = 20


def stats(folder: Path, task: str = "", *, budget: int = DEFAULT_BUDGET, clearance: bool = False) -> Json:
    """With no task, recall is the mean over an even sample of the skills, each asked for by its own abstract."""

    def work(library: Library) -> Json:
        skills = [skill for skill in library.skills() if isinstance(skill, Card)]
        sizes = dict(sorted(transcript for card in skills for transcript in card.transcripts))
        tasks = [task] if task else [card.abstract for card in skills[:: len(skills) // _SAMPLE + 1]]
        recalls = [estimate_tokens(assemble(library, Request(task, budget)).bundle.text) for task in tasks]
        return {
            "skills": len(skills),
            "transcripts": sum(map(bool, sizes.values())),
            "tokens": {
                "transcripts": sum(sizes.values()),
                "skills": sum(card.tokens for card in skills),
                "abstracts": sum(estimate_tokens(f"{card.name}: {card.description}") for card in skills),
                "recall": round(mean(recalls or [0])),
            },
        }

    return Reader(folder, clearance).ask(work)
