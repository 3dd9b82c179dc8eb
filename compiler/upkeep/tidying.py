"""Find skills that are redundant, bloated, unhelpful or hard to find. A doubtful case is left alone."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from skillbank.bank.ledger import PULL, Event, utility
from skillbank.bank.stored_skill import StoredSkill
from skillbank.compiler.compare.likeness import Lookalikes, reads_like
from skillbank.compiler.description import DESCRIPTION_TOKENS, with_keywords
from skillbank.compiler.text.entities import entities
from skillbank.compiler.upkeep.editing import prose, with_document, without_items
from skillbank.compiler.upkeep.pairs import Meeting, SkillRule, meetings, rules_in
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import read_evidence
from skillbank.core.files import File, Files
from skillbank.core.names import slug
from skillbank.core.outline import Item
from skillbank.core.rule_key import rule_key
from skillbank.core.sections import SECTIONS
from skillbank.core.text import one_line, plural
from skillbank.core.tokens import estimate_tokens
from skillbank.core.words import terms
from skillbank.validator.passes.content import ADVISED_LINES

LOW_UTILITY = 0.3
_LEAST_ASSESSMENTS = 2
_REPEATED_SHARE = 2 / 3
_SHORT_SKILL = 2500  # characters; a longer one is seldom only a list of rules
_OWN_WORDS = 8
_SHORT_REQUEST = 100
_LOOKED_UP = re.compile(
    r"\b(?:examples?|reference|appendix|troubleshooting|faq|templates?|advanced|resources|changelog)\b", re.IGNORECASE
)
_LEAST_MOVED_LINES = 20


def redundant(skills: Sequence[StoredSkill]) -> Iterator[tuple[StoredSkill, StoredSkill, str]]:
    """Each skill that says little beyond another, that other skill, and why."""
    copies: dict[str, StoredSkill] = {}
    index: Lookalikes[tuple[StoredSkill, Item]] = Lookalikes()
    for skill in sorted(skills, key=lambda skill: (-len(skill.document.body), len(skill.name), skill.name)):
        document = skill.document
        instructions = " ".join(re.sub(r"\A\s*# .*", "", document.body).split())
        if instructions and (original := copies.setdefault(instructions, skill)) is not skill:
            yield skill, original, f"it has the same instructions as {original.name}"
        elif skill.is_learned or len(document.body) < _SHORT_SKILL:
            yield from islice(_holders(skill, index), 1)
            for item in document.rules:
                index.add(item.text, (skill, item))


def _holders(
    skill: StoredSkill, index: Lookalikes[tuple[StoredSkill, Item]]
) -> Iterator[tuple[StoredSkill, StoredSkill, str]]:
    document, enough = skill.document, _REPEATED_SHARE * len(skill.document.rules)
    alike: dict[StoredSkill, list[tuple[Item, Item]]] = {}
    for item in document.rules:
        for other, held in index.near(item.text):
            alike.setdefault(other, []).append((item, held))
    for other, pairs in alike.items():
        if len(dict(pairs)) >= enough and not _has_own_subject(skill, other):
            count = len({item for item, held in pairs if reads_like(item.text, held.text)})
            if count >= enough:
                yield skill, other, f"{other.name} seems to have {count} of its {plural(len(document.rules), 'rule')}"


def _has_own_subject(skill: StoredSkill, other: StoredSkill) -> bool:
    """Skills that were written from one template share their lists, and differ in their prose or in what they name."""
    theirs, rules = terms(other.document.text), " ".join(item.text for item in skill.document.rules)
    named = frozenset() if skill.is_learned else terms(skill.name.replace("-", " ")) & terms(rules)
    return not named <= theirs or len(terms(prose(skill.document)) - theirs) > _OWN_WORDS


def unhelpful(events: Sequence[Event], today: date) -> str | None:
    """Why a skill with these events should be archived. One assessment is too few, and a restore starts anew."""
    restored = max((event.time for event in events if event.kind == "restored"), default="")
    count = sum(event.kind in PULL and event.time > restored for event in events)
    value = utility(events, today)
    return f"its utility is {value:.2f}" if count >= _LEAST_ASSESSMENTS and value < LOW_UTILITY else None


def compressed(skill: StoredSkill) -> tuple[Files, str] | None:
    """A shorter `SKILL.md` that loses nothing, and why: no rule twice, and reference matter in files of its own."""
    document = skill.document
    if skill.is_learned and (doubles := _doubles(document)):
        return with_document(skill.files, without_items(document, doubles)), "it says a rule twice"
    lines = list(document.lines)
    if len(lines) <= ADVISED_LINES or "](#" in document.text:
        return None
    files, why = dict(skill.files), f"it has {len(lines):,} lines, and an agent loads them all"
    for title, span in reversed(document.chapters):
        path, text = f"references/{slug(title)}.md", "".join(lines[span.start : span.stop])
        movable = len(span) >= _LEAST_MOVED_LINES and path not in files and not re.search(r"\]\((?!https?:)", text)
        if movable and _LOOKED_UP.search(title) and title not in SECTIONS:
            newline = lines[span.start][len(lines[span.start].rstrip("\r\n")) :]
            files[path] = File(SkillDocument(text.rstrip() + newline).data)
            lines[span.start + 1 : span.stop] = [newline, f"Read [{path}]({path}) when you need it.{newline}", newline]
    return (with_document(files, SkillDocument("".join(lines))), why) if len(lines) <= ADVISED_LINES else None


def _doubles(document: SkillDocument) -> list[Item]:
    first: dict[tuple[str, str], Item] = {}
    keyed = (
        ((f"{item.scope} {item.section}", rule_key(f"{document.whole_text(item)} {item.reason}")), item)
        for item in document.rules
    )
    return [item for key, item in keyed if first.setdefault(key, item) is not item]


def alike_rules(skills: Sequence[StoredSkill]) -> Iterator[Meeting]:
    """The rules of learned skills that look like one that was learned before them."""
    dated: list[tuple[str, SkillRule]] = []
    for skill in (skill for skill in skills if skill.is_learned):
        dates = {rule_key(record.text): record.date for record in reversed(read_evidence(skill.files))}
        dated += [(dates.get(rule_key(rule.text), ""), rule) for rule in rules_in(skill.folder, skill.document)]
    older: Lookalikes[SkillRule] = Lookalikes()
    for _, rule in sorted(dated, key=lambda each: each[0]):
        yield from (meeting for meeting in meetings([rule], older) if meeting[1] != rule)
        older.add(rule.text, rule)


def lacks_keywords(document: SkillDocument) -> bool:
    """Whether the description has room for a name that the rules use."""
    return with_keywords(description := one_line(document.description), _named(document)) != description


def _named(document: SkillDocument) -> list[str]:
    return [name for item in document.rules for name in entities(item.text)]


def findable(document: SkillDocument, prompts: Sequence[str], requests: Sequence[str]) -> str:
    """The description, with the names that the rules share with `prompts`, and a person's own short `requests`."""
    description = one_line(document.description)
    asked = terms(" ".join(prompts))
    description = with_keywords(description, (name for name in _named(document) if terms(name) & asked))
    for request in (one_line(re.sub('[<>`"]', "", request)).rstrip(".") for request in requests):
        longer = f'{description.rstrip(".")}. Also use for requests such as "{request}".'
        is_new = len(request) <= _SHORT_REQUEST and not terms(request) <= terms(description)
        description = longer if is_new and estimate_tokens(longer) <= DESCRIPTION_TOKENS else description
    return description
