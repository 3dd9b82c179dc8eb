"""What a model is shown of the agent's commands: what failed, what then worked, and what was done again and again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillbank.compiler.commands.observed import work_in
from skillbank.compiler.commands.portable import portable, portable_text
from skillbank.compiler.commands.rounds import rounds_of
from skillbank.compiler.commands.routines import routine_lessons
from skillbank.compiler.commands.runs import Run, outcome_of
from skillbank.compiler.transcripts.conversation import ToolCall
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.redaction import redact
from skillbank.core.text import one_line, shorten

_LONGEST_COMMAND, _LONGEST_ERROR, _MOST_COMMANDS = 300, 160, 4
_AFTER_A_FAILURE, _LAST_CALLS, _LONGEST_CALL = 4, 3, 120
_LEAST_RUNS, _TOKENS_A_RUN = 40, 1500  # A longer conversation may show more.
_OUTCOMES = {True: "ran, ok", False: "ran, failed", None: "ran"}


def shown_runs(dialogue: Dialogue) -> list[Run]:
    """In order. Where there is no room for all, fixes come first, then other failures, then each command once."""
    runs, room = work_in(dialogue).runs, max(_LEAST_RUNS, dialogue.tokens // _TOKENS_A_RUN)
    fixes = work_in(dialogue).fixes
    chosen = {each.run for fix in fixes for each in (*fix.steps, *(trap.failed for trap in fix.traps))}
    for group in (*_failures(runs), *_first_uses(runs)):
        if len(chosen) >= room:
            break
        chosen.update(group)
    return [run for run in runs if run in chosen]


def call_lines(shown: Sequence[Run], calls: Sequence[ToolCall] = ()) -> Iterator[str]:
    """The runs and, in their places, the last few of a turn's `calls`, which the person may be answering."""
    runs, edits = {id(run.call): run for run in shown}, None
    last = list({(call.command, call.edited): id(call) for call in calls if call.command or call.edited}.values())
    own = {id(call) for call in calls}
    for call in (*(run.call for run in shown if id(run.call) not in own), *calls):
        if run := runs.get(id(call)):
            yield from ["(edits)"] * (edits not in (None, run.edits))
            yield from _run_lines(run)
            edits = run.edits
        elif id(call) in last[-_LAST_CALLS:]:
            what = (call.command or call.edited or "")[: 50 * _LONGEST_CALL]
            label = _OUTCOMES[outcome_of(call)] if call.command else "edited"
            yield f"{label}: {shorten(one_line(redact(what)), _LONGEST_CALL)}"


def _run_lines(run: Run) -> Iterator[str]:
    commands = dict.fromkeys(map(portable, run.actions[-_MOST_COMMANDS:]))
    yield f"{_OUTCOMES[run.actions[-1].worked]}: {' ; '.join(shorten(each, _LONGEST_COMMAND) for each in commands)}"
    if run.worked is False and (line := error_line(run)):
        yield f"  error: {line}"


def error_line(run: Run) -> str:
    line, code = shorten(portable_text(run.failure.line, run.top), _LONGEST_ERROR), run.failure.code
    return f"{line} ({code})" if code and code not in line else line


def routine_lines(dialogue: Dialogue) -> Iterator[str]:
    for routine in routine_lessons(rounds_of(dialogue)):
        yield f"ran together more than once, ok: {' ; '.join(step.command or '' for step in routine.steps)}"


def _failures(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Each with the commands after it, if one of those worked before any edit. A command is shown failing twice."""
    times: Counter[str] = Counter()
    for at, run in enumerate(runs):
        if run.worked is False and times[name := run.actions[-1].command.name] < 2:
            after = [each for each in runs[at + 1 : at + 1 + _AFTER_A_FAILURE] if each.edits == run.edits]
            if any(each.worked for each in after) and run.failure.cause != "slip":
                times[name] += 1
                yield [run, *after]


def _first_uses(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Of the project's commands that worked, those run most often first."""
    uses: dict[str, list[Run]] = {}
    for run in runs:
        for command in run.commands if run.worked else ():
            if command.kind == "work":
                uses.setdefault(command.name, []).append(run)
    return (own[:2] for own in sorted(uses.values(), key=len, reverse=True))
