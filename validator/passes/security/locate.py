"""From a place in a passage back to its place in the file."""

import re
from difflib import SequenceMatcher

from skillbank.validator.passes.security.views import Passage

# Alignment takes quadratic time, so beyond this many characters a finding points at its passage.
_ALIGNED = 2000
# A bundle is one long line with many matches, which is read much as it is written.
_SEARCHED = 50_000


def locate(lines: list[str], passage: Passage, offset: int) -> tuple[int, int]:
    """The line and column, both from 0, that `passage.text[offset]` was read from."""
    if passage.kind == "encoded":
        return passage.first, passage.column
    source = "\n".join(lines[passage.first : passage.last])
    position = _source_offset(source, passage.text, offset)
    return passage.first + source.count("\n", 0, position), position - source.rfind("\n", 0, position) - 1


def _source_offset(source: str, reading: str, offset: int) -> int:
    if len(source) > _SEARCHED:
        return min(offset, len(source) - 1)
    word = re.escape(reading[offset : offset + 12].partition(" ")[0])
    read, written = ([found.start() for found in re.finditer(word, text)] for text in (reading, source))
    if offset in read and len(read) == len(written):
        return written[read.index(offset)]
    if len(source) > _ALIGNED:
        return 0
    for _, start, end, source_start, source_end in SequenceMatcher(None, reading, source, autojunk=False).get_opcodes():
        if start <= offset < end:
            return min(source_start + offset - start, source_end)
    return 0
