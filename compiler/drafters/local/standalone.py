"""Sentences that may sound like rules, but would not read as one in a skill."""

import re

_LONGEST_RULE = 28  # In words. Beyond that it is several thoughts, or a story.
_FRAGMENT = re.compile(r"(?:Else|Whether|How|What|Than|Not)\b|(?:With|Without|Using)(?: [^\s,]+){1,3}$")
_HEADING = re.compile(r"(?:[A-Z][a-z]+,? (?:& |and )?){3,}[A-Z][a-z]+\.")
# Typed without the mark. English questions are known elsewhere.
_QUESTION = re.compile(
    r"如何|怎么|为什么|[吗呢]。$|(?:すか|のか|いか)。$|^(?:Qu'est|Est[- ]ce|Pourquoi|Por qué|Warum)\b"
)
_STANDING = re.compile(
    r"\b(?:always|never|when|whenever|every|each|from now on|going forward|in (?:the )?future|by default)\b", re.I
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:yet|for now|right now|rn|at the moment|temporarily|this (?:time|turn|task|step|chat)"
    r"|(?:phase|step|option|task|line|issue|bug) #?\d+)\b",
    re.I,
)
_ERRAND = re.compile(
    r"^(?:(?:can|could|now|looks like|continue|proceed|go (?:through|ahead)|look (?:at|through|into))\b"
    r"|(?:figure|find) out\b"
    r"|(?:fix|implement|review|analy[sz]e|investigate|build|create|generate|rename|refactor|change|move|remove) "
    r"(?:the|an?|this|these|my|our)\b(?!.*\b(?:before|after|instead|not)\b))"
    r"|\b(?:help me|tell me why|show me (?:where|how)|walk me through)\b",
    re.I,
)


def is_one_thought(text: str) -> bool:
    """Neither a piece of a sentence, nor a heading, nor a question, nor a run-on."""
    return len(text.split()) <= _LONGEST_RULE and not (
        _FRAGMENT.match(text) or _HEADING.fullmatch(text) or _QUESTION.search(text)
    )


def is_tied_to_task(text: str) -> bool:
    return bool(_OF_THE_MOMENT.search(text) or _ERRAND.search(text)) and not _STANDING.search(text)
