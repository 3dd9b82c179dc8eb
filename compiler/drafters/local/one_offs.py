"""Tell a lasting order from a limit on the task at hand, such as "do not write any code"."""

from collections.abc import Sequence

from skillbank.compiler.drafters.local.complaints import HABIT, HENCEFORTH, NORM, has_order, takes_object
from skillbank.compiler.text.english import NEGATION, STANDING_ORDER, cue
from skillbank.core.lesson import FOR_THE_MOMENT, FOR_THE_TASK
from skillbank.core.words import terms

_STANDING = cue(r"""
    \b(?:always | never(?! mind) | ever | when(?:ever)? | every | each | by default | as a (?:general )?rule
    | in general | prefer | remember | any ?more | told you | (?:this|our) (?:repo\w*|project|codebase|team)
    | stop \w+ing)\b""")
_OF_THE_MOMENT = cue(r"""
    \b(?:for (?:now | the (?:moment|time being|rest of|next) | an? (?:bit|while|sec\w*|minute|moment))
    | for this(?! (?:repo|project|codebase|kind|sort)) | right now | rn | atm | at the moment | temporarily
    | today | tonight | tomorrow | meanwhile | in the meantime | (?:phase|step|option|task|line|issue|bug) #?\d+
    | this (?:time|once|one|turn|task|step|chat|session|conversation|round|pass|run|week|month|sprint|morning|afternoon
      |evening|weekend)
    | (?:until|till|while) (?:i(?:'m| am| get|'ve) | we(?:'re| are) | next | after | \w+day)
    | i(?:'?m| am) (?:on|in|at) (?:an?|the|my))\b""")
# Without "always" or "never", these tie an order to the work in hand.
_CIRCUMSTANCE = cue(r"""
    \b(?:yet | until | till | while | now | else | bother | no need | anything
    | any (?:code|changes|edits|files|commands)
    | i(?:'ll|'ve| will| need| only| know| just) | i(?:'?m| am)(?! on [a-z]) | we(?:'re|'ve) | (?<!^)i want
    | this(?! (?:repo|project|codebase)) | th[eo]se (?!(?:from|in|into|to|with|for)\b)\w+
    | the (?:other|rest|original|existing|current)
    | is (?:down|being|broken) | just (?:tell|show|explain|give|list|paste|answer|look|plan|describe))\b""")
_COURTESY = cue(r"(?:\W*(?:please|ok|okay|now|just|only|also|and|then|so)\b)*\W*")
_REQUEST = cue(r"""
    (?:c(?:an|ould) you | help me | i (?:want|need|would like) to | go (?:through|ahead) | (?:figure|find) out
    | continue | proceed | explain | summari[sz]e | look | investigate | analy[sz]e | review | debug | implement
    | refactor | rename | fix | bump | port | draft | plan)\b""")
_MANNER = cue(r"(?:use | keep | follow | prefer | avoid | leave | put | ask)\b")
_ROUTINE = cue(r"\b(?:when(?:ever)?|every|before|after|instead|not)\b")
# These tie an order to the work in hand even beside a "never".
_FOR_THIS_PURPOSE = cue(r"\bi (?:just|only) (?:want|need)\b | ^(?!never).*\b(?:until|till)\b")
# "Fix the header and never use inline styles", or "always ask first, now add the button".
_BESIDE_A_TASK = cue(r"""
    ^(?:fix|make|add|remove|change|revert|undo|delete|rename|create|implement|move) (?:the|an?|this|that|it)\b
    (?:(?!\b(?:if|when\w*|before|after|every|each)\b).)*?(?:[,;]| and| but) (?:from now on|going forward|always|never)\s
    | [,;] (?:and )?now\s""")
# A sentence that limits the one beside it: "That only applies to production.", "Just for today."
_QUALIFIES = cue(r"""
    ^(?:but\s | i mean,?\s)?
    (?:(?:only|just|not) (?:in|for|on|when|while|if|during|until|today|this|kidding|joking) | jk | kidding)\b
    | \b(?:that|this|it)(?:'s| is) (?:only\s | just\s)?temporary\b
    | \b(?:that|this|it)(?:'s| is| rule)? (?:only|just) (?:applies|holds|goes|for|in|when)\b
    | \b(?:doesn't|does not) apply\b | \b(?:is|are|'s) (?:different|an exception|the exception|a special case)\b""")
# The words of a lead-in that leaves its items as they are: "A few ground rules:", "Please remember:".
_NEUTRAL_WORDS = terms("""
    rules conventions guidelines preferences standards instructions notes points remember follow few couple two three
    ground house general coding style project repo important future forward keep mind apply like work""")


def is_qualified(rule: str, adjacent: Sequence[str]) -> bool:
    """Whether a sentence next to the rule says where or when it holds."""
    return bool(adjacent) and (rule.rstrip(".").endswith(" there") or any(map(_QUALIFIES.search, adjacent)))


def is_neutral_lead(lead: str) -> bool:
    """False for "Avoid these:" and "For the mobile app only:", which change what each item below them means."""
    return terms(lead) <= _NEUTRAL_WORDS and not (NEGATION.search(lead) or _OF_THE_MOMENT.search(lead))


def one_off_doubt(rule: str, sentence: str, others: Sequence[str]) -> str | None:
    """`rule` is the trimmed `sentence`, and `others` are the sentences around it."""
    if _BESIDE_A_TASK.search(rule):
        return FOR_THE_TASK
    if HENCEFORTH.search(sentence):
        return None
    if _OF_THE_MOMENT.search(sentence):
        return FOR_THE_MOMENT
    is_request = _is_request(rule)
    opening = rule.partition(", ")[0] if is_request else sentence
    if is_request and not (_ROUTINE.search(opening) or STANDING_ORDER.search(opening) or rule.endswith("always")):
        return FOR_THE_TASK
    is_fact = not (has_order(rule) or NORM.search(rule))
    if is_fact or HABIT.match(rule) or (_STANDING.search(opening) and not _FOR_THIS_PURPOSE.search(rule)):
        return None
    return FOR_THE_MOMENT if _CIRCUMSTANCE.search(rule) or any(map(_OF_THE_MOMENT.search, others)) else None


def _is_request(sentence: str) -> bool:
    core = _COURTESY.sub("", sentence, count=1)
    return bool(_REQUEST.match(core)) or (takes_object(core) and not _MANNER.match(core))
