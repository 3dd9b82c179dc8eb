"""All that the pass takes from one skill before Semgrep runs. It needs no other skill, so any process can do it."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skillbank.core.files import SKILL_FILE, Mode
from skillbank.validator.passes.security.prefilter import runs_to_scan
from skillbank.validator.passes.security.rule_files import code_rules
from skillbank.validator.passes.security.scorer import scorer
from skillbank.validator.passes.security.verdict import Verdict, judge_suspect
from skillbank.validator.passes.security.views import Code, View
from skillbank.validator.skill import Skill

# When a pattern backtracks too far, Semgrep silently drops it for that file. Short rows prevent that.
ROW_LENGTH = 3000
_ROW_OVERLAP = 600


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
    # For each file, how many windows the scorer read along with it.
    among: dict[str, int]


def extract(skill: Skill) -> Extract:
    views = {path: View(skill, path) for path, file in skill.files.items() if file.data and file.mode != Mode.LINK}
    found = Extract([*_programs(views), *_worth_scanning(views)], [], {})
    for group in scored_together(views):
        suspects = {path: scorer().suspects(views[path]) for path in group}
        among = sum(count for _, count in suspects.values())
        for path, (some, _) in suspects.items():
            found.among[path] = among
            found.scored.extend(filter(None, (judge_suspect(path, views[path], it, among) for it in some)))
    return found


def _programs(views: dict[str, View]) -> Iterator[Program]:
    for path, view in views.items():
        yield from (Program(rules, path, code) for code in view.code if (rules := code_rules(code.language, code.text)))


def _worth_scanning(views: dict[str, View]) -> Iterator[Rows]:
    paths, texts, starts = list(views), list[str](), list[int]()
    for view in views.values():
        starts.append(len(texts))
        texts += [*(text for _, _, text in rows(view)), ""]
    for rule, runs in runs_to_scan(texts).items():
        for run in runs:
            file = bisect_right(starts, run.start) - 1
            yield Rows(rule, paths[file], run.start - starts[file], "\n".join(texts[run.start : run.stop]))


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
