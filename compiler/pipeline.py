"""One run of the compiler against one bank: from chosen lessons to changes for the door."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from skillbank.bank.banks import is_restricted_bank
from skillbank.bank.claude_link import claude_link, uses_claude_code
from skillbank.bank.ledger import read_events, withdrawn
from skillbank.bank.state import rejected_lessons
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import LOCATIONS
from skillbank.compiler.analysis import Analysis
from skillbank.compiler.instructions import read_instructions
from skillbank.compiler.placement import Knowledge, Placement, Skipped, place
from skillbank.compiler.render import Provenance, build_change
from skillbank.core.change import Change
from skillbank.core.files import File
from skillbank.core.lesson import Lesson
from skillbank.core.settings import CompileSettings


@dataclass(frozen=True)
class Proposal:
    """The lessons that go into one skill, and the change that they make."""

    placements: Sequence[Placement]
    change: Change


@dataclass(frozen=True)
class Plan:
    proposals: Sequence[Proposal]
    skipped: Sequence[Skipped]


@dataclass(frozen=True)
class Compilation:
    store: Store
    study: Analysis
    settings: CompileSettings
    name: str | None = None
    force: bool = False

    def unsettled(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Those that are worth asking about: not learned from these words already, known or rejected."""
        known = self._knowledge()
        return [lesson for lesson in lessons if isinstance(place([lesson], known)[0], Placement)]

    def plan(self, lessons: Sequence[Lesson]) -> Plan:
        """Compare lessons with the bank as it is now."""
        order = {analysed.dialogue.digest: index for index, analysed in enumerate(self.study.conversations)}

        def last_said(lesson: Lesson) -> tuple[str, int, int]:
            return max((source.said or "", order[source.transcript], source.turn) for source in lesson.sources)

        results = place(sorted(lessons, key=last_said), self._knowledge(), self.name) if lessons else []
        placements = [result for result in results if isinstance(result, Placement)]
        skills = dict.fromkeys(placement.skill for placement in placements)
        proposals = [self.propose([p for p in placements if p.skill == skill]) for skill in skills]
        if proposals and (links := self._links_for_the_rest(skills)):
            first = proposals[0]
            proposals[0] = replace(first, change=replace(first.change, after={**first.change.after, **links}))
        return Plan(proposals, [result for result in results if isinstance(result, Skipped)])

    def propose(self, placements: Sequence[Placement]) -> Proposal:
        name = placements[0].skill
        change = build_change(name, placements, self.store.skill(name), self._provenance)
        link = claude_link(self.store, name) if self._uses_claude_code else {}
        return Proposal(placements, replace(change, after={**change.after, **link}))

    def _links_for_the_rest(self, planned: Container[str]) -> dict[str, File]:
        """The first sign of Claude Code would leave the older skills out of its sight, and with a warning each."""
        was_used = uses_claude_code(self.store, self.settings.claude_link)
        names = self.store.documents() if self._uses_claude_code and not was_used else ()
        return {
            path: link for name in names if name not in planned for path, link in claude_link(self.store, name).items()
        }

    def _knowledge(self) -> Knowledge:
        return Knowledge(
            skills=self.store.documents(),
            evidence=[
                record for location in LOCATIONS for own in self.store.evidence(location).values() for record in own
            ],
            instructions=read_instructions(self.store),
            rejected=() if self.force else rejected_lessons(self.store.repository),
            withdrawn=() if self.force else withdrawn(read_events(self.store.root)),
            remembers_replaced=not self.force,
        )

    @cached_property
    def _uses_claude_code(self) -> bool:
        if is_restricted_bank(self.store):
            return False
        wrote_transcript = any(
            analysed.dialogue.conversation.agent == "claude-code" for analysed in self.study.conversations
        )
        return uses_claude_code(self.store, self.settings.claude_link, hinted=wrote_transcript)

    @cached_property
    def _provenance(self) -> Provenance:
        triggers: dict[tuple[str, int], list[str]] = {}
        for analysed in self.study.conversations:
            for trigger in analysed.triggers:
                # Compaction is about the whole conversation, whichever turn it followed.
                everywhere = range(1, len(analysed.dialogue.turns) + 1)
                for turn in everywhere if trigger.kind == "compaction" else trigger.turns:
                    triggers.setdefault((analysed.dialogue.digest, turn), []).append(trigger.kind)
        formats = dict.fromkeys(analysed.dialogue.conversation.format for analysed in self.study.conversations)
        return Provenance(
            author=self.store.repository.config.get("user.name", ""),
            project="" if self.store.top else self.store.repository.name,  # a personal bank serves every project
            sensitivity="restricted" if is_restricted_bank(self.store) else "internal",
            source=f"{', '.join(formats)} transcript",
            drafter=self.study.drafter,
            date=date.today().isoformat(),
            keep_quotes=self.settings.quotes == "text",
            routing=self.study.draft.routing,
            triggers=triggers,
            tokens={analysed.dialogue.digest: analysed.dialogue.tokens for analysed in self.study.conversations},
        )
