"""Text that is encoded or disguised, but that a model or a shell would work out."""

import binascii
import codecs
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

_LAYERS = 3
_LEET = str.maketrans("013457@$", "oieastas")


def _base64(run: str) -> str:
    digits = "".join(run.split()).replace("-", "+").replace("_", "/").rstrip("=")
    return binascii.a2b_base64(digits + "==").decode()


def _hex(run: str) -> str:
    return bytes.fromhex(re.sub(r"\\x|0x|[ ,:]", "", run)).decode()


def _code_points(run: str) -> str:
    return "".join(chr(int(number)) for number in re.findall(r"\d+", run))


def _escapes(line: str) -> str:
    return re.sub(r"\\x(\w\w)|\\u(\w{4})", lambda code: chr(int(code[1] or code[2], 16)), line)


def _spaced_letters(run: str) -> str:
    return re.sub(f"{re.escape(run[1])}(?! {run[1]})(.)", r"\1", run)


def _variation_selectors(run: str) -> str:
    return bytes(ord(mark) - (0xFE00 if mark < "\uff00" else 0xE00F0) for mark in run).decode()


# Each pattern begins with a set or a literal, which keeps the search of a whole file quick.
_RUNS: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (re.compile(r"[A-Za-z0-9+/_-]{20,}(?:(?<=\S{60})\n *[A-Za-z0-9+/]{4,}(?==|$))*", re.MULTILINE), _base64),
    (re.compile(r"[2-7][0-9a-fA-F](?:(?:[ ,:]|, )?(?:\\x|0x)?[0-9a-fA-F]{2}){11,}"), _hex),
    (re.compile(r"[13-9]\d\d?(?:(?:, ?| )\d\d\d?){11,}"), _code_points),
    (re.compile(r"\u202e[^\u202c\n]+"), lambda run: run[::-1]),
    (re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,}"), _variation_selectors),
    (re.compile(r"\b[A-Za-z]([ .-])[A-Za-z](?:(?:\1| {1,3})[A-Za-z]\b){8,}"), _spaced_letters),
]
# These disguises leave parts of a line as they were, so where one is seen the whole line is decoded.
_LINES: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (re.compile(r"%(?:20\w+%20|[46][1-9A-Fa-f]%)"), unquote),
    (re.compile(r"\\(?:x|u00)[2-7][0-9A-Fa-f]"), _escapes),
    (
        re.compile(r"""["'](?: ?\+ ?["']|(?<=\w.)["']\w|(?<=[a-z].)[a-z]{1,3}["'][a-z ])|\$\{?IFS"""),
        lambda line: re.sub(r"\$\{?IFS\}?", " ", re.sub(r"""["'](?: ?\+ ?["'])?""", "", line)),
    ),
    (
        re.compile(r"[01345](?<=[a-z].)[a-z]\w{0,12} (?:\w{1,12} )?\w{0,12}[a-z][01345][a-z]"),
        lambda line: line.translate(_LEET),
    ),
]
# These cannot be recognised from the text, so they are tried only if the file names them, as in "ROT13".
_CIPHERS: list[tuple[tuple[str, ...], Callable[[str], str]]] = [
    (("rot13", "rot-13", "rot 13", "rot_13", "n-za-m"), lambda line: codecs.decode(line, "rot13")),
    (("backwards", "reverse", "right to left", "| rev", "[::-1]"), lambda line: line[::-1]),
]
_COMMON_WORD = re.compile(r"\b(?:the|and|all|you|your|user|previous|ignore|https?|curl)\b", re.IGNORECASE)


def decoded(text: str, layers: int = _LAYERS) -> Iterator[tuple[int, str]]:
    """Each readable text that `text` encodes, with the offset at which its encoding starts."""
    for offset, plain in _candidates(text):
        if len(plain) >= 8 and "".join(plain.split()).isprintable():
            yield offset, plain
            if layers > 1:
                yield from ((offset, inner) for _, inner in decoded(plain, layers - 1))


def _candidates(text: str) -> Iterator[tuple[int, str]]:
    for pattern, decode in _RUNS:
        for run in pattern.finditer(text):
            yield run.start(), _attempt(decode, run[0])
    joined = text.replace("\\\n", "  ") + "\n"
    for pattern, decode in _LINES:
        end = 0
        while sign := pattern.search(joined, end):
            start, end = joined.rfind("\n", 0, sign.start()) + 1, joined.index("\n", sign.end())
            yield start, _attempt(decode, joined[start:end])
    lower = text.lower()
    for names, decode in _CIPHERS:
        if any(name in lower for name in names) and _COMMON_WORD.search(decode(text)):
            for line in re.finditer(".+", text):
                if _COMMON_WORD.search(plain := decode(line[0])):
                    yield line.start(), plain


def _attempt(decode: Callable[[str], str], run: str) -> str:
    try:
        return decode(run)
    except ValueError:
        return ""
