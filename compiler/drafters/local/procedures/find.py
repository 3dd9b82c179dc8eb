"""Procedures: steps that the person walked the agent through, or that worked after others had failed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillbank.compiler.drafters.local.procedures.steps import (
    MOST_STEPS,
    ONE_OFF,
    SURE,
    UNSURE,
    is_operation,
    is_order,
    purpose_of,
    to_step,
    walkthrough_in,
)
from skillbank.compiler.drafters.local.procedures.templates import template_in
from skillbank.compiler.drafters.local.pronouns import dangles
from skillbank.compiler.drafters.local.wording import as_sentence, trim
from skillbank.compiler.text.code import Spans, commands_in
from skillbank.compiler.text.english import words_of
from skillbank.compiler.text.insults import drop_insults, mask_insults
from skillbank.compiler.text.prose import whole_sentences
from skillbank.compiler.transcripts.agent_commands import action, succeeded
from skillbank.compiler.transcripts.conversation import ToolCall
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import INCOMPLETE, REWORDED, Lesson, Source, Step
from skillbank.core.markdown import code
from skillbank.core.redaction import REDACTED
from skillbank.core.sentences import split_sentences

_LONGEST_TURN = 4000
"""A longer message is a pasted plan or prompt, whose lists are not the person's own routine."""
_SHORT_TURN = 300
_MOST_REPAIRS = 4
_NEXT = re.compile(
    r"(?:(?:ok(?:ay)?|good|great|and)[,.!]? )*(?:then|next|now|after that|finally|lastly|step \d)\b", re.I
)
_SEQUEL = re.compile(r"^\W*(?:\w+\W+)?(?:then|after that|finally|lastly|step \d)\b", re.I)
_FIRST = re.compile(r"\b(?:first|step 1)\b[,:]? ", re.I)
_CONFIRMATION = re.compile(
    r"(?:\w+[,.!]+ ){0,2}"
    r"(?:(?:that|it|this) (?:finally )?(?:worked|works|did it|did the trick|fixed it)|(?:works|working) now)"
    r"(?! (?:but|except|only|if|when)\b|, but\b|[\w ]*\?)\b",
    re.I,
)
_KEEP = re.compile(
    r"\b(?:remember|next time|from now on|in (?:the )?future|always|write (?:that|this|it) down)\b", re.I
)
_CUSTOM = re.compile(r"\b(?:always|whenever|every|each|any|how we|our|from now on)\b", re.I)
_BECAUSE = re.compile(r"\b(?:because|the (?:problem|reason) (?:is|was) that) ((?:[^\n.?!;]|\.(?=\w)){12,200})", re.I)
_GOALS = {
    "release": "release", "publish": "publish", "deploy": "deploy", "migrate": "run the migrations",
    "flash": "flash the device", "test": "run the tests", "tests": "run the tests", "pytest": "run the tests",
    "vitest": "run the tests", "jest": "run the tests", "lint": "run the linter", "build": "build the project",
    "install": "install the dependencies", "dev": "start the development server",
}  # fmt: skip


def find_procedures(*dialogues: Dialogue) -> list[Lesson]:
    """The procedures and output templates of the dialogues, each once."""
    found: dict[tuple[str, str | None, tuple[str, ...]], Lesson] = {}
    for dialogue in dialogues:
        for lesson in _lessons([turn for turn in dialogue.turns if not turn.copy], dialogue):
            key = (lesson.text, lesson.template, tuple(step.text for step in lesson.steps))
            if earlier := found.get(key):
                found[key] = replace(earlier, sources=tuple(dict.fromkeys(earlier.sources + lesson.sources)))
            else:
                found[key] = _with_doubt(_observed(lesson, dialogue))
    return list(found.values())


def _with_doubt(lesson: Lesson) -> Lesson:
    steps = tuple(replace(step, text=drop_insults(step.text)) for step in lesson.steps)
    polite = replace(lesson, text=drop_insults(lesson.text), steps=steps)
    parts = [lesson.text, lesson.template or "", *(step.command or step.text for step in lesson.steps)]
    if lesson.confidence < SURE or any(REDACTED in part for part in parts):
        return replace(polite, doubt=INCOMPLETE)
    return lesson if polite == lesson else replace(polite, doubt=REWORDED)


def _lessons(turns: list[Turn], dialogue: Dialogue) -> Iterator[Lesson]:
    for n, turn in enumerate(turns):
        if len(turn.text) <= _LONGEST_TURN and (
            lesson := template_in(turn, dialogue)
            or _dictated(turn, dialogue)
            or _guided(turns[n : n + MOST_STEPS + 1], dialogue)
            or _confirmed(turns[max(0, n - 1) : n + 1], dialogue)
        ):
            yield lesson


def _dictated(turn: Turn, dialogue: Dialogue) -> Lesson | None:
    """Steps given in one message."""
    walkthrough = walkthrough_in(turn.text)
    if not walkthrough:
        return None
    steps = tuple(map(to_step, walkthrough.steps))
    if sum(map(is_order, steps)) < 0.7 * len(steps) or any(step.text.endswith("?") for step in steps):
        return None
    purpose, operations = purpose_of(walkthrough.lead), sum(map(is_operation, steps))
    # "To add dark mode: ..." may be today's task, unless its steps run things or it is said to be the custom.
    sure = purpose and (operations >= len(steps) / 3 or _CUSTOM.search(walkthrough.lead))
    commanded = len(steps) > 2 and operations > len(steps) / 2 and any(step.command for step in steps)
    if not (sure or commanded or steps[-1].text.startswith("Repeat")):
        return None
    text = purpose or _heading(steps)
    sources = (_source(turn, walkthrough.quote, dialogue),)
    return Lesson(text, sources, SURE if sure else UNSURE, "procedure", _reason([turn]), steps)


def _guided(turns: Sequence[Turn], dialogue: Dialogue) -> Lesson | None:
    """Steps given a message at a time: "first ...", "now ...", "then ..."."""
    first = _FIRST.search(turns[0].text[:_SHORT_TURN])
    if not first or len(turns[0].text) > _SHORT_TURN or ONE_OFF.search(turns[0].text):
        return None
    told = [turns[0].text[first.end() :]]
    for turn in turns[1:MOST_STEPS]:
        text = next((s for s in split_sentences(turn.text[:_SHORT_TURN]) if len(s.split()) > 1), "")  # past "Good."
        # "Now ..." as often opens another task, so that must run something. "Then ..." goes on with this one.
        is_step = is_order if _SEQUEL.search(text) else is_operation
        if len(turn.text) > _SHORT_TURN or not _NEXT.match(text) or not is_step(to_step(text)):
            break
        told.append(text)
    answers = [*(turn.calls for turn in turns[1:]), ()]
    steps = tuple(_with_command(to_step(text), calls) for text, calls in zip(told, answers, strict=False))
    purpose = next(filter(None, map(purpose_of, split_sentences(turns[0].text[: first.start()]))), None)
    if (
        len(steps) < (2 if purpose else 3)
        or not is_order(steps[0])
        or not (purpose or any(step.command for step in steps))
    ):
        return None
    said = turns[: len(steps)]
    sources = tuple(_source(turn, turn.text, dialogue) for turn in said)
    text = purpose or _heading(steps)
    return Lesson(text, sources, SURE if purpose else UNSURE, "procedure", _reason(said), steps)


def _confirmed(turns: Sequence[Turn], dialogue: Dialogue) -> Lesson | None:
    """The commands that worked after one had failed, if the last turn says that they did."""
    if not _CONFIRMATION.match(turns[-1].text):
        return None
    calls = [call for turn in turns for call in turn.calls if call.edited or action(call)]
    failure = max((n for n, call in enumerate(calls) if call.failed and not call.edited), default=None)
    # After an edit it may be the edit that worked, and that is in the code already.
    if failure is None or not all(succeeded(call) and not call.edited for call in calls[failure + 1 :]):
        return None
    failed = action(calls[failure]) or ""
    commands = list(dict.fromkeys(filter(None, map(action, calls[failure + 1 :]))))
    steps = tuple(Step(f"Run {code(command)}.", command, observed=True) for command in commands)
    goal = _goal([Step("", failed)])
    if not goal or goal != _goal(steps[-1:]) or commands == [failed] or len(steps) > _MOST_REPAIRS:
        return None
    fixes = " && ".join(command for command in commands if command != failed)
    hints = [turn for turn in turns[:-1] if any(named in fixes for named in commands_in(turn.text[:_SHORT_TURN]))]
    sources = tuple(_source(turn, turn.text[:_SHORT_TURN], dialogue) for turn in (*hints, turns[-1]))
    gotcha = f"{code(failed)} failed{' without the earlier steps' if failed in commands else ''}."
    confidence = SURE if hints or _KEEP.search(turns[-1].text) else UNSURE
    return Lesson(goal, sources, confidence, "procedure", _reason([*hints, turns[-1]]), steps, gotcha)


def _with_command(step: Step, calls: Sequence[ToolCall]) -> Step:
    """The step with the one command by which the agent carried it out."""
    commands = {action(call) for call in calls if succeeded(call)} - {None}
    return replace(step, command=commands.pop()) if not step.command and len(commands) == 1 else step


def _observed(lesson: Lesson, dialogue: Dialogue) -> Lesson:
    calls = (event for event in dialogue.conversation.events if isinstance(event, ToolCall) and succeeded(event))
    lines = {action(call) or "" for call in calls} if any(step.command for step in lesson.steps) else set()
    worked = lines | {part for line in lines for part in line.split(" && ")}
    return replace(lesson, steps=tuple(replace(step, observed=step.command in worked) for step in lesson.steps))


def _heading(steps: Sequence[Step]) -> str:
    """For steps whose purpose the person did not give."""
    if steps[-1].text.startswith("Repeat"):
        return "Work in this loop:"
    return (_goal(steps) if all(map(is_operation, steps)) else None) or "Follow these steps in order:"


def _goal(steps: Sequence[Step]) -> str | None:
    """A heading from what the steps run: the furthest goal that they name."""
    words = set(re.findall("[a-z]+", " ".join(step.command or step.text.lower() for step in steps)))
    return next((f"To {goal}:" for word, goal in _GOALS.items() if word in words), None)


def _reason(turns: Sequence[Turn]) -> str | None:
    spans = Spans()
    reasons = (trim(match[1], spans) for turn in turns for match in _BECAUSE.finditer(turn.text))
    return next((as_sentence(reason, spans) for reason in reasons if _is_plain(reason)), None)


def _is_plain(reason: str) -> bool:
    return bool(words_of(reason)) and not dangles(reason) and drop_insults(reason) == reason


def _source(turn: Turn, quote: str, dialogue: Dialogue) -> Source:
    start = turn.text.find(quote)
    start, end = whole_sentences(turn.text, start, start + len(quote))
    return dialogue.source(turn, mask_insults(turn.text[start:end]))
