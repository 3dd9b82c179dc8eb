"""The public Python API. Results are plain data, in the shapes that `--json` prints."""

import json
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from skillbank.api.compile.drafting import analyse_in, answer_drafter
from skillbank.api.compile.inputs import StrPath, read_inputs
from skillbank.api.compile.reviewer import Answer, Reviewer
from skillbank.api.compile.session import CompileSession
from skillbank.api.govern import actions
from skillbank.api.proposal import Proposal, put
from skillbank.api.recall import queries
from skillbank.api.shapes import Json, change_json, compilation_json, inspection_json, outcome_json, pair_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.recovery import recover
from skillbank.bank.review import Review
from skillbank.bank.store import Store
from skillbank.bank.validation import validate_paths
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.names import require_skill_name
from skillbank.router.recall import DEFAULT_BUDGET
from skillbank.validator.reporters import render_json

Approve = bool | Callable[[Json], bool | Literal["reject"] | None]
"""True, False for a dry run, or a function that is shown each change and answers. "reject" declines it for good."""


def inspect(*files: StrPath) -> list[Json]:
    """The turns, triggers and lessons of each conversation, by the local drafter. Writes nothing."""
    analysis = analyse_in(Path.cwd(), _dialogues(files))
    return [inspection_json(analysed, analysis) for analysed in analysis.conversations]


def validate(*paths: StrPath, strict: bool = False) -> Json:
    """Run the five passes on skills, files inside them, or trees. With no path, on this repository's skills."""
    report: Json = json.loads(render_json(validate_paths([os.fspath(path) for path in paths], strict=strict)))
    return report


class Bank:
    """The skills of the git repository that holds `path`."""

    def __init__(self, path: StrPath = ".") -> None:
        self._store = Store.open(Path(path))

    def compile(
        self,
        *files: StrPath,
        approve: Approve = False,
        name: str | None = None,
        answer: str | None = None,
        force: bool = False,
    ) -> Json:
        """Draft skills from transcripts, validate them, and commit those that are approved.

        `answer` is a model's reply to `smb prompt`; without one the local drafter drafts. `force` drafts even if no
        trigger fired, and offers rejected lessons again.
        """
        recover(self._store.root)
        name = None if name is None else require_skill_name(name)
        drafter = None if answer is None else answer_drafter({"answer": answer})
        session = CompileSession.start(self._store, _dialogues(files), drafter, Banks(self._store.root), name, force)
        return compilation_json([session.run(_Caller(approve), dry_run=approve is False)])

    def skills(self) -> list[Json]:
        """The skills of the project and of the user's own banks, as `smb list --json` gives them."""
        return queries.list_skills(self._store.root)

    def search(self, query: str, *, limit: int = 10) -> Json:
        return queries.search(self._store.root, query, limit=limit)

    def recall(self, task: str, *, budget: int = DEFAULT_BUDGET) -> str:
        """What `task` needs, as Markdown of at most `budget` tokens. Empty if no skill bears on it."""
        return str(queries.recall(self._store.root, task, budget=budget)["text"])

    def assess(self, name: str, verdict: str | int) -> Json:
        """Commit to the ledger that a skill was `accepted`, `ignored` or `corrected`, or a rating from 0 to 100."""
        recover(self._store.root)
        return outcome_json(put(actions.assess(Banks(self._store.root), name, verdict), lambda _: True))


class _Caller(Reviewer):
    def __init__(self, approve: Approve) -> None:
        self._approve, self.waits = approve, callable(approve)

    def decide(self, review: Review, proposal: Proposal) -> Answer:
        if not callable(self._approve):
            return "yes" if self._approve else "skip"
        answer = self._approve({**change_json(review), "pairs": list(map(pair_json, proposal.pairs))})
        return "no" if answer == "reject" else "yes" if answer else "skip"


def _dialogues(files: Sequence[StrPath]) -> list[Dialogue]:
    inputs = read_inputs(files)
    for warning in inputs.warnings:
        warnings.warn(warning, stacklevel=3)
    return inputs.whole()
