"""One draft before the person: its turns and lessons, then the changes that the ticked lessons make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from skillbank.api.compile.drafts import compilation_for, left_out, skills_for_model, study_for, without_denied_quotes
from skillbank.api.compile.inbox import noted_logs, source_of, unpack, waiting
from skillbank.api.compile.mining import Miner, backlog, settle
from skillbank.api.compile.pending import Offer
from skillbank.api.shapes import Json, inspection_json
from skillbank.api.skill_lookup import Banks
from skillbank.bank.inbox import HandedIn, Inbox, Noted
from skillbank.bank.state import reject_lessons
from skillbank.bank.store import Store
from skillbank.compiler.analysis import Analysis
from skillbank.compiler.drafters.model.drafter import ModelDrafter
from skillbank.compiler.drafters.model.prompt import prompt_tokens
from skillbank.compiler.mining.backlog import as_study
from skillbank.compiler.pipeline import Compilation, Proposal
from skillbank.compiler.render import edited
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.errors import InputError
from skillbank.core.lesson import Lesson
from skillbank.core.places import cache_folder
from skillbank.models.choice import open_model, saved_choice
from skillbank.models.model import Model

_CANDIDATES = 12


@dataclass(frozen=True)
class Sitting:
    store: Store
    analysis: Analysis
    warnings: Sequence[str] = ()
    dismiss: Callable[[Sequence[Lesson]], None] | None = None
    """Takes a draft that came from the inbox out of it, given the lessons that were seen."""

    @cached_property
    def compilation(self) -> Compilation:
        return compilation_for(self.store, self.analysis)

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The sure ones, then the best candidates. None of them is in the bank or was rejected."""
        return self.compilation.unsettled(self._considered)

    @cached_property
    def model(self) -> Model | None:
        """The person's saved model, if it could draft these conversations again."""
        choice = None if self.dismiss or not self.analysis.drafter.startswith("local") else saved_choice()
        return open_model(choice) if choice and choice.drafter != "local" else None

    def json(self) -> Json:
        draft, model = self.analysis.draft, self.model
        return {
            "drafter": self.analysis.drafter,
            "from_inbox": self.dismiss is not None,
            "warnings": [*self.warnings, *(f"Dropped {dropped}." for dropped in draft.dropped)],
            "conversations": [inspection_json(analysed, self.analysis) for analysed in self.analysis.conversations],
            "lessons": [
                {"text": each.text, "sure": each in draft.lessons, "sources": [vars(s) for s in each.sources]}
                for each in self.lessons
            ],
            "model": model
            and {
                "name": model.name,
                "destination": model.destination,
                "tokens": prompt_tokens(self._dialogues, skills_for_model(self.store)),
            },
        }

    def by_model(self) -> "Sitting":
        """Send the conversations to the very model that `json` told of."""
        if self.model is None:
            raise InputError("No model is saved. `smb compile` on a terminal offers those that this machine has.")
        drafter = ModelDrafter(self.model, cache_folder() / "answers", str(self.store.root))
        return Sitting(self.store, study_for(self.store, self._dialogues, drafter), self.warnings)

    def offers(self, banks: Banks, ticked: Sequence[int]) -> tuple[list[Offer], list[str]]:
        """The changes, and why any ticked lesson makes none. The last answer takes the draft out of the inbox."""
        plan = self.compilation.plan([lesson for number, lesson in enumerate(self.lessons) if number in ticked])
        unanswered = {proposal.change.name for proposal in plan.proposals}

        def answered(proposal: Proposal, approved: bool) -> None:
            if not approved:
                texts = [each.lesson.text for each in proposal.placements if each.action != "confirm"]
                reject_lessons(self.store.repository, texts)
            unanswered.discard(proposal.change.name)
            if not unanswered:
                self.close()

        proposals = [without_denied_quotes(proposal, banks, self.store) for proposal in plan.proposals]
        offers = [
            Offer(each.change, _effects(each), partial(edited, each.change), partial(answered, each))
            for each in proposals
        ]
        return offers, list(map(left_out, plan.skipped))

    def close(self) -> None:
        if self.dismiss:
            self.dismiss(self._considered)

    @property
    def _considered(self) -> list[Lesson]:
        return [*self.analysis.draft.lessons, *self.analysis.draft.candidates[:_CANDIDATES]]

    @property
    def _dialogues(self) -> list[Dialogue]:
        return [analysed.dialogue for analysed in self.analysis.conversations]


def handed_in(store: Store, entry: HandedIn) -> Sitting:
    return Sitting(store, study_for(store, *unpack(entry)), [source_of(entry)], lambda _: Inbox(store.root).drop(entry))


def noted(store: Store) -> Sitting:
    """Read the conversations that hooks noted, with the local drafter, and offer all that awaits a decision."""
    logs, miner = noted_logs(store, [entry for entry in waiting(store) if isinstance(entry, Noted)]), Miner(store)
    warnings = [f"A noted log is not there: {entry.path or entry.session}" for entry, log in logs.items() if not log]
    list(miner.mine(miner.unread({log for log in logs.values() if log}), warnings.append))
    for entry in logs:
        Inbox(store.root).drop(entry)  # Its lessons are in the backlog now.
    ranked = backlog(store)

    def dismiss(seen: Sequence[Lesson]) -> None:
        settle(store, (each for each in ranked if each.lesson in seen))

    return Sitting(store, as_study(ranked), warnings, dismiss)


def _effects(proposal: Proposal) -> list[str]:
    replaced = [f'Replaces "{p.item}" with "{p.lesson.text}"' for p in proposal.placements if p.action == "replace"]
    notes = [f'On "{p.lesson.text}": {p.note}' for p in proposal.placements if p.note]
    return [*replaced, *notes]
