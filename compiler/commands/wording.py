"""The words around an observed procedure. They are smb's own, the person's or the command's, and never an output's."""

import re
from collections.abc import Sequence

from skillbank.compiler.commands.command import CHECKS, job_wording, last_command
from skillbank.compiler.commands.fixes import Fix
from skillbank.compiler.commands.portable import portable, portable_text
from skillbank.compiler.commands.runs import Action
from skillbank.compiler.commands.traps import Trap
from skillbank.compiler.text.english import FUNCTION_WORDS, is_imperative
from skillbank.core.lesson import Step
from skillbank.core.markdown import code
from skillbank.core.words import terms

_MOST_TRAPS, _LONGEST_QUOTED, _MOST_WORDS = 5, 60, 8
_FILLER = re.compile(r"\b(?:please|now|ok|okay|again|can you|could you)\b", re.I)
_VAGUE = re.compile(r"\b(?:it|this|that|them|same|go|keep|try|not|never)\b", re.I)
_ROUTINES = {"release": "release a version", "deploy": "deploy", "migrate": "migrate the database"}
_UNLABELLED = (None, "release", "start", "check")
_OPERATION = re.compile(
    r"(?:(?:please|now|can you|could you),? )*((?:run|start|set up|build|deploy|install|get(?=.* running))"
    r"(?: (?!(?:it|this|that|these|again|and|for|please|me|my|now)\b)[\w-]+){1,6})(?:,? please)?[.?!]?",
    re.I,
)


def steps_of(lines: Sequence[str], observed: Sequence[bool]) -> tuple[Step, ...]:
    """A step is labelled with its job, where that tells it from the others."""
    jobs, steps = [last_command(line).job for line in lines], []
    for line, job, worked in zip(lines, jobs, observed, strict=True):
        label = job_wording(job) if job and job not in _UNLABELLED and jobs.count(job) == 1 < len(jobs) else ""
        steps.append(Step(f"{label.capitalize()}: {code(line)}" if label else f"Run {code(line)}.", line, worked))
    return tuple(steps)


def subject_of(lines: Sequence[str]) -> str:
    """The words in which a person might ask for these commands."""
    commands = [last_command(line) for line in lines]
    return " ".join([*(each.name for each in commands), *(job_wording(each.job) for each in commands if each.job)])


def main_job(lines: Sequence[str]) -> str:
    """In words: what these commands lead up to, where that is known."""
    jobs = [last_command(line).job for line in lines]
    job = next((job for job in ("release", "deploy") if job in jobs), jobs[-1])
    return job_wording(job) if job else ""


def routine_heading(lines: Sequence[str], requests: Sequence[str]) -> str:
    """In the words that the `requests` for just this have in common. Else by what its commands do."""
    if purpose := _common_purpose(requests):
        return f"To {purpose}:"
    commands = [last_command(line) for line in lines]
    jobs, folders = {each.job for each in commands}, {_folder(line) for line in lines}
    if purpose := next((purpose for job, purpose in _ROUTINES.items() if job in jobs), None):
        pass
    elif not jobs.isdisjoint([*CHECKS, "build", "start"]):
        purpose = "check a change" if commands[-1].job in (*CHECKS, "build") else "try a change"
    elif len({each.program for each in commands}) == 1:
        purpose = f"work with {code(commands[0].program)}"
    else:
        purpose = f"run {code(commands[0].name)} and what follows it"
    return f"To {purpose} in {code(folder)}:" if len(folders) == 1 and (folder := folders.pop()) else f"To {purpose}:"


def _common_purpose(requests: Sequence[str]) -> str | None:
    clauses = [_FILLER.sub("", re.split(r"[,:;?!]|\.(?: |$)", each, maxsplit=1)[0]).split() for each in requests]
    if len(clauses) < 2:
        return None
    shared = set.intersection(*({word.lower() for word in words} for words in clauses))
    words = [word for word in clauses[0] if word.lower() in shared]
    while words and words[-1].lower() in FUNCTION_WORDS:
        words.pop()
    purpose = " ".join(words)
    is_plain = 1 < len(words) <= _MOST_WORDS and re.fullmatch(r"[\w -]+", purpose) and not _VAGUE.search(purpose)
    return purpose[0].lower() + purpose[1:] if is_plain and is_imperative(purpose) else None


def fix_heading(fix: Fix, request: str) -> str:
    """In the words of the request, if that asked for just this. Else by the command that an agent would reach for."""
    failed, goal = fix.traps[0].failed, fix.steps[-1].command
    asked = _OPERATION.fullmatch(request.strip())
    if asked and not (terms(asked[1]) - terms("run")).isdisjoint(terms(subject_of([portable(failed)]))):
        return f"To {asked[1][0].lower()}{asked[1][1:]}:"
    if goal.job and goal.job not in _UNLABELLED:
        return f"To {job_wording(goal.job)} ({code(_name(failed))}):"
    return f"To run {code(_missing(failed) or _name(failed))}:"


def gotcha_of(fix: Fix) -> str:
    """Each failure with what gets past it. Of their outputs it has only the error codes."""
    remedies: dict[str, str] = {}
    for trap in fix.traps[:_MOST_TRAPS]:
        symptom = _symptom(trap.failed)
        remedies.setdefault(_remedy(trap), symptom.replace("` fails", "` still fails", symptom in remedies.values()))
    return "\n".join(f"If {symptom}, {remedy}." for remedy, symptom in remedies.items())


def _symptom(failed: Action) -> str:
    failure = failed.run.failure
    if missing := _missing(failed):
        return f"{code(missing)} is not found"
    if failure.cause == "script":
        return f"{_quoted(failed)} does not exist"
    return f"{_quoted(failed)} fails with {code(failure.code)}" if failure.code else f"{_quoted(failed)} fails"


def _remedy(trap: Trap) -> str:
    added = portable_text(" ".join(trap.added), trap.failed.run.top)
    if any(len(portable(each)) > _LONGEST_QUOTED for each in trap.set_up):
        return "first run the steps that the procedure has before it"
    if trap.set_up:
        return f"first run {' and '.join(map(_quoted, trap.set_up))}"
    if trap.instead or (len(trap.added) > 2 and added.startswith("-")):
        return f"use {_quoted(trap.worked)}"
    if len(added) > _LONGEST_QUOTED or not added:
        return "run it as the procedure does"
    if added.startswith(("cd ", "source ", ". ", "export ", "nvm ", "conda ", "$env:")) or added.endswith(".ps1"):
        return f"first run {code(added)}"
    if trap.added == (trap.worked.command.words[trap.worked.command.start],):
        return f"call it as {code('docker compose' if added == 'docker' else added)}"
    is_before = trap.added[-1] in trap.worked.command.words[: trap.worked.command.start]
    return f"put {code(added)} before it" if is_before else f"run it with {code(added)}"


def _quoted(action: Action) -> str:
    """Whole if it is short."""
    line = portable(action)
    return code(line if len(line) <= _LONGEST_QUOTED else _name(action))


def _name(action: Action) -> str:
    return portable_text(action.command.name or " ".join(action.command.words), action.run.top)


def _missing(failed: Action) -> str | None:
    """The program that was not found, if the command names it."""
    missing = failed.run.failure.missing
    return portable_text(missing, failed.run.top) if missing and missing in failed.command.words else None


def _folder(line: str) -> str | None:
    moved = re.match(r"cd ([\w./-]+)(?: &&|;) ", line)
    return moved[1] if moved else None
