"""Plan a draft from all that the person has decided so far, for a shell that sends every decision each time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from skillbank.api.compile.reviewer import Move, Redirect, Rescope, reworded
from skillbank.api.compile.session import CompileSession, Result
from skillbank.core.errors import InputError
from skillbank.core.globs import typed_globs
from skillbank.core.lesson import Lesson
from skillbank.core.pair import Choose


@dataclass(frozen=True)
class Adjustment:
    """What the person changed about one lesson. An empty field leaves that to the drafter."""

    text: str = ""
    skill: str = ""
    reach: Literal["always", "task", "paths", ""] = ""
    paths: str = ""
    """Separated by spaces or commas."""
    personal: bool = False
    """It counts only with a `reach`."""

    def worded(self, lesson: Lesson) -> Lesson:
        """The form sends the wording also where the person left it alone."""
        new = reworded(lesson, self.text)
        return lesson if new.text == lesson.text else new

    def redirects(self, lesson: Lesson) -> list[Redirect]:
        """For the lesson in its final wording. The bank is chosen first, and then the skill in it."""
        found: list[Redirect] = []
        if self.reach:
            paths = self._globs() if self.reach == "paths" else ()
            found.append(Rescope(lesson.text, "always" if self.reach == "always" else "task", paths, self.personal))
        return [*found, Move(lesson.text, self.skill.strip())] if self.skill.strip() else found

    def check(self, session: CompileSession) -> None:
        if self.reach == "paths":
            self._globs()
        if self.skill.strip():
            session.check_move(Move("", self.skill.strip()))

    def _globs(self) -> tuple[str, ...]:
        if not (globs := typed_globs(self.paths)):
            raise InputError("Give the paths from the top of the repository, such as `docs/**` or `*.md`.")
        return globs


@dataclass(frozen=True)
class Adjusted:
    plan: Result
    lessons: Sequence[Lesson]
    """Each that the session lists, in the person's wording."""


def adjusted(
    session: CompileSession,
    ticked: Collection[int],
    adjustments: Mapping[int, Adjustment],
    choose: Choose,
) -> Adjusted:
    """Lessons go by their numbers in the session's list, the sure ones first."""
    listed = [*session.lessons, *session.candidates]
    own = [adjustments.get(number, Adjustment()) for number in range(len(listed))]
    worded = [each.worded(lesson) for lesson, each in zip(listed, own, strict=True)]
    ticks = {lesson: worded[number] if number in ticked else None for number, lesson in enumerate(listed)}
    redirects = [redirect for lesson, each in zip(worded, own, strict=True) for redirect in each.redirects(lesson)]
    return Adjusted(session.plan(ticks, choose, redirects), worded)
