"""Secrets that a sentence names: "the password for staging is …", "use … as the token"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillbank.core.secrets.values import Look, Span, Value, secret_at, value_at

_PASSWORD = (
    r"pass ?(?:word|phrase|code)|passwd|pw|(?:pwd|pass)(?=:| is )|(?<=, )(?:pwd|pass)|pwd(?= for)"
    r"|(?:its|and|with|db|root|admin) pass|(?-i:PIN)|pin(?= is| code|:)"
    r"|\w*passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|lösenord|şifre\w*|парол\w+|mật khẩu"
)
_TOKEN = (
    r"tokens?|secret|apikey|(?:api|access|license|signing|encryption|master) key|pat|jwt|clave|chave|clé|токен|ключ"
)
_NAMED = re.compile(
    rf"(?i)(?<![\w./-])(?:(?P<password>{_PASSWORD})|(?P<token>{_TOKEN})|(?P<login>cred(?:ential)?s|(?:log|sign) ?in)"
    r"|key|cookie)(?=[\s:：,*'’])|(?P<unspaced>密码|密碼|口令|密钥|令牌|パスワード|トークン|비밀번호)"
)
_BEFORE_NAME = re.compile(
    rf"(?i)(?<!\S)(?=\S{{4,200}} (?:as|is|for) (?:the |its |your |my |our |a )?(?:[\w-]+ ){{0,2}}"
    rf"(?:{_PASSWORD}|token|secret|api key)\b)"
)
_TOKEN_LIKE = re.compile(
    r"""(?<![^\s"'`(:\[]) (?=\S{0,20}[a-z])(?=\S{0,20}[A-Z]) [A-Za-z\d][\w+-]{13,200}+=* (?![\w/(=-]|\.\w)""", re.X
)
_SPEAKABLE = re.compile(r"[a-z]{5}|[A-Z][a-z]{3}.*[A-Z][a-z]{3}")
_ANY_NAME = re.compile(r"(?i)passw|secret|token|key\b|auth|credential|x-[\w-]{0,20}api")
_NEAR = 60
_REACH = 14
"""How many words a secret may stand after its name."""
_NEXT_WORD = re.compile(
    r"""(?:[ \t,(]|[*_]{1,2}(?=[ :])|(?P<sign>[:：](?!/)|(?!-- )[=→—–>-]{1,3}(?=\s)))*+
        (?:(?:(?<=:)|(?<=\ is))\s{1,4}(?:```\w*\n)?)? (?P<word>(?:\w{1,20}://)?[^\s,:]{1,200})""",
    re.X,
)
_FIRST_ASCII = re.compile(r"[^\n。!-~]{0,12}(?:[:：=] ?)?")
_USER = re.compile(r"[\w.@+-]{1,60}(?: / |[/:](?!/))")
_STRUCTURE = re.compile(r"""[{}"]|^[a-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+$|\w@\w+\.\w""")
_IS = re.compile(
    r"(?i)is|['’]s|was|be|now|still|just|always|actually|currently|simply|to|use|it's|ist|lautet|es|est|é|è|är|это|là"
)
_IS_SUPPOSED = re.compile(r"(?i)\b(?:if|when|unless|whether|that|sure)\b[^.,]*\Z")
_ENDS_CLAUSE = re.compile(r"[ \t]*(?:[.,;()\n—–]|- |\Z|(?:and|but|so|until|for|on|in|if|now)\b)")
# What is said of a password: "the password is required".
_DESCRIBES = re.compile(
    r"""[a-z-]*(?:ed|ing|[ai]ble|less|al|ive|ent|ant|ory|ous|ic|[dkst]en|ect|id|ure|ate|ong|ight) | \D{1,3}
    | empty|blank|weak|safe|same|fine|good|okay|short|stale|ready|there|here|gone|lost|reset|known|shown|unknown
    | unique|random|hard|easy|simple|enough|below|above|elsewhere|mine|yours|that|this|them|work|works|fail|again
    | unset|default|plain|plaintext|clear|bcrypt|scrypt|vault|bitwarden|keychain|lastpass|kept|made|done|sent|held
    | never|always|only|also|still|just|already|from|hash|field|file|manager|prompt|policy|input|form|auth|check
    | protection|login|daily|weekly|monthly""",
    re.X | re.I,
)


class _Place(NamedTuple):
    """Where a value stands after its name."""

    distance: int
    last_word: str
    after_sign: bool
    first_word: str

    @property
    def after_is(self) -> bool:
        return bool(_IS.fullmatch(self.last_word))

    @property
    def is_about_a_part(self) -> bool:
        """As in "the password hash is" and "the token format is"."""
        return self.distance == 2 and self.after_is and not _IS.fullmatch(self.first_word) and self.first_word != "here"

    @property
    def is_pointed_at(self) -> bool:
        return self.after_is or self.after_sign or not self.distance


def by_sentence(text: str) -> Iterator[Span]:
    for named in _NAMED.finditer(text):
        if named["unspaced"]:
            gap = _FIRST_ASCII.match(text, named.end())
            yield from secret_at(text, gap.end() if gap else named.end(), Look.COMPOUND)
        else:
            yield from ((value.start, value.end) for value in _values_after(text, named))
    for place in _BEFORE_NAME.finditer(text):
        if value := value_at(text, place.end()):
            yield from secret_at(text, place.end(), Look.COMPOUND if value.is_quoted else Look.MIXED)


def near_a_name(text: str) -> Iterator[Span]:
    """Letters of both cases and digits, in no order, need only stand close to a word for a secret."""
    for token in _TOKEN_LIKE.finditer(text):
        is_named = _ANY_NAME.search(text, max(token.start() - _NEAR, 0), token.end() + _NEAR)
        if is_named and Value(token[0]).look == Look.RANDOM and not _SPEAKABLE.search(token[0]):
            yield token.span()


def _values_after(text: str, named: re.Match[str]) -> Iterator[Value]:
    at, first, last = named.end(), "", ""
    for distance in range(_REACH):
        if not (word := _NEXT_WORD.match(text, at)):
            return
        value, place = value_at(text, word.start("word")), _Place(distance, last, bool(word["sign"]), first)
        if named["login"] and value and (user := _USER.match(text, value.start)):
            if (value := value_at(text, user.end())) and value.look >= Look.MIXED:
                yield value
        elif value and value.look and not _STRUCTURE.search(value.text) and (named.lastgroup or place.is_pointed_at):
            least = _of_password(text, named, value, place) if named["password"] else _of_token(named, value, place)
            if value.look >= max(least, Look.MIXED if place.is_about_a_part else Look.WORD):
                yield value
        at, first, last = word.end(), first or word["word"], word["word"]
        if last.endswith((".", "!", "?", ";", "&&")) or last == named[0]:
            return


def _of_token(named: re.Match[str], value: Value, place: _Place) -> Look:
    """What the value must look like. The further it is from its name, and the vaguer the name, the more."""
    if not (place.is_pointed_at and (named["token"] or named["login"])):
        return Look.RANDOM
    is_stated = named["token"] and place.after_is and re.fullmatch(r"\d{6,}|.*[a-z].*\d.*", value.text[:80])
    return Look.COMPOUND if is_stated else Look.MIXED


def _of_password(text: str, named: re.Match[str], value: Value, place: _Place) -> Look:
    """As `_of_token`, but a password may be a plain word."""
    before = text[max(named.start() - 30, 0) : named.start()]
    if not place.is_pointed_at:
        return Look.MIXED if place.distance < 4 else Look.RANDOM
    if value.is_quoted and place.after_is and place.distance == 1:
        return Look.WORD
    if value.look >= Look.MIXED or _DESCRIBES.fullmatch(value.text) or not value.text.isascii():
        return Look.MIXED
    if value.is_quoted:
        return Look.WORD if place.distance < (2 if place.last_word == "to" else 7) else Look.MIXED
    if _IS_SUPPOSED.search(before):
        return Look.MIXED
    is_stated = place.after_is and place.last_word != "to" and place.distance < 6
    is_given = not place.distance and (place.after_sign or before.endswith(("with the ", "with ")))
    if (is_stated or is_given) and _ENDS_CLAUSE.match(text, value.end) and not re.search("[a-z][A-Z]", value.text):
        return Look.WORD
    return Look.COMPOUND if place.distance < 8 and re.search(r"\d|-.*-", value.text) else Look.MIXED
