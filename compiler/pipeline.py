"""The compiler's stages in order: trigger and draft in `analyse`, then place and render in `Planner`.

The local drafter is slow to import, and `smb status` drafts nothing, so each function that needs it imports it.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from skillbank.bank.banks import is_restricted_bank
from skillbank.bank.claude_link import claude_link, uses_claude_code
from skillbank.bank.store import Store
from skillbank.compiler.analysis import AnalysedConversation, Analysis, in_context
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.knowledge import Knowledge
from skillbank.compiler.placement import Placement, Skipped, moved, place
from skillbank.compiler.render import Provenance, build_change
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.change import Change
from skillbank.core.document import SkillDocument
from skillbank.core.files import File
from skillbank.core.lesson import Lesson
from skillbank.core.pair import Choose
from skillbank.core.settings import CompileSettings, TriggerSettings
from skillbank.core.words import terms
from skillbank.models.encoder import load_encoder


def analyse(
    dialogues: Sequence[Dialogue],
    settings: TriggerSettings,
    bank: Mapping[str, SkillDocument],
    drafter: Drafter | None = None,
    force: bool = False,
) -> Analysis:
    """The local drafter always decides the triggers. Any other that is given drafts whether or not one fired."""
    from skillbank.compiler.drafters.local.drafter import LocalDrafter

    local = LocalDrafter(settings, load_encoder())
    conversations = [
        AnalysedConversation(dialogue, triggers, local.corrections(dialogue))
        for dialogue, triggers in zip(dialogues, local.triggers(dialogues), strict=True)
    ]
    due = {analysed.dialogue.digest for analysed in conversations if analysed.triggers or force or drafter}
    draft = (drafter or local).draft(dialogues, bank)

    def is_due(lesson: Lesson) -> bool:
        return any(source.transcript in due for source in lesson.sources)

    candidates = (*(lesson for lesson in draft.lessons if not is_due(lesson)), *draft.candidates)
    draft = replace(draft, lessons=tuple(filter(is_due, draft.lessons)), candidates=candidates)
    draft, name = in_context(draft, conversations), (drafter or local).name
    return Analysis(conversations, draft, name, bool(due), *local.fragments(dialogues))


def with_guessed_reach(analysis: Analysis) -> Analysis:
    """For lessons that no drafter has seen."""
    from skillbank.compiler.drafters.local.reach import with_reach

    return replace(analysis, draft=replace(analysis.draft, lessons=tuple(map(with_reach, analysis.draft.lessons))))


def is_plain(lesson: Lesson) -> bool:
    """Whether the local drafter has no doubt about the lesson's quotes, and the lesson adds no word to them."""
    from skillbank.compiler.drafters.local.procedures.steps import UNSURE
    from skillbank.compiler.drafters.local.sentence_lessons import clause_to_lesson

    if not lesson.is_one_line:
        return lesson.confidence > UNSURE
    quotes = (source.quote for source in lesson.sources)
    return any(terms(lesson.text) <= terms(quote) and not clause_to_lesson(quote).doubt for quote in quotes)


@dataclass(frozen=True)
class Planner:
    """Holds an analysis against one bank, which it reads afresh in every call."""

    store: Store
    analysis: Analysis
    settings: CompileSettings
    name: str | None = None
    force: bool = False

    def unsettled(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Those that are worth asking about: not learned from these words already, known or rejected."""
        known = self._knowledge()
        return [lesson for lesson in lessons if not known.why_settled(lesson)]

    def oldest_first(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        return self._knowledge().in_order(lessons)

    def place(self, lessons: Sequence[Lesson], choose: Choose) -> tuple[list[Placement], list[Skipped]]:
        return place(lessons, self._knowledge(), choose, self.name)

    def moved(self, placement: Placement, skill: str) -> Placement:
        return moved(placement, skill, self._knowledge())

    def changes(
        self, placements: Sequence[Placement], outdated: Container[str | None] = (), private: Container[str] = ()
    ) -> list[Change]:
        """One for each skill that the placements name. A model's description of an `outdated` one is not used."""
        routing = {name: own for name, own in self.analysis.draft.routing.items() if name not in outdated}
        names = dict.fromkeys(placement.skill for placement in placements)
        drafted = {lesson.text: at for at, lesson in enumerate(self.analysis.draft.lessons)}
        changes: list[Change] = []
        for name in names:
            own = [placement for placement in placements if placement.skill == name]
            if name in self.analysis.draft.routing:  # A model that described the skill has also put it in order.
                own.sort(key=lambda placement: drafted.get(placement.lesson.text, len(drafted)))
            folder = self.store.folder_of(name)
            change = build_change(
                folder, own, self.store.folder(folder), replace(self._provenance, routing=routing, private=private)
            )
            links = claude_link(self.store, name) if self._uses_claude_code else {}
            others = {} if changes else self._links_for_the_rest(names)
            changes.append(replace(change, after={**change.after, **links, **others}))
        return changes

    def _knowledge(self) -> Knowledge:
        return Knowledge(self.store, self.analysis, self.force)

    def _links_for_the_rest(self, planned: Container[str]) -> dict[str, File]:
        """The first sign of Claude Code would leave the older skills out of its sight, and with a warning each."""
        was_used = uses_claude_code(self.store, self.settings.claude_link)
        names = self.store.documents() if self._uses_claude_code and not was_used else ()
        return {
            path: link for name in names if name not in planned for path, link in claude_link(self.store, name).items()
        }

    @cached_property
    def _uses_claude_code(self) -> bool:
        if is_restricted_bank(self.store):
            return False
        wrote_transcript = any(
            analysed.dialogue.conversation.agent == "claude-code" for analysed in self.analysis.conversations
        )
        return uses_claude_code(self.store, self.settings.claude_link, hinted=wrote_transcript)

    @cached_property
    def _provenance(self) -> Provenance:
        triggers: dict[tuple[str, int], list[str]] = {}
        for analysed in self.analysis.conversations:
            for trigger in analysed.triggers:
                # Compaction is about the whole conversation, whichever turn it followed.
                everywhere = range(1, len(analysed.dialogue.turns) + 1)
                for turn in everywhere if trigger.kind == "compaction" else trigger.turns:
                    triggers.setdefault((analysed.dialogue.digest, turn), []).append(trigger.kind)
        formats = dict.fromkeys(analysed.dialogue.conversation.format for analysed in self.analysis.conversations)
        return Provenance(
            author=self.store.repository.config.get("user.name", ""),
            project="" if self.store.top else self.store.repository.name,  # a personal bank serves every project
            sensitivity="restricted" if is_restricted_bank(self.store) else "internal",
            source=f"{', '.join(formats)} transcript",
            drafter=self.analysis.drafter,
            date=date.today().isoformat(),
            keep_quotes=self.settings.quotes == "text",
            triggers=triggers,
            tokens={analysed.dialogue.digest: analysed.dialogue.tokens for analysed in self.analysis.conversations},
        )
