"""The description: the one line by which an agent decides to load a skill."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from skillbank.compiler.drafters.base import Routing
from skillbank.compiler.subjects.choose import SUBJECTS, subject_of
from skillbank.compiler.text.entities import entities
from skillbank.core.lesson import Lesson
from skillbank.core.names import title_of
from skillbank.core.text import one_line, squash
from skillbank.core.tokens import estimate_tokens

DESCRIPTION_TOKENS = 100
_KEYWORDS = 8
_KEYWORD = re.compile(r"[\w@.][\w@./:#+ -]{1,30}")
_FIRST_SENTENCE = re.compile(r"(?P<what>.+?)(?: \((?P<keywords>[^()]*)\))?(?P<rest>\. [A-Z].*|\.?)")


def lesson_entities(lesson: Lesson) -> list[str]:
    parts = [lesson.text, *(step.command or step.text for step in lesson.steps)]
    return list(dict.fromkeys(entity for part in parts for entity in entities(part)))


def default_routing(name: str, lessons: Sequence[Lesson]) -> Routing:
    """The routing of the skill's subject. A name that the person chose leads the description."""
    if subject := SUBJECTS.get(name):
        return Routing(f"{subject.what}. Use when {subject.use}.", subject.when, subject.outcome)
    subjects = [subject for subject, _ in Counter(subject_of(lesson.text) for lesson in lessons).most_common(3)]
    when = tuple(line for subject in subjects for line in subject.when)
    uses = "; or when ".join(subject.use for subject in subjects)
    description = f"{title_of(name)} rules for this project. Use when {uses}."
    return Routing(fit_description(description), when, subjects[0].outcome)


def fit_description(text: str) -> str:
    """One line within the budget, without the angle brackets that claude.ai refuses."""
    text = one_line(re.sub("[<>`]", "", text))
    while estimate_tokens(text) > DESCRIPTION_TOKENS:
        clause = re.fullmatch(r"(.{40,})(?:[.,;] |[。，、]).+", text)
        text = f"{clause[1]}." if clause else text[: len(text) * 9 // 10]
    return text


def without_keywords(description: str, gone: Collection[str]) -> str:
    """Take names, given in lower case, out of the first sentence's parenthesis."""
    parts = _FIRST_SENTENCE.fullmatch(description)
    if parts is None or not parts["keywords"]:
        return description
    kept = ", ".join(keyword for keyword in parts["keywords"].split(", ") if keyword.casefold() not in gone)
    return parts["what"] + (f" ({kept})" if kept else "") + parts["rest"]


def with_keywords(description: str, keywords: Iterable[str]) -> str:
    """Name new tools and files in the first sentence's parenthesis, as far as the budget allows."""
    parts = _FIRST_SENTENCE.fullmatch(description)
    if parts is None:
        return description
    listed = parts["keywords"].split(", ") if parts["keywords"] else []
    for keyword in keywords:
        named = re.search(rf"(?<![\w-]){re.escape(keyword)}(?![\w-])", description, re.IGNORECASE)
        if named or len(listed) >= _KEYWORDS or not _KEYWORD.fullmatch(keyword) or not squash(keyword):
            continue
        longer = f"{parts['what']} ({', '.join([*listed, keyword])}){parts['rest']}"
        if estimate_tokens(longer) <= DESCRIPTION_TOKENS:
            description, listed = longer, [*listed, keyword]
    return description
