"""One last look by a model at the lessons of several conversations, to group them and to merge the repeats.

The model only points at lessons by number. So each keeps its words and its checked sources, and none can be lost.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from skillbank.compiler.drafters.base import Routing
from skillbank.compiler.drafters.model.answer import Answer, routing_from
from skillbank.compiler.drafters.model.bank_view import bank_view
from skillbank.compiler.drafters.model.grounding import addresses_in
from skillbank.compiler.drafters.model.prompt import Prompt
from skillbank.compiler.items import noting_reason, whole_text
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import Lesson
from skillbank.core.names import is_skill_name, slug
from skillbank.core.rule_key import rule_key
from skillbank.core.templating import render

MOST_LESSONS = 300


@dataclass(frozen=True)
class Grouping:
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The fields to set on a lesson, by the key of its whole text."""
    routing: Mapping[str, Routing] = field(default_factory=dict)

    def applied_to(self, lesson: Lesson) -> Lesson:
        return replace(lesson, **self.changes.get(_key(lesson), {}))


def distinct(lessons: Sequence[Lesson]) -> list[Lesson]:
    """As many as one prompt takes, each wording once."""
    return list({_key(lesson): lesson for lesson in lessons}.values())[:MOST_LESSONS]


def closing_prompt(lessons: Sequence[Lesson], bank: Mapping[str, SkillDocument]) -> Prompt:
    """`lessons` come oldest first."""
    lines = [
        f"{number}. [{lesson.skill or 'none'}] {noting_reason(whole_text(lesson), lesson.reason)}"
        for number, lesson in enumerate(lessons, 1)
    ]
    listed = "\n".join(lines)
    text = render("closing.md.j2", lessons=lines, bank=bank_view(bank, listed), boundary=digest_of(listed)[-8:])
    return Prompt(text, digest_of(text))


def grouping_from(answer: Answer, lessons: Sequence[Lesson]) -> Grouping:
    """A number that names no lesson, or one that was named before, is passed over."""
    left, numbered = dict(enumerate(lessons, 1)), dict(enumerate(lessons, 1))
    known = " ".join(f"{whole_text(lesson)} {lesson.reason}" for lesson in lessons)
    changes, routings, kept_for, replaces = {}, {}, dict[int, int](), dict[int, int]()
    for group in answer["groups"]:
        if not is_skill_name(name := slug(group["name"])):
            continue
        if (routing := routing_from(group)) and all(address in known for address in addresses_in(str(routing))):
            routings[name] = routing
        for entry in group["lessons"]:
            if (kept := left.pop(entry["keep"], None)) is None:
                continue
            repeats = {number: left.pop(number) for number in dict.fromkeys(entry.get("same", ())) if number in left}
            kept_for |= dict.fromkeys([entry["keep"], *repeats], entry["keep"])
            replaces[entry["keep"]] = entry.get("replaces", 0)
            changes[_key(kept)] = {"skill": name}
            for repeat in repeats.values():
                changes[_key(repeat)] = {"skill": name, "repeats": repeat.repeats or kept.repeats or kept.text}
    for newer, named in replaces.items():
        older = kept_for.get(named, named)
        # Only what was said after every saying of the older lesson can replace it.
        if older in numbered and all(n < newer for n in numbered if kept_for.get(n, n) == older):
            changes[_key(numbered[newer])]["supersedes"] = numbered[older].repeats or numbered[older].text
    return Grouping(changes, routings)


def _key(lesson: Lesson) -> str:
    return rule_key(whole_text(lesson))
