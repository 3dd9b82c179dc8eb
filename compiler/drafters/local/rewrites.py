"""The grammar that turns speech into instructions: ordered tables of rewrites, on text whose code is set aside.

A rewrite fires only where it cannot change the meaning. What none matches stays in the person's words.
"""

import re
from collections.abc import Callable

from skillbank.compiler.text.code import MARK, PROGRAMS
from skillbank.compiler.text.english import CONVENTION_VERBS, FUNCTION_WORDS, VERBS, any_of, base_form, word_set

Replacement = str | Callable[[re.Match[str]], str]
Table = tuple[tuple[re.Pattern[str], Replacement], ...]

_PARTS = {
    # Where the grammar leaves room for nothing but a verb: any that can be obeyed.
    "<verb>": r"(?=[a-z])(?!(?:not|have|know|understand|realize|realise|see|think|mean|believe|need|want|like|mind|"
    r"get|help|the|an?|probably|really|ever|even|still|[a-z]+ly|\w{3,}ing)\b)",
    "<known verb>": rf"(?=(?:(?:always|never|only|just|also|first) )?{any_of(VERBS)}(?![\w'-]))",
    "<convention>": rf"(?=(?:only )?{any_of(CONVENTION_VERBS)} (?!\w+ing\b))",
    # No later verb of the sentence leans on the subject that is about to go.
    "<alone>": r"(?!.*\b(?:and|but|or) (?:we|are|have|had|were|can|will)\b|.*, so (?!no|don't|never))",
    "<not a choice>": r"(?:be|do|did|go|ha[dv]e?|get|got|forget|need|want|know|knew|see|saw|seem|end|say|said|think|"
    r"thought|made|ran|wrote|took|kept|built|sent|found|came|went|work|ship|really|even|\w+ly|run (?:into|out))\b",
    "<code>": MARK,
    "<pause>": r"(?: ?[,.!?:;…—–]+ ?| -+ |$)",
    "<henceforth>": r"(?:from (?:now|here) on|from now|going forward|moving forward|in (?:the )?future(?: as well)?|"
    r"for (?:the future|future reference|next time)|next time)",
    "<here>": r"(?:around here|here|in this (?:repo|repository|project|codebase))",
}


def table(*rows: tuple[str, Replacement]) -> Table:
    return tuple(
        (re.compile(re.sub(r"<[a-z ]+>", lambda part: _PARTS[part[0]], pattern), re.I), replacement)
        for pattern, replacement in rows
    )


def rewrite(text: str, rows: Table) -> str:
    for pattern, replacement in rows:
        text = pattern.sub(replacement, text).strip()
    return text


def _command(match: re.Match[str]) -> str:
    return base_form(match[1]) or match[0]


def _forbid(match: re.Match[str]) -> str:
    verb = base_form(match[1])
    return f"do not {verb}" if verb else match[0]


_ACRONYMS = word_set("AI API CI CLI CPU CSS DB GPU HTML HTTP ID JS JSON NULL PR SDK SQL TS UI URL UTC XML YAML")
_EMPHASIS = word_set("""
    ALWAYS ANYTHING BEFORE DO DON'T DONT EVER EVERY EVERYTHING MUST NEVER NO NOBODY NOT NOTHING ONLY PLEASE REALLY STOP
    ALL ANY AFTER FIRST WITHOUT THE YOU THIS AVOID ENSURE FOLLOW HANDLE KEEP MAKE SURE USE""")
_CAPITALS = re.compile(r"\b(?!NOT (?:NULL|IN|EXISTS)\b)[A-Z][A-Z']+\b")


def lower_voice(text: str) -> str:
    """Undo shouting, and keep the capitals of acronyms and keywords."""
    loud = _CAPITALS.findall(text)
    spoken = [word for word in loud if word.lower() in FUNCTION_WORDS | VERBS | PROGRAMS or word in _EMPHASIS]
    shouted = len(spoken) > 1 and len(loud) >= 0.7 * len(text.split())
    quiet = set(loud) - _ACRONYMS if shouted else _EMPHASIS
    return _CAPITALS.sub(lambda word: word[0].lower() if word[0] in quiet else word[0], text)


# For any language.
PUNCTUATION = table(
    (r"[\U0001f300-\U0001faff☀-➿\ufe0f]|\*\*|(?<!\S)[:;]-?[()DP](?!\S)", ""),
    (r"^(?:[-*•>#]+ |\d{1,2}[.)] |\[[ x]\] )+", ""),
    (r"(?<=\w)’(?=\w)", "'"),
    (r"[?!]*\?[?!]*", "?"),
    (r"(?<=\w)[!！]+(?= |$)", "."),
    (r" +(?=[,.?](?: |$))|(?<= ) +|,(?= ?,)", ""),
    (r"^(?:(?:no+|nein|non|não|nee|nie|нет|ok(?:ay)?|vale|bueno|ach|oh|ну|стоп|кстати|übrigens)[,.]+ )+", ""),
    (r"^(?:(?:いや|違う|あと|不对|不是|对了|另外)[、，。！]+|ちなみに、?)+", ""),
    (r"^[,.;:!? ]+(?!\w)|^[,;:!? ]+|[,;!！，、 ]+$|\.{2,}$", ""),
)

_SPELLING = (
    (r"\b(do|does|did|is|are|was|should|would|could|have|has|ca|wo)nt\b", r"\1n't"),
    (r"\b(that|there|what)s\b", r"\1's"),
    (r"\bits(?= (?:an?|the|not|been|already|always|just|too|only)\b)", "it's"),
    (r"\b(you|they)re\b", r"\1're"),
    (r"(?-i:\b[Ii](m|ve)\b)", r"I'\1"),
    (r"(?<!\S)(?<!loop )(?<!variable )i(?='| [a-z]{2})(?! (?:and|or|in|as|for|is)\b)", "I"),
    (r"(?-i:(?<!\S)u(?= [a-z]))", "you"),
    (r"\b(?:pls|plz)\b", "please"),
    (r"\b(?:bc|cuz|coz)\b", "because"),
    (r"\btho\b", "though"),
    (r"^lets\b", "let's"),
)
_OPENERS = (
    # Words that are noise only when a pause follows: "no, use tabs" but "no tabs".
    r"(?:(?:no+|nope|nah) )*(?:no+|yes|right|well|wait|stop|look|listen|again|now|good|great|nice|cool|fine|perfect|"
    r"thanks|thank you|sorry|wrong|man|hold on|hang on|come on|remember|note|important|reminder|rule|one more thing|"
    r"first of all|once again|in general|as usual|as always|that said|to be clear|for context|absolutely not|"
    r"(?:just )?so you know|for (?:the record|information)|worth knowing|heads up|new rule|bear in mind|"
    r"keep in mind|proceed|continue|go ahead|for the (?:last|\w+th|second|third) time)<pause>",
    r"(?:oh+|ah+|ugh+|argh+|hm+|um+|uh+|ok(?:ay)?|yeah|yep|nope|nah|"
    r"just so you know|for reference|for what it's worth|for information|"
    r"hey|dude|bro|lol|omg|btw|fyi|by the way|also|and|"
    r"but|so(?! (?:that|far|long|many|much)\b)|actually|anyways?|honestly|seriously|basically|please|kindly|"
    r"<henceforth>(?! (?:in|to|that|versions?|releases?)\b)|from now on)(?:<pause>| )",
    r"(?:yes|now) <known verb>|(?:for context|hold on) (?=this|we|it)",
    r"(?:no+ )+(?=(?:we|i|you|don't|do not|never|always|please|that's|it's|just|use(?! (?:of|for|in)\b))\b)",
    r"(?:(?:as|like) i(?:'ve)? (?:already )?(?:said|told you|mentioned)|i(?:'ve| have)? (?:already |just )?"
    r"(?:told you|said|keep telling you)|how many times (?:do|must|have) i (?:have to |need to )?(?:tell you|told you|"
    r"say(?: it| this)?))(?: (?:before|already|earlier|twice|(?:a )?\w+ times))?"
    r"(?:<pause>| that | to <verb>| (?=(?:we|not to|never|always|don't|no)\b)| <known verb>)",
    r"(?:put|add|write|note)(?: a (?:line|note|rule))? (?:in|to) (?:your memory|<code>)"
    r"(?::| that| saying(?: that)?) "
    r"(?!\w+s (?:the|an?)\b)",
    r"(?:make a note|save(?: this)?|remember this|note this)(?: (?:for|to|in) (?:\w+ )?(?:memory|sessions|<code>))?"
    r"(?:: | that | to (?=never|always))",
    r"(?:(?:just )?(?:remember|note|bear in mind|keep in mind) that |(?:remember|bear in mind) (?=(?:we|i|the)\b))",
)
TIDY = table(
    *_SPELLING,
    (r"^(.{0,20}\bhow many times (?:do|must|have) i .*)\?$", r"\1"),
    (rf"^(?:{'|'.join(_OPENERS)})+", ""),
    (
        r"(?:,? (?:please|lol|btw|by the way|fyi|dude|bro)|, (?:thanks|thank you|thx|ok(?:ay)?|remember|right|man|"
        r"got it|understood|seriously|period|full stop|(?:as|like) i (?:said|told you)|i(?:'ve)? (?:already )?told you"
        r"(?: (?:this|that|already|before|twice))*|(?:this is the )?\w+ time i'm \w+ (?:this|you)))+[.?]?$",
        "",
    ),
    (r"(?<=[,;] )from now on,? |(?<=and )from now on,? |,? (?:from now on|going forward)\b|, <henceforth>(?=\.?$)", ""),
    (r"(?<!\bto) please(?=,)|(?<!\bto )\bplease (?!it\b|it's)<verb>|\bliterally ", ""),
    (r"\b(never|don't|do not)(?:,? ever)+\b,?", "never"),
)

# What is asked or expected of the agent becomes an order.
ORDERS = table(
    (r"^((?:you|we) (?:need|have) to) (?:actually|really) ", r"\1 "),
    (r"^i (?:don't|do not) want you to ever ", "never "),
    (r"^(?:can|could|would|will) (?:you|we) (?:maybe |just )?not <verb>(.*?)\??$", r"do not \1"),
    (r"^(?:can|could|would|will) you (?:maybe |just |also )?<verb>(.*?)\??$", r"\1"),
    (r"^(?:can|could) we (?=always|never|stop|keep|stick|avoid)(.*?)\??$", r"\1"),
    (r"^i(?: want| need| expect|'d like| would like|'d prefer) (?:you|us) (?:not to|to not) <verb>", "do not "),
    (r"^i(?: want| need| expect|'d like| would like|'d prefer) (?:you|us) to <verb>", ""),
    (r"^i (?:don't|do not|never) want (?:you|us) to <verb>", "do not "),
    (r"^i(?:'d| would) (?:rather|prefer(?: that)?) (?:you|we) (?:didn't|don't|not) <verb>", "do not "),
    (r"^i prefer (?!(?:to|it|that|you|if|when|not|\w+ing)\b)(?!.*\b(?:i|my|me)\b)", "prefer "),
    (
        r"^(?:you|we) (?:shouldn't|should not|mustn't|must not|(?:aren't|are not) (?:allowed|supposed) to)"
        r" (?!be\b)<verb>",
        "do not ",
    ),
    (
        r"^(?:you|we)(?: (always))?(?: should| must| need to| have to|(?:'re| are) supposed to) (?!be\b)<alone><verb>",
        r"\1 ",
    ),
    (r"^(?:why|how come|is there (?:a|some) reason) .*? when (?=all |every|we(?: have| use|'ve got) )(.*?)\??$", r"\1"),
    (r"^you (?:should not|shouldn't) have (\w+)(?!.* (?:and|or) )", _forbid),
    (r"^you should have (\w+)(?!.* (?:and|or) )", _command),
    (r"^you (?:forgot|keep forgetting|always forget) to <verb>(.*?)(?: again)?\.?$", r"\1"),
    (
        r"^(?:(?:make|be) sure|remember|don't forget) (?:not to|to not) <verb>|^not to <verb>|^let's not <verb>",
        "do not ",
    ),
    (
        r"^(?:(?:make|be) sure|remember|don't forget) to <verb>|^make sure (?:that )?you <verb>"
        r"|^let's <verb>|^just (?!do\b)<known verb>",
        "",
    ),
    (r"^(?:stop|quit|you keep) (\w+ing)\b(?!.*\b(?:and|or|but) (?:\w+ing|i|it)\b)", _forbid),
    (r"^(?:<here>,? )?we (always|never) (?!<not a choice>)<alone>(?=[a-z]+\b(?<![^e]ed))", r"\1 "),
    (r"^(?:<here>,? )?we (?:don't|do not) (?!<not a choice>|run\b|.*\byet\b)<alone><known verb>", "do not "),
    (r"^(?:<here>,? )?we <alone><convention>", ""),
    (r"^((?:do not |never |always |only )?use \S+(?: \S+)?) <here>(?=[,;.]|$)", r"\1"),
    (r"^don't'? (?!(?:you|we|know|have|want|need|think|like|see|care)\b)", "do not "),
    (r"^(never|always) to <verb>", r"\1 "),
)

# A pointed question is an order too.
QUESTIONS = table(
    (r"^(why\b.*?),? (?:and|or) (?:why|how|what|where)\b.*", r"\1"),
    (r"^(why don't you) ever ", r"\1 "),
    (r"^(why\b.*?),? (?:when|like|as|after) i (?:\w+ )?(?:told you|asked|said)\b.*", r"\1"),
    (
        r"^why (?:didn't|don't|can't|won't|wouldn't|did|do|would) (?:you|we)"
        r"(?:(?<=n't you)|(?<=n't we)| not) (?:just )?<verb>",
        "",
    ),
    (r"^why (?:aren't you|are you not) (\w+ing)\b", _command),
    (
        r"^(?:didn't i (?:tell|ask) you to|shouldn't you|do you ever|aren't you supposed to) (?!be\b)<verb>",
        "",
    ),
    (
        r"^why(?: did| do| would|'d) you (?:just |even |also |always |still )?"
        r"(?!keep \w+ing|only\b|think\b|say\b|stop\b)<verb>",
        "do not ",
    ),
    (r"^why (?:are you|do you keep) (?:still |even |always )?(\w+ing)\b(?!.*\b(?:and|or) \w+ing)", _forbid),
    (
        r"^(?:who (?:told|asked) you to|did i (?:ask|tell) you to|why(?! not| is| are| do)(?= .* when )) <known verb>",
        "do not ",
    ),
    (r"^why not (?:just )?", ""),
)

# Two statements joined by a comma get a semicolon, unless the first is only a condition or a setting.
SPLICES = table(
    (
        r"^(?!(?:if|when|whenever|once|before|after|while|unless|since|because|as|for|in|on|at|any ?time|every ?time|"
        r"each time|with|without|until|where|whatever|to|during)\b)(\S+ (?:(?!\b(?:if|when|whenever)\b)[^,;:(])+), "
        r"(?=(?:it's|that's|there's|they're|we're|we've|I'm|I'll|it|we|I|they|there (?:is|are)|"
        r"otherwise|don't|do not) )",
        r"\1; ",
    ),
    (
        r"^(?=(?:do not|never|always|no) |<known verb>)"
        r"((?:(?!(?:if|when|whenever)\b)[^\s,;:(]+ ){2,}[^\s,;:(]+), (?=[^,;]*$)"
        r"(?=(?!(?:and|but|or|so|as|not|which|because|since|if|when|even|unless|except|like|with|for|\w+ing)\b)"
        r"(?:(?!that |which |wh\w+ )\S+ ){1,4}(?:is|are|does|isn't|aren't|doesn't) "
        r"|nobody |(?:just |(?!.* (?:or|and) ))<known verb>\S+ (?:the|an?|me|it|them) )",
        r"\1; ",
    ),
    (r"(?<=; )we (never|always) <alone><convention>", r"\1 "),
)
