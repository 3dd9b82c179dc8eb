"""The tables that turn speech into a written sentence. They run in order, on text whose code is set aside.

`TRIMS` only cut words from either end, or mend spelling. `REWORDINGS` change the mood of a sentence, so what they
give is a candidate at most. Each row starts with an example, which the tests run.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from skillbank.compiler.text.code import MARK
from skillbank.compiler.text.english import VERBS, any_of, base_form

Replacement = str | Callable[[re.Match[str]], str]

_PARTS = {
    # Where the grammar leaves room for nothing but a verb: any that can be obeyed.
    "<verb>": r"(?=[a-z])(?!(?:not|never|have|know|understand|realize|realise|see|think|mean|believe|need|want|like|"
    r"mind|get|help|the|an?|probably|really|ever|even|still|[a-z]+ly|\w{3,}ing)\b)",
    "<known verb>": rf"(?=(?:(?:always|never|only|just|also|first) )?{any_of(VERBS)}(?![\w'-]))",
    "<code>": MARK,
    "<pause>": r"(?: ?[,.!?:;…—–]+ | -+ |[,.!?…]*$)",
    "<henceforth>": r"(?:from (?:now|here) on|(?:going|moving) forward)",
}


class Rewrite(NamedTuple):
    example: str
    """As typed, then " => ", then as rewritten."""
    pattern: re.Pattern[str]
    replacement: Replacement


def table(*rows: tuple[str, str, Replacement]) -> tuple[Rewrite, ...]:
    return tuple(
        Rewrite(example, re.compile(re.sub(r"<[a-z ]+>", lambda part: _PARTS[part[0]], pattern), re.I), replacement)
        for example, pattern, replacement in rows
    )


def rewrite(text: str, rows: Iterable[Rewrite]) -> str:
    for row in rows:
        text = row.pattern.sub(row.replacement, text).strip()
    return text


def _order(match: re.Match[str]) -> str:
    return base_form(match[1]) or match[0]


def _prohibition(match: re.Match[str]) -> str:
    verb = base_form(match[1])
    return f"do not {verb}" if verb else match[0]


# For any language.
PUNCTUATION = table(
    ("don’t => don't", r"(?<=\w)’(?=\w)", "'"),
    ("why?! => why?", r"(?<=\S)[?!]*\?[?!]*$", "?"),
    ("be brief!! :) => be brief", r"(?<=[\w\ue000-\uf8ff])(?:[!！,;，、]+|\.{2,})?(?: [:;]-?[)D])?$", ""),
    ("be brief , always => be brief, always", r" +(?=, )", ""),
    ("nein, nie pushen => nie pushen", r"^(?:(?:no+|nein|non|não|нет|ok(?:ay)?|vale|ach|oh|ну)[,.!]+ )+", ""),
    ("いや、短く => 短く", r"^(?:(?:いや|違う|あと|不对|不是|对了|另外)[、，。！]+|ちなみに、?)+", ""),
)

_OPENERS = (
    # Words that are noise only when a pause follows: "no, use tabs" but "no tabs".
    r"(?:no+(?: wait)?|yes|right|well|wait|stop|look|listen|again|now|thanks|thank you|sorry|man|hold on|come on|"
    r"remember|note|important|reminder|one more thing|once again|as always|to be clear|(?:just )?so you know|"
    r"for the record|heads up|new rule|keep in mind|for the (?:last|\w+th|second|third) time)<pause>",
    r"(?:wrong|good|great|nice|cool|perfect)[,.!]+ ",
    r"(?:oh+|ah+|ugh+|argh+|hm+|um+|ok(?:ay)?|yeah|yep|nope|nah|hey|dude|bro|lol|omg|btw|fyi|by the way|also|and|"
    r"but|so(?! (?:that|far|long|many|much)\b)|actually|anyways?|honestly|seriously|basically|please|kindly|"
    r"<henceforth>|in (?:the )?future(?=,| <known verb>| don't| please))(?:<pause>| )",
    r"no+ (?=(?:we|i|you|don't|do not|never|always|please|use(?! (?:of|for|in)\b))\b)",
    r"(?:(?:as|like) i(?:'ve)? (?:already )?(?:said|told you|mentioned)|i(?:'ve| have)? (?:already |just )?"
    r"(?:told you|said|keep telling you)|how many times (?:do|must|have) i (?:have to |need to )?(?:tell you|told you|"
    r"say(?: it| this)?))(?: (?:before|already|earlier|twice|(?:a )?\w+ times))?"
    r"(?:<pause>| that | (?=(?:we|never|always|don't|no)\b))",
    r"(?:put|add|write|note|save)(?: this| a (?:line|note|rule))? (?:in|to) (?:(?:your )?memory|<code>)(?::| that) ",
    r"(?:remember|note|keep in mind) (?:that |(?=we\b))",
    r"(?:(?:make|be) sure|remember|don't forget) to (?:<verb>|(?=never ))",
)
TRIMS = table(
    ("dont => don't", r"\b(do|does|did|is|are|was|should|would|could|have|has|ca|wo)nt\b", r"\1n't"),
    ("i think => I think", r"^i(?='| [a-z]{2})", "I"),
    ("pls ask => please ask", r"\b(?:pls|plz)\b", "please"),
    (
        "how many times must I tell you, ask first? => how many times must I tell you, ask first",
        r"^(.{0,20}\bhow many times (?:do|must|have) i .*)\?$",
        r"\1",
    ),
    ("ugh, I told you: ask first => ask first", rf"^(?:{'|'.join(_OPENERS)})+", ""),
    (
        "ask first from now on, thanks => ask first",
        r"(?:(?<!\bsay)(?<!\bto),? (?:please|lol|btw|fyi|<henceforth>)|, (?:thanks|thank you|ok(?:ay)?|remember|"
        r"got it|understood|(?:as|like) i (?:said|told you)))+(?: [\U0001f300-\U0001faff]+)?[.?]?$",
        "",
    ),
    ("don't ever guess => never guess", r"^(?:never|don't|do not)(?:,? ever)+\b,?", "never"),
    ("don't guess => do not guess", r"^don't (?!you\b)", "do not "),
)

REWORDINGS = table(
    ("could you not guess? => do not guess", r"^(?:can|could|would) you (?:please )?not <verb>(.*?)\??$", r"do not \1"),
    ("can you always ask? => always ask", r"^(?:can|could|would) you (?:please |also )?<verb>(.*?)\??$", r"\1"),
    ("I told you not to guess => do not guess", r"^i(?:'ve)? (?:\w+ )?(?:told|asked) you not to <verb>", "do not "),
    (
        "I told you to ask => ask",
        r"^(?:i(?:'ve)? (?:\w+ )?(?:told|asked)|how many times .{4,20} tell) you to <verb>",
        "",
    ),
    ("you forgot to ask again => ask", r"^you (?:forgot|keep forgetting) to <verb>(.*?)(?: again)?\.?$", r"\1"),
    ("you keep adding files => do not add files", r"^you keep (\w+ing)\b(?!.*\b(?:and|or|but)\b)", _prohibition),
)

# The order that a pointed question implies.
QUESTIONS = table(
    ("why didn't you ask? => ask?", r"^why (?:didn't you|don't you(?: ever)?|d(?:id|o) you (?:not|never)) <verb>", ""),
    ("why aren't you using uv? => use uv?", r"^why (?:aren't you|are you not) (\w+ing)\b", _order),
    (
        "why did you guess? => do not guess?",
        r"^why (?:did|do|would) you (?:just |even |always |still )?(?!keep \w+ing|only\b|say\b|stop\b)<verb>",
        "do not ",
    ),
    (
        "why do you keep adding files? => do not add files?",
        r"^why (?:are you|do you keep) (?:still |even |always )?(\w+ing)\b(?!.*\b(?:and|or) \w+ing)",
        _prohibition,
    ),
)
