"""Insults and swearing, which reach neither a skill nor its evidence."""

import re

# Words with a technical sense (dumb component, garbage collector, callback hell) count only when aimed at someone.
_NAME = r"idiots?|morons?|imbeciles?|dumbass|asshole|dipshit|jackass|bastard|bitch|cunt|wanker|twat|retard(?:ed)?"
_ABUSE = r"(?:stupid|dumb|useless|worthless|incompetent|brain-?dead|lazy|blind|deaf|pathetic)"
_SWEAR = r"(?:mother)?f+[u*]+[c*]*k+(?:ing?|ed|er)?|f\*+(?:ing)?|fkn|effing|fr[ei]a?king|(?:god)?damn(?:ed|it)?"
_FILTH = r"(?:bull)?sh[i*]t(?:ty|e)?|crap(?:py)?"
_AIMED = rf"(?:(?:{_SWEAR}|{_ABUSE}|absolute|complete|total|an?|so|such|really)\ ){{0,4}}"
_INSULT = re.compile(
    rf"""(?<![\w/.-])(?:
      (?:are\ (?:you|u)|you(?:'?re|\ are)?|u|ur)\ {_AIMED}
          (?:{_NAME}|piece\ of\ \w+|fool|clown|muppet|donkey
          |{_ABUSE}(?:\ (?:bot|machine|ai|thing|robot|or\ what)|(?!\ (?:load|eval|init|cop))))
    | for\ (?:fuck|god|christ)'?s?\ sakes?|(?:what\ )?the\ (?:fuck|hell|heck)|(?:fuck|screw)\ (?:you|off|this)
    | piece\ of\ (?:shit|crap|garbage)|god\ damn(?:\ it)?|damn\ it|jesus(?:\ christ)?
    |wtf|ffs|stfu|jfc|bloody|stupid|idiotic|moronic
    | {_NAME}|{_SWEAR}|{_FILTH}
    | mierda|joder|idiota|est[uú]pid[oa]|imb[eé]cil|gilipollas|pendejo|porra|caralho|merda|burro|cazzo|kurwa
    | putain|merde|connard|abruti|schei(?:ß|ss)e?|verdammte?|vollidiot
    | бля(?:[дт]ь)?|сука|идиот|дебил|тупой|нахуй|нахрен|пиздец
    )(?![\w/-]|\.\w)|他妈的|傻逼|白痴|蠢货|卧槽|馬鹿野郎|バカ野郎|ふざけんな|씨발|병신""",
    re.I | re.X,
)
# Where the sentence needs the word, a plain one stands in.
_PLAIN_WORDS = (
    (re.compile(r"\b(?!fucking)(this|that|such|my|your|\w{2,20}ing) (?:bull)?(?:shit|crap)\b", re.I), r"\1 stuff"),
    (
        re.compile(rf"(\b(?:is|feel|looks?)(?: like)?|'s) (?:(?:{_SWEAR}) )?(?:{_FILTH}|stupid|idiotic)\b", re.I),
        r"\1 bad",
    ),
    (re.compile(r"\bfuck(ed|ing)?(?= (?:up|with|around)\b)", re.I), r"mess\1"),
)


def without_insults(quote: str) -> str:
    """The longest verbatim piece of `quote` that holds none."""
    pieces = _INSULT.split(quote)
    if len(pieces) == 1:
        return quote
    return max((piece.lstrip(" \t\r\n,;:!?").removeprefix(". ").rstrip(" \t\r\n,;:") for piece in pieces), key=len)


def drop_insults(text: str) -> str:
    """All of `text` but the insults, so that "never fucking push" keeps its "never"."""
    for pattern, plain in _PLAIN_WORDS:
        text = pattern.sub(plain, text)
    return " ".join(_INSULT.sub("", text).split())
