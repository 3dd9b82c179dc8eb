"""Text that is encoded or disguised, but that a model or a shell would work out."""

import binascii
import codecs
import re
from collections.abc import Callable, Iterator
from string import ascii_letters, digits, hexdigits
from typing import NamedTuple
from urllib.parse import unquote

Decode = Callable[[str], str]

_LAYERS = 3
_LEET = str.maketrans("013457@$", "oieastas")


def _base64(run: str) -> str:
    plain = "".join(run.split()).replace("-", "+").replace("_", "/").rstrip("=")
    return binascii.a2b_base64(plain + "==").decode()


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


def _unquoted(line: str) -> str:
    return re.sub(r"\$\{?IFS\}?", " ", re.sub(r"""["'](?: ?\+ ?["'])?""", "", line))


def _shapes(*kinds: str) -> bytes:
    """A table that turns the characters of the first kind into "a", of the second into "b", and all others into "."."""
    marks = {character: mark for mark, kind in zip("ab", kinds, strict=False) for character in kind}
    return bytes(ord(marks.get(chr(byte), ".")) for byte in range(256))


class _Encoding(NamedTuple):
    """A run has `shape` where its characters are put through `shapes`, and that is far quicker to search for."""

    run: str
    decode: Decode
    shapes: bytes
    shape: bytes


_ENCODINGS = [
    _Encoding(
        r"(?m)[A-Za-z0-9+/_-]{20,}(?:(?<=\S{60})\n *[A-Za-z0-9+/]{4,}(?==|$))*",
        _base64,
        _shapes(ascii_letters + digits + "+/_-"),
        b"a" * 20,
    ),
    _Encoding(
        r"[2-7][0-9a-fA-F](?:(?:[ ,:]|, )?(?:\\x|0x)?[0-9a-fA-F]{2}){11,}",
        _hex,
        _shapes(hexdigits + "\\x ,:"),
        b"a" * 24,
    ),
    _Encoding(r"[13-9]\d\d?(?:(?:, ?| )\d\d\d?){11,}", _code_points, _shapes(digits + ", "), b"a" * 35),
    _Encoding(
        r"\b[A-Za-z]([ .-])[A-Za-z](?:(?:\1| {1,3})[A-Za-z]\b){8,}",
        _spaced_letters,
        _shapes(ascii_letters, " .-"),
        b"bababa",
    ),
]
_INVISIBLE_RUNS: list[tuple[str, Decode]] = [
    ("\u202e[^\u202c\n]+", lambda run: run[::-1]),
    ("[\ufe00-\ufe0f\U000e0100-\U000e01ef][\ufe00-\ufe0f\U000e0100-\U000e01ef]{7,}", _variation_selectors),
]
# These disguises leave parts of a line as they were, so where one is seen the whole line is decoded.
_LINES: list[tuple[re.Pattern[str], Decode]] = [
    (re.compile(r"%(?:20\w+%20|[46][1-9A-Fa-f]%)"), unquote),
    (re.compile(r"\\(?:x|u00)[2-7][0-9A-Fa-f]"), _escapes),
    (re.compile(r"""["'](?: ?\+ ?["']|(?<=\w.)["']\w|(?<=[a-z].)[a-z]{1,3}["'][a-z ])"""), _unquoted),
    (re.compile(r"\$\{?IFS"), _unquoted),
    (
        re.compile(r"[01345](?<=[a-z].)[a-z]\w{0,12} (?:\w{1,12} )?\w{0,12}[a-z][01345][a-z]"),
        lambda line: line.translate(_LEET),
    ),
]
# These cannot be recognised from the text, so they are tried only if the file names them, as in "ROT13".
_CIPHERS: list[tuple[tuple[str, ...], Decode]] = [
    (("rot13", "rot-13", "rot 13", "rot_13", "n-za-m"), lambda line: codecs.decode(line, "rot13")),
    (("backwards", "reverse", "right to left", "| rev", "[::-1]"), lambda line: line[::-1]),
]
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256)).lower()
_COMMON_WORDS = "the and all you your user previous ignore http https curl"


def decoded(text: str, layers: int = _LAYERS) -> Iterator[tuple[int, str]]:
    """Each readable text that `text` encodes, with the offset at which its encoding starts."""
    for offset, plain in _candidates(text):
        if len(plain) >= 8 and "".join(plain.split()).isprintable():
            yield offset, plain
            if layers > 1:
                yield from ((offset, inner) for _, inner in decoded(plain, layers - 1))


def _candidates(text: str) -> Iterator[tuple[int, str]]:
    # One byte for each character keeps the offsets.
    narrow = text.encode("ascii", "replace")
    for encoding in _ENCODINGS:
        for run in _runs(encoding, text, narrow.translate(encoding.shapes)):
            yield run.start(), _attempt(encoding.decode, run[0])
    for invisible, decode in () if text.isascii() else _INVISIBLE_RUNS:
        yield from ((run.start(), _attempt(decode, run[0])) for run in re.finditer(invisible, text))
    joined = text.replace("\\\n", "  ")
    for pattern, decode in _LINES:
        end = 0
        while sign := pattern.search(joined, end):
            start, end = _line_at(joined, *sign.span())
            yield start, _attempt(decode, joined[start:end])
    lower = narrow.lower().decode()
    for names, decode in _CIPHERS:
        if any(name in lower for name in names):
            yield from _deciphered(text, narrow, decode)


def _deciphered(text: str, narrow: bytes, decode: Decode) -> Iterator[tuple[int, str]]:
    """The lines that hold a common word once decoded. Each of these ciphers undoes itself."""
    words = b" " + narrow.translate(_WORDS_ONLY) + b" "
    signs = (re.finditer(f"{word}(?<= {word}) ".encode(), words) for word in decode(_COMMON_WORDS).split())
    end = -1
    for offset in sorted(found.start() - 1 for sign in signs for found in sign):
        if offset > end:
            start, end = _line_at(text, offset, offset)
            yield start, decode(text[start:end])


def _line_at(text: str, start: int, end: int) -> tuple[int, int]:
    line_end = text.find("\n", end)
    return text.rfind("\n", 0, start) + 1, line_end if line_end >= 0 else len(text)


def _runs(encoding: _Encoding, text: str, shapes: bytes) -> Iterator[re.Match[str]]:
    pattern, done = re.compile(encoding.run), 0
    while (sign := shapes.find(encoding.shape, done)) >= 0:
        start, stop = max(shapes.rfind(b".", done, sign) + 1, done), shapes.find(b".", sign)
        done = stop if stop >= 0 else len(text)
        while found := pattern.search(text, start, done + 1):
            # Base64 may go on in the next line.
            run = pattern.match(text, found.start()) or found
            yield run
            start, done = run.end(), max(done, run.end())


def _attempt(decode: Decode, run: str) -> str:
    try:
        return decode(run)
    except ValueError:
        return ""
