"""Hold a procedure that a model took from the agent's commands against the transcript."""

from collections.abc import Container, Sequence
from dataclasses import replace

from skillbank.compiler.commands.observed import doubt_about, request_of, sources_of, work_in
from skillbank.compiler.commands.portable import portable_text
from skillbank.compiler.commands.risk import risk_of
from skillbank.compiler.commands.runs import Action
from skillbank.compiler.commands.trust import verdict_on
from skillbank.compiler.commands.wording import subject_of
from skillbank.compiler.commands.worked import acting_part
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import Lesson, Step
from skillbank.core.markdown import CODE_SPAN

_MOST_REQUESTS = 8


def checked_step(text: str, command: str | None, dialogues: Sequence[Dialogue]) -> Step:
    """One that the transcript shows working keeps only what was checked, less home folders and one-off paths."""
    spans = [span[2].strip() for span in CODE_SPAN.finditer(text) if " " in span[2].strip()]
    line = command or (spans[0] if len(spans) == 1 else None)
    if not (line and (found := _worked(line, dialogues))):
        return Step(text, line)
    top = found[-1][1].run.top
    kept = portable_text(acting_part(line), top)
    return Step(portable_text(text.replace(line, kept), top), kept, observed=True)


def risk_in(commands: Sequence[str], dialogues: Sequence[Dialogue]) -> str | None:
    """A placeholder may hide what a command really had."""
    return risk_of([*commands, *{action.text for line in commands for _, action in _worked(line, dialogues)}])


def as_observed(
    lesson: Lesson, last: str, risk: str | None, cited: Container[tuple[str, int]], dialogues: Sequence[Dialogue]
) -> Lesson:
    """With its requests for sources, and a doubt unless the person vouched for it.

    `last` is its last command that worked, and `cited` holds the turns that the model named, each with its digest.
    """
    latest = {(dialogue, action.run.turn): action.run for dialogue, action in _worked(last, dialogues)}
    ends = [(dialogue, run) for (dialogue, _), run in latest.items()]
    named = [(dialogue, run) for dialogue, run in ends if (dialogue.digest, dialogue.request(run.turn).n) in cited]
    ends, lines = (named or ends[-1:])[-_MOST_REQUESTS:], [step.command or step.text for step in lesson.steps]
    requests = [request_of(run, dialogue) for dialogue, run in ends]
    is_confirmed = any(verdict_on(run, subject_of(lines), dialogue) for dialogue, run in ends)
    return replace(lesson, sources=sources_of(requests, lines), doubt=doubt_about(lines, risk, is_confirmed, requests))


def _worked(line: str, dialogues: Sequence[Dialogue]) -> list[tuple[Dialogue, Action]]:
    return [(dialogue, action) for dialogue in dialogues for action in work_in(dialogue).worked.like(line)]
