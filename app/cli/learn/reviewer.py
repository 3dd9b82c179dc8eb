"""Walk the person through compiled changes: approve, reject, edit, or pick lesson by lesson."""

from collections.abc import Sequence

from skillbank.bank.door import Review
from skillbank.bank.state import reject_lessons
from skillbank.cli.terminal.approval import show_review
from skillbank.cli.terminal.editor import EditedCopy
from skillbank.cli.terminal.lessons import show_lesson, show_trace
from skillbank.cli.terminal.screen import Screen, note
from skillbank.compiler.pipeline import Compilation, Proposal
from skillbank.compiler.placement import Placement
from skillbank.compiler.render import edited
from skillbank.core.change import Change, skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.errors import ToolError
from skillbank.core.evidence import read_evidence
from skillbank.core.lesson import Lesson
from skillbank.core.trace import trace

_OPTIONS = {
    "yes": "approve this change",
    "no": "reject it, and do not offer its lessons again",
    "skip": "leave it for another time",
    "edit": "change SKILL.md in your editor; it is validated again",
    "pick": "decide lesson by lesson",
    "quit": "stop here",
}


class Reviewer:
    def __init__(self, screen: Screen, compilation: Compilation, proposals: Sequence[Proposal], traced: bool) -> None:
        self._screen, self._compilation, self._traced = screen, compilation, traced
        self._proposals = {proposal.change.name: proposal for proposal in proposals}
        self._edits: dict[str, EditedCopy] = {}
        self.quit = False
        self.refused: list[Lesson] = []

    def show(self, review: Review) -> bool:
        """The decision where nobody is asked: show the change, and approve."""
        change = review.change
        show_review(self._screen, review)
        for placement in self._proposals[change.name].placements:
            self._show_effect(placement)
        if self._traced:
            evidence = read_evidence(within(skill_folder(change.name), change.after))
            show_trace(self._screen, trace(change.name, SkillDocument.of(change.after[change.skill_file]), evidence))
        return True

    def ask(self, review: Review) -> Change | bool:
        name, options = review.change.name, dict(_OPTIONS)
        if review.blocked:
            del options["yes"]
        if name in self._edits:
            del options["pick"]  # it would draft afresh, over the edit
        self.show(review)
        verb = "Commit" if self._compilation.store.commit else "Write"
        question = f"{name} is blocked. What now?" if review.blocked else f"{verb} {name}?"
        while (choice := self._screen.choose(question, options)) == "edit":
            if change := self._edit(review.change):
                return change
        if choice == "pick":
            return self._pick(name)
        if choice == "no":
            self._reject(self._proposals[name].placements)
        self.quit = choice == "quit"
        return choice == "yes"

    def landed(self, name: str) -> None:
        if copy := self._edits.pop(name, None):
            copy.close(landed=True)

    def report_kept_edits(self) -> None:
        for copy in self._edits.values():
            copy.close(landed=False)

    def _show_effect(self, placement: Placement) -> None:
        if placement.action == "replace" and placement.item == placement.lesson.text:
            self._screen.line(("Replaces ", "yellow"), f'what stood under "{placement.item}"')
        elif placement.action == "replace":
            self._screen.line(("Replaces ", "yellow"), f'"{placement.item}" with "{placement.lesson.text}"')
        if placement.note:
            self._screen.line(("Note ", "yellow"), f'on "{placement.lesson.text}": {placement.note}')

    def _edit(self, change: Change) -> Change | None:
        if change.name not in self._edits:
            repository = self._compilation.store.repository
            self._edits[change.name] = EditedCopy(repository, change.name, change.after[change.skill_file].data)
        try:
            data = self._edits[change.name].edit()
        except ToolError as error:
            note(str(error))
            return None
        return edited(self._proposals[change.name].change, data)

    def _pick(self, name: str) -> Change | bool:
        options = {"yes": "keep it", "no": "reject it, and do not offer it again", "skip": "leave it for another time"}
        kept, placements = [], self._proposals[name].placements
        for number, placement in enumerate(placements, 1):
            show_lesson(self._screen, placement.lesson, f"({number}/{len(placements)}) ")
            self._show_effect(placement)
            choice = self._screen.choose("Keep this lesson?", options)
            if choice == "yes":
                kept.append(placement)
            elif choice == "no":
                self._reject([placement])
        if not kept:
            return False
        self._proposals[name] = self._compilation.propose(kept)
        return self._proposals[name].change

    def _reject(self, placements: Sequence[Placement]) -> None:
        self.refused += [placement.lesson for placement in placements]
        texts = [placement.lesson.text for placement in placements if placement.action != "confirm"]
        reject_lessons(self._compilation.store.repository, texts)
