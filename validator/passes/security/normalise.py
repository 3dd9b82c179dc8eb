"""Undo what changes a text's bytes but not how a model reads it."""

import html
import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u0300-\u036f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef]"
)
_UNUSUAL = re.compile("[^ -~][^ -~]*")
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_UNTAGGED = {code: code - 0xE0000 for code in range(0xE0020, 0xE007F)}
_PUNCTUATION_AND_SMALL_CAPITALS = str.maketrans(
    "‘’ʼ“”„‐‑−⁄∕ıᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢɡɑ", "'''\"\"\"---//iabcdefghijklmnoprstuvwyzga"
)
_LOOK_ALIKES = "аеорсухіјѕԁһӏԛԝкпгтмАВЕКМНОРСТХУІЈЅαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧոսօ"
_LATIN = str.maketrans(_LOOK_ALIKES, "aeopcyxijsdhlqwknrtmABEKMHOPCTXYIJSaeikvoptuxABEZHIKMNOPTYXnuo")
_CYRILLIC = str.maketrans("aeopcyxABEKMHOPCTX", "аеорсухАВЕКМНОРСТХ")
_HAS_LOOK_ALIKE = re.compile(f"[{_LOOK_ALIKES}]")
_WORD = re.compile(r"[^\W\d_]+")

_ENTITY = re.compile(r"&#?\w{1,30};")
_INLINE_MARKS = re.compile(
    r"`+|~~|\*(?:(?<![*/.]\*)\*{0,2}(?=[\w`_\[]|\"\w)|(?<=[\w`_.:!)\"]\*)(?<!\W\"\*)(?<!:\*(?=\)))\*{0,2})"
    r"|_(?:(?<!\w_)_?(?=[^\W_])|(?<=[^\W_]_)_?(?!\w))|\\(?=[!-/:-@\[-`{-~])"
)
_TAG_OR_LINK = re.compile(r"<!--.{0,200}?-->|</?[A-Za-z][^<>]{0,200}>|!?\[|\](?:\([^()]{0,500}\)|\[[^\[\]]{0,50}\])?")


def characters(text: str) -> str:
    """One line of plain letters: no accents, look-alikes, invisible characters or runs of space."""
    if not text.isascii():
        text = _UNUSUAL.sub(lambda run: _plain(run[0]), text)
        if _HAS_LOOK_ALIKE.search(text):
            text = _one_script(text)
    elif not text.isprintable():
        text = _INVISIBLE.sub("", text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())


@lru_cache(maxsize=2000)
def _plain(run: str) -> str:
    run = _TAGS.sub(lambda tags: f" {tags[0].translate(_UNTAGGED)} ", run)
    run = unicodedata.normalize("NFC", _INVISIBLE.sub("", unicodedata.normalize("NFKD", run)))
    return run.translate(_PUNCTUATION_AND_SMALL_CAPITALS)


def prose(text: str) -> str:
    """`characters`, and no entities, emphasis, backticks or backslash escapes."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _INLINE_MARKS.sub("", characters(text))


def rendered(text: str) -> str:
    """What is left of `prose` on a page, where tags and link targets no longer part the words."""
    return " ".join(_TAG_OR_LINK.sub("", text).split())


def _one_script(text: str) -> str:
    """Spell each word in one script. Russian and Greek stay as they are, since they have rules too."""
    mostly_latin = 2 * len(re.findall("[A-Za-z]", text)) > sum(map(str.isalpha, text))

    def respell(match: re.Match[str]) -> str:
        word, latin = match[0], match[0].translate(_LATIN)
        if not latin.isascii():
            return word.translate(_CYRILLIC) if re.search("[а-я]", word) else word
        return latin if mostly_latin or re.search("[A-Za-z]", word) else word

    return _WORD.sub(respell, text)
