"""The parts of a sentence that are not its rule: a one-off task beside it, and the reason for it."""

import re

from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.drafters.local.rewrites import rewrite, table
from skillbank.compiler.text.code import MARK
from skillbank.compiler.text.english import is_imperative

_TASK = r"(?:fix|make|add|remove|change|revert|undo|delete|rename|update|create|implement|finish|redo|move|put)"
_CONDITION = r"\b(?:if|when|whenever|unless|once|before|after|every|each|any\w*)\b"
_STANDING = r"(?:always|never|from now on|going forward|in (?:the )?future)\b"
_ONE_OFFS = table(
    # "make the header blue and never use inline styles"
    (
        rf"^{_TASK} (?:the|this|that|it|these|those)\b(?:(?!{_CONDITION}|{_STANDING}).)*?(?:,? (?:and|but)|[,;]) "
        rf"(?=(?:also |please )*{_STANDING}(?!.*\b(?:it|them)\b))",
        "",
    ),
    # "you used npm again, we use pnpm"
    (
        r"^you(?:'ve)? (?:just )?(?:\w+[^e]ed|ran|wrote|made|broke) [^,;]+[,;] "
        r"(?=(?:we|always|never) (?!.*\b(?:it|them)\b))",
        "",
    ),
    # "tabs again, this repo is two spaces"
    (r"^(?!never|don't)\S+ again, (?=(?:this \w+|we|use|always|never)\b)", ""),
    # "we never commit secrets, so remove it"
    (
        rf"^((?:(?!{_CONDITION}).)*\b(?:never|don't|do not|we|no|always)\b(?:(?!{_CONDITION}).)+?)"
        r"[,;] (?:so |and )?(?:please )?"
        r"(?:(?:(?<=so )fix|revert|undo|redo|remove|change|delete) (?:it|that|this|those|these)|put it back|try again)"
        r"(?: (?:back|now|please))*\.?$",
        r"\1",
    ),
    (rf"(?:[,;]|,? and|,? so) (?:now|for now,?) (?:please )?{_TASK} .*", ""),
    # "fields are camelCase, you've used snake case"
    (
        rf"^((?:(?!{_CONDITION}).){{15,}}?)[,;] you(?:'ve| have| just) (?:\w+[^e]ed|put|got|made|written)\b[^,;]*$",
        r"\1",
    ),
)

_HARM = (
    r"breaks?|broke|fails?|crash(?:es)?|leaks?|corrupts?|miss(?:es)?|hangs?|mangles?|messes|causes?|wipes?|chokes?|"
    r"(?:doesn't|don't|won't|can't) \w+|(?:is|are) (?:too \w+|slow|flaky|broken|deprecated|unreliable|unmaintained)"
)
_NO_SUBJECT = r"(?:i|we|you|and|but|or|so|not|no|never|which|that|then|if|when|even|unless|otherwise|except|\w+ing)\b"
_REASON = re.compile(
    rf"(?:,? because|, since) (?!of\b)"
    rf"|[,;] (?=(?!{_NO_SUBJECT})(?:(?!{_NO_SUBJECT})(?:[\w'-]+|{MARK}) ){{1,3}}(?:{_HARM})\b)",
    re.I,
)
# "Do not skip a test because it is slow" forbids the excuse; it gives no reason.
_EXCUSE = re.compile(r"^(?:do not|never)\b|\b(?:just|only|not|simply)$", re.I)
_FURTHER_ORDER = re.compile(r"[,;] | so | and ")


def without_one_offs(text: str) -> str:
    return rewrite(text, _ONE_OFFS)


def split_reason(text: str) -> tuple[str, str | None]:
    """The rule and its reason, if each can be read without the other."""
    match = _REASON.search(text)
    if not match:
        return text, None
    rule, reason = text[: match.start()], text[match.end() :]
    if (
        is_imperative(rule)
        and len(rule.split()) > 1
        and len(reason.split()) > 2
        and not (match[0] == " because " and _EXCUSE.search(rule))
        and not (dangles(reason) or dangles(rule))
        and not re.search(r"\b(?:it|them|they|that's|this|one|otherwise)\b", reason, re.I)
        and not any(map(is_imperative, _FURTHER_ORDER.split(reason)))
    ):
        return rule, reason
    return text, None
