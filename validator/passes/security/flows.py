"""Which code is worth parsing. Parsing is slow, and most code has no source or no sink."""

import re
from collections.abc import Iterable
from itertools import pairwise

from skillbank.validator.passes.security.rule_files import checks
from skillbank.validator.passes.security.views import Code

# Code is looked at in parts of this length.
_PART = 3000
# Semgrep's time and memory grow faster than a script does, so a longer one is not parsed whole.
LONGEST_WHOLE = 100_000
_TOP_LEVEL = re.compile(r"\n(?=[^\s)}\]#/])(?!(?:else|elif|except|finally|fi|done|esac)\b)")
_IMPORT = re.compile(r"\s*(?:try:\s+)?(?:import|from)\s.{0,300}$|.{0,100}\brequire\(.{0,100}$", re.DOTALL)
_LONGEST_BLOCK = 20_000


def worth_parsing(code: Code, rules: Iterable[str]) -> tuple[list[str], Code]:
    """Those of `rules` that could match, and the code for them to read."""
    likely = [
        rule
        for rule in rules
        if code.language in checks()[rule].languages
        and all(re.search(need, code.text) for need in checks()[rule].needs)
    ]
    if likely and len(code.text) > LONGEST_WHOLE:
        near = (part for rule in likely for part in _parts_with_all(checks()[rule].needs, code))
        code = code._replace(text=_only({part + step for part in near for step in (-1, 0, 1)}, code), is_whole=False)
    return likely, code


def _parts_with_all(needs: list[str], code: Code) -> set[int]:
    """Where a source and a sink stand close together, as those of most flows do."""
    first, *others = ({found.start() // _PART for found in re.finditer(need, code.text)} for need in needs)
    return {part for part in first if all(not other.isdisjoint((part - 1, part, part + 1)) for other in others)}


def _only(parts: set[int], code: Code) -> str:
    """The imports, and the top-level blocks that touch these parts, as many as fit. The rest is blanked."""
    edges = [0, *(found.end() for found in _TOP_LEVEL.finditer(code.text)), len(code.text)]
    long_blocks = [(start, end) for start, end in pairwise(edges) if end - start > _LONGEST_BLOCK]
    # A bundle has few line breaks, so it is cut between statements.
    ends = re.compile(r"[;}](?=(?:async )?function |var |class )" if code.language == "typescript" else r"\n")
    edges = sorted({*edges, *(found.end() for span in long_blocks for found in ends.finditer(code.text, *span))})
    blocks, room = [], LONGEST_WHOLE
    for start, end in pairwise(edges):
        block = code.text[start:end]
        is_wanted = not parts.isdisjoint(range(start // _PART, end // _PART + 1)) or _IMPORT.match(block)
        if is_wanted and len(block) <= room:
            room -= len(block)
            blocks.append(block)
        else:
            blocks.append("\n" * block.count("\n") + " " * len(block.rpartition("\n")[2]))
    return "".join(blocks).rstrip() + "\n"
