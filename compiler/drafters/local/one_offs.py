"""Tell a lasting order from a limit on the task at hand, such as "do not write any code"."""

from collections.abc import Sequence

from skillbank.compiler.drafters.local.complaints import HABIT, HENCEFORTH, NORM, has_order
from skillbank.compiler.text.english import NEGATION, cue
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
    | this(?! (?:repo|project|codebase)) | these | those | the (?:other|rest|original|existing|current)
    | is (?:down|being|broken) | just (?:tell|show|explain|give|list|paste|answer|look|plan|describe))\b""")
_REQUEST = cue(r"""
    (?:\W*(?:please|ok|okay|now|just|also|and|then|so)\b)*\W*
    (?:c(?:an|ould) you | help me | i (?:want|need|would like) to | (?:tell|show|give) me | go (?:through|ahead)
    | (?:figure|find) out | continue | proceed | explain | summari[sz]e | look | investigate | analy[sz]e
    | review | debug | implement | refactor | rename | fix | bump | port | draft | plan
    | (?!use|keep|follow|prefer|avoid|leave|put|ask|only|all|always|never|not?\b|do\b|for|in|on|at|with
      |if|when|after|before)[a-z]+(?<!s)(?<!ed)(?<!ing) (?:the|an?|this|that|these|my|our|it|me))\b""")
_ROUTINE = cue(r"\b(?:always|never|when(?:ever)?|every|before|after|instead|not)\b")
_LIMIT = cue(r"\b(?:not?|without|leave|stay|skip|avoid|ignore)\b | n't\b | ^(?:\w+\s)?only\b")
# "Fix the header and never use inline styles", or "always ask first, now add the button".
_BESIDE_A_TASK = cue(r"""
    ^(?:fix|make|add|remove|change|revert|undo|delete|rename|create|implement|move) (?:the|an?|this|that|it)\b
    (?:(?!\b(?:if|when\w*|before|after|every|each)\b).)*?(?:[,;]| and| but) (?:from now on|going forward|always|never)\s
    | [,;] (?:and )?now\s""")
# A sentence that limits the one beside it: "That only applies to production.", "Just for today."
_QUALIFIES = cue(r"""
    ^(?:but\s)?(?:(?:only|just|not) (?:in|for|on|when|if|during|until|today|this|kidding|joking) | jk | kidding)\b
    | \b(?:that|this|it)(?:'s| is| rule)? (?:only|just) (?:applies|holds|goes|for|in|when)\b
    | \b(?:doesn't|does not) apply\b | \b(?:is|are|'s) (?:different|an exception|the exception|a special case)\b""")
# The words of a lead-in that leaves its items as they are: "A few ground rules:", "Please remember:".
_NEUTRAL_WORDS = terms("""
    rules conventions guidelines preferences standards instructions notes points remember follow few couple two three
    ground house general coding style project repo important future forward keep mind apply""")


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
    return FOR_THE_TASK if _limits_the_task(rule, sentence, others) else None


def _limits_the_task(rule: str, sentence: str, others: Sequence[str]) -> bool:
    if _REQUEST.match(rule) and not _ROUTINE.search(rule):
        return True
    is_fact = not (has_order(rule) or NORM.search(rule))
    if is_fact or _STANDING.search(sentence) or HABIT.match(rule):
        return False
    if _CIRCUMSTANCE.search(rule) or any(map(_OF_THE_MOMENT.search, others)):
        return True
    return bool(_LIMIT.search(rule)) and any(map(_REQUEST.match, [rule, *others]))
