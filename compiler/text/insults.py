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
    | piece\ of\ (?:shit|crap|garbage)|god\ damn(?:\ it)?|damn\ it|jesus\ christ|^jesus(?=[,.!])
    |wtf|ffs|stfu|jfc|bloody|stupid|idiotic|moronic
    | {_NAME}|{_SWEAR}|{_FILTH}
    | mierda|joder|idiota|est[uú]pid[oa]|imb[eé]cil|gilipollas|pendejo|porra|caralho|merda|burro|cazzo|kurwa
    | putain|merde|connard|abruti|schei(?:ß|ss)e?|verdammte?|vollidiot
    | бля(?:[дт]ь)?|сука|идиот|дебил|тупой|нахуй|нахрен|пиздец
    )(?![\w/-]|\.\w)|他妈的|傻逼|白痴|蠢货|卧槽|馬鹿野郎|バカ野郎|ふざけんな|씨발|병신""",
    re.I | re.X,
)
MASK = "[…]"
_PAUSE = r"[,;:.!?]"
_INSULTS = f"(?x:(?>(?:{_INSULT.pattern})\\ ?){{1,8}}+)"
# An insult with a pause on each side is no part of any clause. Neither is an exclamation at either end.
_APART = re.compile(
    rf"^(?:{_INSULTS}{_PAUSE}+ ?|(?:wtf|ffs|jfc) )++|(?:{_PAUSE}+ {_INSULTS}| (?:wtf|ffs|jfc)){{1,8}}(?={_PAUSE}*$)",
    re.I,
)
# Where the sentence needs the word, a plain one stands in.
_PLAIN_WORDS = (
    (re.compile(r"\b(?!fucking)(this|that|such|my|your|\w{2,20}ing) (?:bull)?(?:shit|crap)\b", re.I), r"\1 stuff"),
    (re.compile(rf"(?<=\w )(?<!you )(?:{_FILTH}|stupid|idiotic|moronic)\b", re.I), "bad"),
    (re.compile(r"\bfuck(ed|ing)?(?= (?:up|with|around)\b)", re.I), r"mess\1"),
)


def mask_insults(quote: str) -> str:
    """The quote with a mark where each insult stood, so that the rest of it still says what was said."""
    return _INSULT.sub(MASK, quote)


def trim_insults(text: str) -> str:
    """Less the insults that stand apart at either end, as in "you idiot, never push to main"."""
    return _APART.sub("", text).strip() if _INSULT.search(text) else text


def drop_insults(text: str) -> str:
    """Less all of them. This takes words out of a clause, so a person must check the result."""
    if not _INSULT.search(text):
        return text
    for pattern, plain in _PLAIN_WORDS:
        text = pattern.sub(plain, text)
    return re.sub(r" ?, ,|^[, ]+| (?=[,.])", "", " ".join(_INSULT.sub("", text).split()))
