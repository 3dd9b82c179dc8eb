"""The JSON objects in a file, however it is laid out: a line each, one document, or several."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from skillbank.compiler.transcripts.parsing.shapes import Record, embedded, mappings

MAX_CHARACTERS = 256_000_000
"""The most that is held at once: a text file, a JSON document or one line of JSONL."""

STARTS_JSON = re.compile(r"\s*+(?:\{|\[\s*+(?:[\[{\]]|\Z))")

_MAX_PREAMBLE = 8  # Lines before the JSON, such as a program's progress message.
_MAX_SALVAGE = 8  # Places tried in a torn line.
_RECORD_START = re.compile(r'(?<![\[:,\s])\{"')  # Inside a record, a brace follows one of these.
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder().raw_decode


class TooLargeError(Exception):
    pass


def within_limit(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError
    return text


def rest_of(stream: TextIO) -> str:
    pieces, size = [], 0
    while size <= MAX_CHARACTERS and (piece := stream.read(1 << 20)):
        pieces.append(piece)
        size += len(piece)
    return within_limit("".join(pieces))


class Records:
    """Iterate once. JSONL is read a line at a time, and what cannot be parsed costs only its line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.broken: list[int] = []
        """The numbers of the lines that could not be parsed."""
        self.too_deep = False

    def __iter__(self) -> Iterator[Record]:
        lines = enumerate(iter(lambda: within_limit(self._stream.readline(MAX_CHARACTERS + 1)), ""), 1)
        filled = (line for line in lines if not line[1].isspace())
        for _, (number, first) in zip(range(_MAX_PREAMBLE), filled, strict=False):
            if not STARTS_JSON.match(first):
                continue
            second = next(lines, (number + 1, ""))
            if first.lstrip().startswith("{") and (_is_object(second[1]) or _is_object(first)):
                yield from self._lines(chain([(number, first), second], lines))
            else:
                yield from self._documents(first + second[1] + rest_of(self._stream), number)
            return

    def _lines(self, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
        for number, line in lines:
            try:
                value = json.loads(line)
            except (ValueError, RecursionError) as error:
                if line.strip():
                    self._note(number, error)
                    yield from _salvage(line)
            else:
                if isinstance(value, dict):
                    yield value

    def _documents(self, text: str, first_line: int) -> Iterator[Record]:
        position = 0
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            try:
                value, position = _decode(text, space.end())
            except (ValueError, RecursionError) as error:
                self._note(first_line + text.count("\n", 0, getattr(error, "pos", space.end())), error)
                return
            yield from mappings(value if isinstance(value, list) else [value])

    def _note(self, line: int, error: Exception) -> None:
        self.broken.append(line)
        self.too_deep |= isinstance(error, RecursionError)


def _is_object(line: str) -> bool:
    return line.startswith("{") and bool(embedded(line))


def _salvage(line: str) -> Iterator[Record]:
    """A writer that resumes after a crash puts a whole record behind the torn one."""
    for _, start in zip(range(_MAX_SALVAGE), _RECORD_START.finditer(line, 1), strict=False):
        if record := embedded(line[start.start() :]):
            yield record
            return
