"""The little English that the rewrites need: which words are verbs, and which carry no subject matter."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern in any letter case. Line breaks, and the spaces around a spaced " | ", are only there for the eye."""
    return re.compile(re.sub(r"\s*\n\s*(\| )?| (\| )", lambda gap: "|" * bool(gap[1] or gap[2]), pattern), re.I)


def any_of(words: frozenset[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


CLAUSE_BREAK = re.compile(r"[,;:] (?:so )?| so ")

# "We use tabs" is an instruction. "We run Postgres" and "we deploy on Fridays" only describe, so they are not here.
CONVENTION_VERBS = word_set("""
    avoid commit declare define document follow format import indent keep leave log mock name pin prefer prefix put
    rebase return spell squash stick store use validate wrap write""")
VERBS = CONVENTION_VERBS | word_set("""
    accept activate add allow amend answer append apply archive ask assert assume attach be break bring build bump
    bundle bypass cache call cast catch change check cite clean clear close comment compare compile configure confirm
    convert copy create cut delete deploy describe disable discuss do double-check drop duplicate edit enable ensure
    explain export expose extend fetch fill find finish fix flag flash force force-push generate give go guess
    hand-edit hand-roll hand-write handle hard-code hardcode hide ignore implement include inline insert install
    introduce invent kill launch let limit lint list load look maintain make mark mention merge migrate mix modify move
    mutate open overwrite paste pass patch pick plan post prepare print propose publish pull push raise read rebuild
    record refactor refer reformat regenerate reinvent release rely remove rename reorder repeat replace reply report
    reproduce rerun reset respect respond restart restore retry reuse revert review rewrite roll run save say search
    seed send separate set share ship show silence skip sleep sort split stage start stay stop suggest summarise
    summarize suppress swallow switch sync tag take talk tell test think throw touch track translate treat trust try
    turn undo update upgrade upload verify wait watch work""")
FUNCTION_WORDS = word_set("""
    a about actually after again all also always an and any anything are as at back before but by can can't do does
    don't ever every everything first for from has have here how i i'd i'm if in instead into is it it's its just like
    me more must my need never no not nothing of off on once only or our out over please same should so sure than that
    that's the their them then there there's these they they're this those to too u up us want was way we we're what
    when whenever where which why will with without would you you're your""")
_FOREIGN_WORDS = word_set("""
    al alle auf aux avec bitte che con da dans das de del dem den der des di die du een ein eine el em en es est et
    für gli het il immer in ist je jest la las le les los mit nada nicht nie niet não nous nunca não os para pas per
    por pour que se sempre siempre sin sind sono sur um una und une usa uma van von wir yang zu się ve bir""")

_IRREGULAR_PAST = {
    "broke": "break", "brought": "bring", "built": "build", "kept": "keep", "left": "leave", "made": "make",
    "overwrote": "overwrite", "ran": "run", "rewrote": "rewrite", "sent": "send", "took": "take", "wrote": "write",
}  # fmt: skip
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_LEADING_ADVERB = re.compile(r"(?:(?:always|only|just|first|then|also|actually|please),? )*", re.I)
# "Test names follow ..." and "Build files are ..." begin with a noun.
_NOUN_PHRASE = re.compile(
    r"\S+ (?:(?!(?:the|an?|what\w*|that|it|me|i|you|we|if|when|how|why|which|sure|they|things|there)\b)\S+ )?"
    r"(?:is|are|was|were|has|must|should|goes|go|lives?|gets?|comes?|follows?|needs?|stays?|belongs?)\b",
    re.I,
)


STANDING_ORDER = cue(r"\b(?:always | never(?! mind) | from now on | going forward)\b")
PROHIBITION = cue(r"(?:(?:we|you) (?:should |must )?)?(?:do not | don't | never | avoid | not? | stop \w+ing)\b")
"""At the start of a rule."""
NEGATION = cue(r"\b(?:never | not? | avoid | instead | rather)\b | n'ts?\b")
"""Anywhere in one."""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def is_english(text: str) -> bool:
    foreign, english = _signs_of_language(text)
    return foreign <= english / 2


def is_plainly_english(text: str) -> bool | None:
    """None where a few words leave it in doubt."""
    foreign, english = _signs_of_language(text)
    is_in_other_script = bool(foreign) and not any(word.isascii() for word in words_of(text)[:1])
    return None if abs(english - foreign) < 2 and not is_in_other_script else english > foreign


def _signs_of_language(text: str) -> tuple[int, int]:
    """How many of its words are plainly foreign, and how many plainly English."""
    words = words_of(text)
    foreign = sum((word in _FOREIGN_WORDS and word not in FUNCTION_WORDS) or not word.isascii() for word in words)
    return foreign, sum(len(word) > 2 and (word in FUNCTION_WORDS or word in VERBS) for word in words)


def base_form(word: str) -> str | None:
    """The verb of which `word` is the past or the -ing form."""
    word = word.lower()
    stem = re.sub(r"(?:ing|ed)$", "", word)
    if stem == word:
        return _IRREGULAR_PAST.get(word)
    return next((verb for verb in (stem + "e", stem, stem[:-1], stem[:-1] + "y") if verb in VERBS), None)


def is_imperative(clause: str) -> bool:
    clause = _LEADING_ADVERB.sub("", clause, count=1).lower()
    first = clause.partition(" ")[0].rstrip(",.:;")
    return first in ("never", "don't") or (first in VERBS and not _NOUN_PHRASE.match(clause))
