"""How a new rule stands to an old one."""

from functools import lru_cache
from typing import Literal

from skillbank.compiler.meaning.claims import claim_of
from skillbank.compiler.meaning.evidence import evidence
from skillbank.compiler.meaning.vocabulary import vocabulary
from skillbank.core.tables import read_table
from skillbank.core.text import squash
from skillbank.core.words import terms

Relation = Literal["same", "contradicts", "other"]

# Past this many characters a text holds many claims, and shared words no longer show that it is a restatement.
_LONGEST_RULE = 600
# Log-odds. Close calls go to "other", which costs the least when it is wrong.
_MARGIN = 0.3
# A wrong "same" loses a lesson unseen, so no amount of likeness outweighs these.
_NEVER_SAME = (
    *("opposed", "numbers", "swapped", "reordered", "renamed", "wholly_denied"),
    *("extends", "fills_ban", "literals_differ", "one_word_apart"),
)


def relate(new: str, old: str) -> Relation:
    """The same if a bank that holds `old` gains nothing from `new`; a contradiction if both cannot be followed."""
    if new == old:
        return "same"
    if max(len(new), len(old)) > _LONGEST_RULE:
        return "same" if squash(new) == squash(old) else "other"
    # Taking a rule apart costs far more than listing its terms, and most of a bank is about something else.
    if _telltales(new).isdisjoint(terms(old)) or not (found := evidence(claim_of(new), claim_of(old))):
        return "other"
    same, contradicts = (
        sum(value * coefficients[name] for name, value in found.items() if value)
        for coefficients in (
            read_table("compiler.meaning", "coefficients")["same"],
            read_table("compiler.meaning", "coefficients")["contradicts"],
        )
    )
    if any(found[name] for name in _NEVER_SAME):
        same = 0
    if max(same, contradicts) <= _MARGIN:
        return "other"
    return "same" if same > contradicts else "contradicts"


@lru_cache(maxsize=1 << 12)
def _telltales(text: str) -> frozenset[str]:
    """The terms of which a rule on the same matter has at least one."""
    reach = claim_of(text).reach
    return reach.union(*(vocabulary().spellings.get(idea, ()) for idea in reach))
