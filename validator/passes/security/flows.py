"""Which code is worth parsing. Parsing is slow, and most code has no source or no sink."""

import re
from collections.abc import Iterable
from itertools import pairwise

from skillbank.validator.passes.security.rule_files import checks
from skillbank.validator.passes.security.views import Code

# Code is looked at in parts of this length.
_PART = 3000
# Semgrep's time and memory grow faster than a script does, so a longer one is not parsed whole.
LONGEST_WHOLE = 60_000
_TOP_LEVEL = re.compile(r"\n(?=[^\s)}\]#/])(?!(?:else|elif|except|finally|fi|done|esac)\b)")
_IMPORT = re.compile(r"\s*(?:import|from)\s.{0,300}$|.{0,100}\brequire\(.{0,100}$", re.DOTALL)
_LONGEST_BLOCK = 20_000


def worth_parsing(code: Code, rules: Iterable[str]) -> tuple[list[str], Code]:
    """Those of `rules` that could match, and the code for them to read."""
    places = {rule: parts for rule in rules if (parts := _parts_with_all(checks()[rule].needs, code, rule))}
    if places and len(code.text) > LONGEST_WHOLE:
        around = {part + step for parts in places.values() for part in parts for step in (-1, 0, 1)}
        code = code._replace(text=_only(around, code), is_whole=False)
    return list(places), code


def _parts_with_all(needs: list[str], code: Code, rule: str) -> set[int]:
    """Semgrep follows a flow within one function, so in a long script a source and a sink far apart are no flow."""
    near: set[int] | None = None
    size = _PART if len(code.text) > LONGEST_WHOLE else LONGEST_WHOLE
    for need in needs if code.language in checks()[rule].languages else ():
        parts = {found.start() // size for found in re.finditer(need, code.text)}
        near = parts if near is None else {part for part in near if not parts.isdisjoint((part - 1, part, part + 1))}
        if not near:
            break
    return near or set()


def _only(parts: set[int], code: Code) -> str:
    """The imports, and the top-level blocks that touch these parts. The rest is blanked, so positions stay."""
    edges = [0, *(found.end() for found in _TOP_LEVEL.finditer(code.text)), len(code.text)]
    if code.language == "typescript":
        # A bundle has few line breaks, so it is cut between statements.
        long_blocks = [(start, end) for start, end in pairwise(edges) if end - start > _LONGEST_BLOCK]
        ends = re.compile(r"[;}](?=(?:async )?function |var |class )")
        edges = sorted({*edges, *(found.end() for span in long_blocks for found in ends.finditer(code.text, *span))})
    blocks = []
    for start, end in pairwise(edges):
        block = code.text[start:end]
        is_kept = not parts.isdisjoint(range(start // _PART, end // _PART + 1)) or _IMPORT.match(block)
        blocks.append(block if is_kept else "\n".join(" " * len(line) for line in block.split("\n")))
    return "".join(blocks)
