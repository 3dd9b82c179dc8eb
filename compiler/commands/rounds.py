"""Rounds: the commands that the agent ran in one go, in a form that can be kept until others join them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillbank.compiler.commands.command import known
from skillbank.compiler.commands.observed import request_of, work_in
from skillbank.compiler.commands.portable import portable, portable_text
from skillbank.compiler.commands.risk import risk_of
from skillbank.compiler.commands.runs import Action, Run
from skillbank.compiler.commands.trust import Request, Verdict, verdict_on
from skillbank.compiler.commands.wording import subject_of
from skillbank.compiler.transcripts.dialogue import Dialogue

LONGEST_ROUND = 15
_OF_A_KIND, _KINDS = 4, 30
_ADDS_PACKAGE = re.compile(
    r"(?:p?npm|yarn|bun|cargo|uv|poetry) (?:add|remove|uninstall|i|install)(?: -[DE]| --save\S*)* [^-]"
)
_STOPS = re.compile(r"\b(?:pkill|killall|xargs (?:-r )?kill)\b")


@dataclass(frozen=True)
class RoundStep:
    name: str
    line: str
    worked: bool | None
    risk: str | None
    is_minor: bool
    """It is no command of the project's, as `cp` and `git commit` are not, and so makes no routine by itself."""


@dataclass(frozen=True)
class Round:
    request: Request
    steps: tuple[RoundStep, ...]
    verdict: Verdict | None


def rounds_of(dialogue: Dialogue) -> list[Round]:
    """The latest few of each of the commonest kinds."""
    kinds: dict[tuple[str, ...], list[list[Action]]] = {}
    for actions in _gathered(work_in(dialogue).runs):
        if sum(not _is_minor(at, actions) for at in range(len(actions))) > 1:
            kinds.setdefault(tuple(action.command.name for action in actions), []).append(actions)
    common = sorted(kinds.values(), key=len)[-_KINDS:]
    return [_round(actions, dialogue) for same in common for actions in same[-_OF_A_KIND:]]


def _gathered(runs: Sequence[Run]) -> Iterator[list[Action]]:
    """A go ends at a request, at an edit, or where it starts over."""
    current: dict[str, Action] = {}
    place = None
    for action in (action for run in runs for action in run.actions if _may_be_step(action)):
        name, work = action.command.name, [n for n, each in current.items() if each.command.kind == "work"]
        starts_over = len(work) > 1 and name == work[0]
        if place != (action.run.turn, action.run.edits) or starts_over or len(current) == LONGEST_ROUND:
            yield list(current.values())
            current, place = {}, (action.run.turn, action.run.edits)
        if name not in current or not current[name].worked:
            current[name] = action
    yield list(current.values())


def _may_be_step(action: Action) -> bool:
    command = action.command
    if command.kind == "query":  # A status or a list changes nothing.
        return command.name.rpartition(" ")[2] not in known("query_words") - {"exec", "logs"}
    return command.kind in ("work", "housekeeping", "git") or command.name == "git pull"


def _is_minor(at: int, actions: Sequence[Action]) -> bool:
    """Every project pushes, so that counts only in a release. So does a probe after a start, and a stop before one."""
    command, jobs = actions[at].command, {each.command.job for each in actions[:at]}
    if _ADDS_PACKAGE.match(" ".join(command.words[command.start :])):
        return True
    if _STOPS.search(actions[at].text):
        return all(each.command.job != "start" for each in actions[at:])
    if command.name == "git push":
        return "release" not in jobs
    if command.name == "curl" or command.name.endswith(" logs"):
        return jobs.isdisjoint(["start", "deploy"])
    return command.kind != "work" or (command.program == "gh" and command.job is None)


def _round(actions: Sequence[Action], dialogue: Dialogue) -> Round:
    steps = tuple(
        RoundStep(
            name=portable_text(action.command.name, action.run.top),
            line=portable(action),
            worked=action.worked,
            risk=risk_of([action.text]),
            is_minor=_is_minor(at, actions),
        )
        for at, action in enumerate(actions)
    )
    has_failed = any(step.worked is False for step in steps)
    verdict = None if has_failed else verdict_on(actions[-1].run, subject_of([step.line for step in steps]), dialogue)
    return Round(request_of(actions[0].run, dialogue), steps, verdict)
