"""What the bank costs an agent, in tokens."""

from pathlib import Path
from statistics import median

from skillbank.api.recall.library import Reader
from skillbank.api.shapes import Json
from skillbank.bank.block.readers import blocks_by_agent
from skillbank.core.places import find_root
from skillbank.core.tokens import estimate_tokens
from skillbank.router.card import Card
from skillbank.router.library import Library
from skillbank.router.recall import DEFAULT_BUDGET, Request, assemble

_SAMPLE = 20


def stats(folder: Path, task: str = "", *, budget: int = DEFAULT_BUDGET, clearance: bool = False) -> Json:
    """With no task, recall is the median over an even sample of the skills, each asked for by its own abstract."""
    block = _block_tokens(folder)

    def work(library: Library) -> Json:
        skills = [skill for skill in library.skills() if isinstance(skill, Card)]
        sizes = dict(sorted(transcript for card in skills for transcript in card.transcripts))
        tasks = [task] if task else [card.abstract for card in skills[:: len(skills) // _SAMPLE + 1]]
        recalls = [estimate_tokens(assemble(library, Request(task, budget)).bundle.text) for task in tasks]
        learned = [card for card in skills if any(size for _, size in card.transcripts)]
        abstracts = sum(card.listed_tokens for card in skills)
        return {
            "skills": len(skills),
            "learned": {"skills": len(learned), "tokens": sum(card.tokens for card in learned)},
            "transcripts": sum(map(bool, sizes.values())),
            "tokens": {
                "transcripts": sum(sizes.values()),
                "skills": sum(card.tokens for card in skills),
                "abstracts": abstracts,
                "block": block,
                "always": block + abstracts,
                "recall": round(median(recalls or [0])),
            },
        }

    return Reader(folder, clearance).ask(work)


def _block_tokens(folder: Path) -> int:
    """For the agent that gets the most."""
    if not (root := find_root(folder)):
        return 0
    return max(sum(map(estimate_tokens, blocks)) for blocks in blocks_by_agent(root))
