"""Tell an order from a complaint. "We never validate input" may be either, and so is left to the person."""

import re
from collections.abc import Sequence

from skillbank.compiler.text.english import CLAUSE_BREAK, CONVENTION_VERBS, VERBS, any_of, cue, is_imperative, word_set
from skillbank.core.words import stop_words

HENCEFORTH = cue(r"\b(?:from (?:now|here) on | (?:going|moving) forward | in (?:the )?future | permanently)\b")

# What may come before the verb of an order: "when you touch the schema, ...".
_SETTING = cue(r"""
    ^(?:if|when\w*|unless|except|before|after|once|for|in|on|because|since|to|(?:every|each|any) ?time)\b
    (?:[^,]*,\s | .*? (?=(?:always|never|do not|don't|use|run)\s))""")
_ABSOLUTE = cue(r"(?:(?:please|just|also)\s)*(?:always|never|do not|don't)\b ?")
# After one of those, such a word makes a remark: "always the same", "never seen this", "don't know why".
_NO_VERB = cue(r"""
    (?!embed\b | remember to\b | (?:get|have|think)\b.* before\b)
    (?:the|an?|my|our|your|this|that|it|i|me|we|us|you|them|so|too|in|on|at|with|again|once|been|seen|got|gotten|had
    |was|is|know|understand|love|like|think|mind|see|remember|believe|care|worry|bother|get|want|need|have
    |thought|said|saw|knew|heard|fun|nice|good|great | \w+[^e]ed | \w{2,}[^su]s | \w{3,}ing)\b""")
_BAN = cue(r"""
    stop \w+ing\b | no (?!one\b|idea|wonder|need|way|luck|matter|longer)(?![^,;]*\b(?:is|are|was|\w+[^e]ed)\b)""")
_TAKES_OBJECT = cue(r"([a-z]+(?<!s)(?<!ed)(?<!ing))(?: up| out)? (?:the|an?|this|that|these|my|our|me|it)\b")
_CONJUNCTIONS = word_set("although once since unless until during")
NORM = cue(r"""
    \b(?:should|must|shall|(?:needs?|ha(?:s|ve)) to)\b(?!(?: not| never)?(?: have \w+(?:ed|en|wn)\b|'ve))
    | \b(?:shouldn't|mustn't)\b(?! have\b) | \b(?:go(?:es)?|belongs?) (?:in|into|under|through)\b
    | \b(?:is|are) (?:not allowed|forbidden|banned|required|mandatory|off.limits)\b
    | ^let's\b | ^(?:i|we)\b[^,;]{0,20}\b(?:prefer|want|like|rather)\b""")
_OWN_NORM = cue(r"""
    (?:you|we) (?:(?:always|really|only)\s)?(?:should|must|need to)(?:n't)?\b(?!(?: not| never)?(?: have\b|'ve))
    | you have to\b | (?:i|we)(?:'d| would)? (?:(?:always|really|don't|do not|never)\s)?
      (?:prefer|want|like|rather)\b""")

_WE = r"(?:(?:here|in (?:this|our) \w+),? )?we(?:'re| are)? (?:(?:always|only|never|don't|do not|no longer)\s)?"
_CHOICE = cue(rf"{_WE}(?:use|using|prefer|follow|stick)\b")
HABIT = cue(rf"{_WE}(?:using|{any_of(CONVENTION_VERBS)})\b")
_COMMENT = cue(r"[,;] (?!(?:not|never|so|because|always)\b) | \s(?:and|but|which) .*\b(?:is|are)\b | 's\s")
_CORRECTS = cue(r"\W*no\b")
_AS_CONVENTION = cue(r"""
    \b(?:here | in (?:this|our) (?:repo\w*|project|codebase|team) | no longer | any ?more)\b | , not\s""")

# A statement about what people do, or about something that goes wrong, is no fact to keep.
_ABOUT_PEOPLE = cue(r"""
    ^(?:(?:in|on|for|at) (?:\w+,? ){1,3})?(?:i|we)\b
    | (?<!for )(?<!from )\b(?:you|youre|me|nobody|no one|people|every(?:one|body)|some(?:one|body)|guys|folks)\b""")
_FAULT = cue(r"""
    \b(?:(?<!is )(?<!are )always(?! (?:go|goes|lives?|uses?|be)\b| \w+ \w+, not\b) | never | \w+n't | keeps? \w+ing
    | still | again | fail\w* | crash\w* | broken | breaks | hangs | stuck | wrong | bugs? | errors? | instead of
    | ignor\w+ | missing | supposed | was | were | used to | too \w+)\b
    | ^(?:the|it|my)\b[^,;]* (?:is|are) (?:always|not)\b""")
_LABELLED = cue(r"(?:[\w-]+ ){0,3}[\w-]+:\s")  # A field and its value, as in a log or a form.
_CONSEQUENCE = cue(r"\s(?:so|because|which|and then|and now|while|whereas)\s")

# How a sentence opens that is sarcasm, or an example of what not to say.
_NOT_MEANT = cue(r"""
    \W*(?:(?:wrong|bad|incorrect|example|before|old|not)\s?: | (?:(?:oh|yeah|ah|wow),? )?(?:yes\s | yeah\s | wow\b
    | (?:sure|right|great|brilliant|genius|wonderful|fantastic|lovely|awesome|perfect|nice|cool)\b(?![.!])))""")
_MOCK_PRAISE = cue(r"\W*(?:brilliant | genius | wonderful | wow | yes,? please | oh,? (?:sure|great) | yeah,? right)\b")
# A short verdict beside a statement makes it a grievance: "It is exhausting."
_VERDICT = cue(r"(?:it'?s | it is | that'?s | that is | this is | so | such)(?: \S+){1,4}$")
_DISAPPROVAL = cue(r"""
    \b(?:sadly | unfortunately | apparently | supposedly | by (?:accident|mistake) | no wonder | what a | go wrong
    | i love | (?:great|good|brilliant|nice) (?:idea|strategy|plan|advice) | that(?:'ll| will) (?:fix|help|work|show)
    | (?:that|which|this|it)(?:'s| is| was) (?:(?:an?|just|the|so|really)\s)?
      (?:bug|mess|problem|joke|wrong|bad|insane|nonsense|ridiculous|terrible|awful|false|outdated)
    | (?<!i )(?<!you )(?:says|said|saying|claims|insists|according to|t(?:old|ells?) (?:me|us)))\b | /s$
    | ,\s(?:super|very|really|so|real|how) \w+\W*$""")


def is_objection(rule: str, sentence: str, adjacent: Sequence[str]) -> bool:
    """Whether the speaker cites the sentence, objects to it or does not mean it."""
    if _NOT_MEANT.match(sentence) or any(map(_DISAPPROVAL.search, [sentence, *adjacent])):
        return True
    return any(map(_MOCK_PRAISE.match, adjacent)) or (not is_order(rule) and any(map(_VERDICT.match, adjacent)))


def reads_as_rule(rule: str, sentence: str) -> bool:
    """An order, a "should", a convention or a plain fact."""
    if is_order(rule) or HENCEFORTH.search(sentence):
        return True
    if _ABSOLUTE.match(rule):
        return False
    if _CHOICE.match(rule) or HABIT.match(rule):
        if _CORRECTS.match(sentence):
            return True
        return has_order(rule) if _COMMENT.search(rule) else bool(_CHOICE.match(rule) or _AS_CONVENTION.search(rule))
    if _OWN_NORM.match(_SETTING.sub("", rule)):
        return True
    # Only the clause that opens the sentence can make it a "should": not "you left a TODO where the code should be".
    opening = re.split(r"[,;] | where | that ", _SETTING.sub("", rule))[0]
    if NORM.search(opening) and not _ABOUT_PEOPLE.match(opening):
        return True
    if _ABOUT_PEOPLE.search(rule):
        return not rule.lower().startswith("you") and " so " in rule and has_order(rule)
    if _LABELLED.match(rule):
        return has_order(rule)
    # A description that goes on to a cause or a consequence may well be a grievance.
    return has_order(rule) or not (_FAULT.search(rule) or _CONSEQUENCE.search(rule))


def is_order(clause: str) -> bool:
    main = _SETTING.sub("", clause)
    if absolute := _ABSOLUTE.match(main):
        return not _NO_VERB.match(main, absolute.end())
    return is_imperative(main) or bool(_BAN.match(main)) or takes_object(main)


def takes_object(clause: str) -> bool:
    """Whether it opens as an order does, even with an unknown verb: "bisect the regression"."""
    found = _TAKES_OBJECT.match(clause)
    return found is not None and (found[1].lower() in VERBS or found[1].lower() not in stop_words() | _CONJUNCTIONS)


def has_order(rule: str) -> bool:
    """In any clause, as in "staging is shared, so never reset it"."""
    return is_order(rule) or any(map(is_order, CLAUSE_BREAK.split(rule)[1:]))
