"""Why a sentence that sounds like a rule may not be one. A lesson with a doubt waits for a person to tick it."""

import re
from collections.abc import Sequence

from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.text.english import CONVENTION_VERBS, any_of, is_english, is_imperative
from skillbank.core.lesson import FOR_THE_MOMENT, FOR_THE_TASK, INCOMPLETE, NO_ORDER

_LONGEST_RULE = 28  # In words. Beyond that it is several thoughts, or a story.
_FRAGMENT = re.compile(r"(?:else|whether|than|not)\b|(?:with|without|using)(?: [^\s,]+){1,3}$", re.I)
_HEADING = re.compile(r"(?:[A-Z][a-z]+,? (?:& |and )?){3,}[A-Z][a-z]+\.?")
# Typed without the mark.
_QUESTION = re.compile(
    r"如何|怎么|为什么|[吗呢]。?$|(?:すか|のか|いか)。?$|^(?:qu'est|est[- ]ce|pourquoi|por qué|warum|why|how|what|who|"
    r"(?:is|are|does|did|should|would|could|must)(?:n't)?|can(?:'t)?|(?:do|don't|will) (?:you|we|i))\b",
    re.I,
)

_SETTING = (
    r"(?:(?:if|when\w*|unless|except|before|after|once|for|in|on|because|since|to|(?:every|each|any) ?time)\b"
    r"(?:[^,]*, |.*? (?=always |never |do not |don't |use |run )))"
)
_NOT_A_VERB = (
    r"(?:the|an?|my|our|your|this|that|it|i|we|you|so|too|in|on|at|with|again|once|been|seen|got|gotten|had|was|is|"
    r"know|understand|love|like|think|mind|see|remember|believe|care|worry|bother|get|want|need|have|thought|said|saw|"
    r"knew|heard|fun|nice|good|great|\w+[^e]ed|\w{2,}[^su]s|\w{3,}ing)\b"
)
_ORDER = re.compile(
    rf"{_SETTING}?(?:please |just |also )*(?:(?:always|never|do not|don't) (?!{_NOT_A_VERB})|stop \w+ing\b"
    r"|no (?!one\b|idea|wonder|need|way|luck|matter|longer)(?![^,;]*\b(?:is|are|was|were|\w+[^e]ed)\b))",
    re.I,
)
_NORM = re.compile(
    r"\b(?:should|must|shall|(?:needs?|ha(?:s|ve)) to)\b(?!(?: not| never)?(?: have \w+(?:ed|en|wn)\b|'ve))"
    r"|\b(?:shouldn't|mustn't)\b(?! have\b)|\b(?:go(?:es)?|lives?|belongs?) (?:in|into|under|through)\b"
    r"|\b(?:is|are) (?:not allowed|forbidden|banned|required|mandatory|off.limits)\b"
    r"|^i(?:'d| would)? (?:always |really |don't |do not |never )?(?:prefer|want|like|rather)\b"
    r"|^(?:let's|(?:this|the|our) (?:project|repo|repository|codebase|team) (?:only |always )?uses)\b",
    re.I,
)
_OWN_PLIGHT = re.compile(r"\b(?:i|we) (?:always |still |now |then |just )?ha(?:ve|d) to\b|^i should", re.I)
# A statement about what people do, or about something that goes wrong, is no fact to keep.
_ABOUT_PEOPLE = re.compile(
    r"^(?:(?:in|on|for|at) (?:\w+,? ){1,3})?(?:i|we)\b|\b(?:you|youre|nobody|no one|people|everyone|everybody"
    r"|some(?:one|body)|guys|folks)\b(?<!for you)(?<!from you)",
    re.I,
)
_FAULT = re.compile(
    r"\b(?:(?<!is )(?<!are )(?:always|never)(?! (?:go|goes|lives?|uses?|be)\b| \w+ \w+, not\b)|keeps? \w+ing|still"
    r"|again"
    r"|fail\w*|crash\w*|broken|breaks|hangs|stuck|wrong|bugs?|errors?|instead of|ignor\w+|missing|supposed|\w+n't|never"
    r"|was|were|used to|too \w+)\b|^(?:the|it|my)\b[^,;]* (?:is|are) (?:always|not)\b",
    re.I,
)
_WE = r"(?:(?:here|in (?:this|our) \w+),? )?we(?:'re| are)? (?:always |only |never |don't |do not |no longer )?"
_CHOICE = re.compile(rf"{_WE}(?:use|using|prefer|follow|stick)\b", re.I)
_HABIT = re.compile(rf"{_WE}{any_of(CONVENTION_VERBS)}\b", re.I)
_SECOND_CLAUSE = re.compile(r"[,;] (?!not\b|never\b|so\b|because\b|always\b)| (?:and|but|which) .*\b(?:is|are)\b|'s ")
_AS_CONVENTION = re.compile(
    r"^\W*no\b|\b(?:here|in (?:this|our) (?:repo\w*|project|codebase|team)|no longer|any ?more)\b|, not ", re.I
)
# The speaker objects to what they say, cites it, or does not mean it.
_OBJECTION = re.compile(
    r"^\W*(?:(?:wrong|bad|incorrect|example|before|old|not)\s?:|(?:oh,? |yeah,? |ah,? )?(?:sure|right|yes|yeah|great|"
    r"brilliant|genius|wonderful|fantastic|lovely|awesome|perfect|nice|cool)\b(?!\.|!))"
    r"|\b(?:sadly|unfortunately|apparently|supposedly|by (?:accident|mistake)|no wonder|what a|go wrong|i love"
    r"|(?:that|which|this|it)(?:'s| is| was) (?:an? |just |the |so |really )?"
    r"(?:bug|mess|problem|joke|wrong|bad|insane|nonsense|ridiculous|terrible|awful|false|outdated)"
    r"|(?:great|good|brilliant|nice) (?:idea|strategy|plan|job|work|advice)|that(?:'ll| will) (?:fix|help|work|show)"
    r"|(?<!i )(?<!you )(?:says|said|saying|claims|insists|according to|told (?:me|us)))\b|/s$",
    re.I,
)

_HENCEFORTH = re.compile(r"\b(?:from (?:now|here) on|(?:going|moving) forward|in (?:the )?future|permanently)\b", re.I)
_STANDING = re.compile(
    r"\b(?:always|never(?! mind)|ever|when|whenever|every|each|by default|as a (?:general )?rule|in general|prefer"
    r"|remember|any ?more|told you|(?:this|our) (?:repo\w*|project|codebase|team)|stop \w+ing)\b",
    re.I,
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:for (?:now|the (?:moment|time being|rest of|next)|an? (?:bit|while|sec\w*|minute|moment))|right now|rn|atm"
    r"|at the moment|temporarily|today|tonight|tomorrow|meanwhile|in the meantime|for this(?! (?:repo|project|codeb"
    r"|kind|sort))"
    r"|this (?:time|once|one|turn|task|step|chat|session|conversation|round|pass|run|week|month|sprint|morning"
    r"|afternoon|evening|weekend)|(?:phase|step|option|task|line|issue|bug) #?\d+"
    r"|(?:until|till|while) (?:i(?:'m| am| get|'ve)|we(?:'re| are)|next|after|\w+day)|(?:i'm|im|i am) (?:on|in"
    r"|at) (?:an?|the|my))\b",
    re.I,
)
# Without "always" or "never", these tie an order to the work in hand.
_CIRCUMSTANCE = re.compile(
    r"\b(?:yet|until|till|while|now|else|bother|i(?:'ll|'ve| will| need| only| know| just)|i(?:'?m| am)(?! on [a-z])"
    r"|we(?:'re|'ve)"
    r"|(?<!^)i want|this(?! (?:repo|project|codeb))|these|those|the (?:other|rest|original|existing|current)"
    r"|any (?:code|changes|edits|files|commands)|anything|is (?:down|being|broken)"
    r"|just (?:tell|show|explain|give|list|paste|answer|look|plan|describe))\b",
    re.I,
)
_ERRAND = re.compile(
    r"(?:\W*(?:please|ok|okay|now|just|also|and|then|so)\b)*\W*(?:can you|could you|help me|i (?:want|need"
    r"|would like) to"
    r"|continue|proceed|go (?:through|ahead)|(?:figure|find) out|(?:tell|show|give) me|explain|summari[sz]e|look|"
    r"investigate|analy[sz]e|review|debug|implement|refactor|rename|fix|bump|port|draft|plan|"
    r"(?:add|build|create|generate|change|move|remove|delete|update|write|make|run|check|read|revert|convert|get) "
    r"(?:the|an?|this|that|these|my|our|it|me))\b",
    re.I,
)
# "Fix the header and never use inline styles", "always ask first, now add the button".
_BESIDE_A_TASK = re.compile(
    r"^(?:fix|make(?! sure)|add|remove|change|revert|undo|delete|rename|create|implement|move)"
    r" (?:the|an?|this|that|it)\b(?:(?!\b(?:if|when\w*|before|after|every|each)\b).)*?"
    r"(?:[,;]| and| but) (?:from now on|going forward|always|never) |[,;] (?:and )?now ",
    re.I,
)


def doubt_about(rule: str, sentence: str, others: Sequence[str]) -> str | None:
    """`rule` is the trimmed `sentence`, and `others` are the sentences near it. Code is set aside in all of them."""
    if rule.endswith(("?", "？")) or _QUESTION.search(rule):
        return NO_ORDER
    if rule.endswith(("…", ":", "：")) or len(rule.split()) > _LONGEST_RULE or _HEADING.fullmatch(rule):
        return INCOMPLETE
    if not is_english(rule):
        return None
    if len(rule.split()) < 2 or _FRAGMENT.match(rule) or dangles(rule):
        return INCOMPLETE
    if any(map(_OBJECTION.search, [sentence, *others])) or not _reads_as_rule(rule, sentence):
        return NO_ORDER
    if _BESIDE_A_TASK.search(rule):
        return FOR_THE_TASK
    if _HENCEFORTH.search(sentence):
        return None
    if _OF_THE_MOMENT.search(sentence):
        return FOR_THE_MOMENT
    return FOR_THE_TASK if _limits_the_task(rule, sentence, others) else None


def _reads_as_rule(rule: str, sentence: str) -> bool:
    """An order, a "should", a convention or a plain fact. "We never validate input" could as well be a complaint."""
    if _is_order(rule) or _HENCEFORTH.search(sentence):
        return True
    if re.match(r"(?:always|never|do not|don't)\b", rule, re.I):  # "always the same story"
        return False
    if _CHOICE.match(rule) or _HABIT.match(rule):
        if _SECOND_CLAUSE.search(rule) and not re.match(r"\W*no\b", sentence, re.I):
            return _ends_in_order(rule)
        return bool(_CHOICE.match(rule) or _AS_CONVENTION.search(sentence))
    if _NORM.search(rule):
        return not _OWN_PLIGHT.search(rule)
    if _ABOUT_PEOPLE.search(rule):
        return not re.match(r"you\b", rule, re.I) and " so " in rule and _ends_in_order(rule)
    return _ends_in_order(rule) or not _FAULT.search(rule)


def _is_order(clause: str) -> bool:
    main = re.sub(f"(?i)^{_SETTING}", "", clause)
    return bool(_ORDER.match(clause)) or (is_imperative(main) and not re.match(r"(?i)always|never|do not|don't", main))


def _ends_in_order(rule: str) -> bool:
    """As in "staging is shared, so never reset it"."""
    _, *later = re.split(r"[,;:] (?:so )?| so ", rule)
    return any(map(_is_order, later))


def _limits_the_task(rule: str, sentence: str, others: Sequence[str]) -> bool:
    if _ERRAND.match(rule) and not _STANDING.search(sentence) and not re.search(r"\b(?:before|after)\b", rule):
        return True
    if _STANDING.search(sentence) or _CHOICE.match(rule) or _HABIT.match(rule):
        return False
    if not (_is_order(rule) or _ends_in_order(rule) or _NORM.search(rule)):  # a fact
        return False
    if _CIRCUMSTANCE.search(rule):
        return True
    return any(_ERRAND.match(other) or _OF_THE_MOMENT.search(other) for other in others)
