"""What a person should know of a compiled change that code may not put right for them."""

from collections.abc import Iterator

from skillbank.compiler.description import is_covered
from skillbank.compiler.text.english import is_plainly_english
from skillbank.core.change import Change, within
from skillbank.core.document import SkillDocument
from skillbank.core.rule_key import rule_key
from skillbank.core.text import shorten


def remarks_on(change: Change) -> Iterator[str]:
    before, after = (SkillDocument.among(within(change.folder, files)) for files in (change.before, change.after))
    held = {rule_key(item.text) for item in before.rules}
    in_english = [is_plainly_english(item.text) for item in after.rules]
    for item in (item for item in after.rules if rule_key(item.text) not in held):
        text = shorten(item.text, 80)
        if not is_covered(after.whole_text(item), f"{after.name} {after.description}"):
            yield f'The description has no word of "{text}", so an agent may not load the skill for it.'
        if (own := is_plainly_english(item.text)) is not None and in_english.count(own) <= in_english.count(not own):
            yield f'"{text}" seems to be in another language than other rules of {change.name}.'
