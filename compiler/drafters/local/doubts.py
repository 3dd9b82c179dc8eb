"""Why a sentence that sounds like a rule may not be one. A lesson with a doubt waits for a person to tick it."""

import re
from collections.abc import Sequence

from skillbank.compiler.drafters.local.complaints import is_objection, reads_as_rule
from skillbank.compiler.drafters.local.one_offs import is_qualified, one_off_doubt
from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.text.english import cue, is_english
from skillbank.core.lesson import INCOMPLETE, NO_ORDER, QUALIFIED

# Beyond these it is several thoughts, or a story. Bytes measure the scripts that have no spaces.
_MOST_WORDS, _MOST_BYTES = 28, 180
_FRAGMENT = cue(r"""
    (?:else | whether | than | not | only (?:in|for|on) | just (?:for|kidding))\b(?!.*, (?:always|never))
    | (?:with|without|using)(?: [^\s,]+){1,3}$""")
_HEADING = re.compile(r"(?:[A-Z][a-z]+,? (?:& |and )?){3,}[A-Z][a-z]+\.?")
_QUESTION = cue(r"""
    [?？]$ | 如何 | 怎么 | 为什么 | [吗呢]。?$ | (?:すか|のか|いか)。?$ | ^(?:qu'est|est[- ]ce|pourquoi|por qué|warum)\b
    | ^(?:why|how|what|who|(?:is|are|does|did|should|would|could|must)(?:n't)?|can(?:'t)?)\b
    | (?:^|, )(?:(?:do|don't|will|is|are|should|can) (?:you|we|i|that|this|there)|(?:why|what|how) (?:do|does|is|are))\b
    """)


def doubt_about(rule: str, sentence: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> str | None:
    """`rule` is the trimmed `sentence`, which stands between the others. Code is set aside in all of them."""
    if _QUESTION.search(rule):
        return NO_ORDER
    if rule.endswith(("…", ":", "：")) or _is_long(rule) or _HEADING.fullmatch(rule):
        return INCOMPLETE
    if not is_english(rule):
        return None
    if len(rule.split()) < 2 or _FRAGMENT.match(rule) or dangles(rule):
        return INCOMPLETE
    adjacent = [*before[-1:], *after[:1]]
    if is_objection(rule, sentence, adjacent) or not reads_as_rule(rule, sentence):
        return NO_ORDER
    if is_qualified(rule, adjacent):
        return QUALIFIED
    return one_off_doubt(rule, sentence, [*before, *after])


def _is_long(rule: str) -> bool:
    return len(rule.split()) > _MOST_WORDS or (
        not is_english(rule) and len(rule.encode(errors="replace")) > _MOST_BYTES
    )
