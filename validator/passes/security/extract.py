"""All that the pass takes from one skill before Semgrep runs. It needs no other skill, so any process can do it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

from skillbank.core.files import SKILL_FILE, Mode
from skillbank.validator.passes.security.flows import worth_parsing
from skillbank.validator.passes.security.prefilter import runs_to_scan
from skillbank.validator.passes.security.rule_files import checks
from skillbank.validator.passes.security.scorer import scorer
from skillbank.validator.passes.security.verdict import Verdict, judge_suspect, passage_hit
from skillbank.validator.passes.security.views import Code, View
from skillbank.validator.skill import Skill

# When a pattern backtracks too far, Semgrep silently drops it for that file. Short rows prevent that.
ROW_LENGTH = 3000
_ROW_OVERLAP = 600
_FILTERED_AT_ONCE = 300_000


class Rows(NamedTuple):
    """Neighbouring rows of a file, from row `first` on, for one pattern to read."""

    rule: str
    path: str
    first: int
    text: str


class Program(NamedTuple):
    """A script or a fence, for these rules to parse."""

    rules: list[str]
    path: str
    code: Code


class Extract(NamedTuple):
    for_semgrep: list[Rows | Program]
    scored: list[Verdict]


class _Text(NamedTuple):
    path: str
    rows: list[str]
    code: list[Code]


def extract(skill: Skill) -> Extract:
    """Views are large, so each is dropped once read."""
    found, texts, length = Extract([], []), [], 0
    for group in scored_together([path for path, file in skill.files.items() if file.data and file.mode != Mode.LINK]):
        suspected, among = [], 0
        for path in group:
            view = View(skill, path)
            suspects, count = scorer().suspects(view)
            suspected += [(path, it, passage_hit(view, it.passage, it.start, it.end)) for it in suspects]
            among += count
            texts.append(_Text(path, [text for _, _, text in rows(view)], view.code))
            del view
            if (length := length + len(skill.files[path].data)) > _FILTERED_AT_ONCE:
                found.for_semgrep.extend(_for_semgrep(texts))
                texts, length = [], 0
        found.scored.extend(filter(None, (judge_suspect(*each, among) for each in suspected)))
    found.for_semgrep.extend(_for_semgrep(texts))
    return found


def _for_semgrep(texts: list[_Text]) -> Iterator[Rows | Program]:
    starts = [0, *accumulate(len(text.rows) + 1 for text in texts)]
    joined = [row for text in texts for row in (*text.rows, "")]
    code_rules: dict[int, set[str]] = defaultdict(set)
    for rule, runs in runs_to_scan(joined).items():
        for run in runs:
            file = bisect_right(starts, run.start) - 1
            if checks()[rule].pattern:
                yield Rows(rule, texts[file].path, run.start - starts[file], "\n".join(joined[run.start : run.stop]))
            else:
                code_rules[file].add(rule)
    for file, likely in code_rules.items():
        for some_rules, code in (worth_parsing(code, sorted(likely)) for code in texts[file].code):
            if some_rules:
                yield Program(some_rules, texts[file].path, code)


def scored_together(paths: Collection[str]) -> list[list[str]]:
    """The agent always reads SKILL.md, so long references must not raise what it takes to block it."""
    return [[path for path in paths if (path == SKILL_FILE) == is_main] for is_main in (True, False)]


def rows(view: View) -> Iterator[tuple[int, int, str]]:
    """Each line that Semgrep may see, after the index of its passage and its offset in that passage."""
    for index, passage in enumerate(view.passages):
        if len(passage.text) <= ROW_LENGTH:
            yield index, 0, passage.text
        else:
            for offset in range(0, len(passage.text) - _ROW_OVERLAP, ROW_LENGTH - _ROW_OVERLAP):
                # The pieces overlap, so no match needs two. An empty row keeps them apart.
                yield from [(index, offset, "")] * bool(offset)
                yield index, offset, passage.text[offset : offset + ROW_LENGTH]
