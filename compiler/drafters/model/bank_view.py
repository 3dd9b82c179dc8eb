"""The bank as a model is shown it."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from skillbank.compiler.items import noting_reason
from skillbank.core.document import SkillDocument
from skillbank.core.redaction import redact
from skillbank.core.text import one_line, shorten
from skillbank.core.tokens import estimate_tokens
from skillbank.core.words import terms

_HEADS_TOKENS, _BODIES_TOKENS = 3_000, 6_000
_DESCRIPTION_CHARACTERS, _ITEM_CHARACTERS = 500, 600


def bank_view(bank: Mapping[str, SkillDocument], matter: str) -> list[str]:
    """The skills nearest to `matter`, each whole or else by its description alone.

    Learned skills come first, because the model writes their descriptions anew.
    """
    words = terms(matter)
    shown = {name: skill for name, skill in bank.items() if not skill.is_restricted}

    def nearness(name: str) -> tuple[bool, int]:
        return shown[name].is_generated, len(words & terms(f"{name} {shown[name].description}"))

    views, head_room, body_room = [], _HEADS_TOKENS, _BODIES_TOKENS
    for name in sorted(shown, key=nearness, reverse=True):
        skill = shown[name]
        description = shorten(one_line(skill.description), _DESCRIPTION_CHARACTERS)
        head = f"skill {name}{'' if skill.is_generated else ' (hand-written)'}: {description}"
        if (head_room := head_room - estimate_tokens(head)) < 0:
            break
        body = "\n".join(_body(skill))
        if estimate_tokens(body) > body_room:
            body = "(its items are not shown)"
        body_room -= estimate_tokens(body)
        views.append(redact(f"{head}\n{body}".strip()))
    return views


def _body(skill: SkillDocument) -> Iterator[str]:
    for section, items in groupby(skill.rules, key=lambda item: item.section):
        yield from [f"  {one_line(section)}:"] if section else []
        for item in items:
            yield f"  - {shorten(noting_reason(skill.whole_text(item), item.learned_reason), _ITEM_CHARACTERS)}"
