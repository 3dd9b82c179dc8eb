"""A model's answer is data: check its shape, and keep only the lessons that the person's words bear out."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from skillbank.compiler.commands.risk import risk_of
from skillbank.compiler.description import fit_description
from skillbank.compiler.drafters.base import Draft, Routing, may_be_untyped
from skillbank.compiler.drafters.model.grounding import Origins, drops_negation, find_quote
from skillbank.compiler.drafters.model.outputs import Outputs
from skillbank.compiler.drafters.model.procedures import as_observed, checked_step, risk_in
from skillbank.compiler.drafters.model.prompt import numbered_turns
from skillbank.compiler.text.english import NEGATION
from skillbank.compiler.text.insults import mask_insults
from skillbank.compiler.text.prose import split, whole_sentences
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.errors import InputError
from skillbank.core.globs import as_glob
from skillbank.core.lesson import NOT_TYPED, Lesson, Source, Step, gotchas_in
from skillbank.core.markdown import CODE_SPAN, one_line_around_code
from skillbank.core.names import is_skill_name, slug
from skillbank.core.redaction import redact
from skillbank.core.schemas import schema_problem
from skillbank.core.text import one_line, shorten, squash
from skillbank.core.words import terms

Answer = dict[str, Any]

# A model gives no number, only which list a lesson is in.
_SURE, _UNSURE = 0.9, 0.4
_LONGEST_SENTENCE = 2000
_NOT_SEEN = "it has a command that the transcript does not show working"
_FOREIGN_PATH = "it is limited to a path that is not in the repository"
_NEGATED, _COPIES = "its quote is negated", "it copies words from a tool's output"


class _Dropped(Exception):  # noqa: N818
    """Why a lesson cannot be trusted."""


def parse_answer(reply: str, schema: str = "answer") -> Answer:
    """The JSON object in a reply, which may stand in a code fence or after a sentence."""
    fenced = reply.find("```json") + 1 if not reply.lstrip().startswith("{") else 0
    start = reply.find("{", fenced)
    if start < 0:
        raise InputError("it holds no JSON object")
    try:
        answer: Answer = json.JSONDecoder(object_hook=_tidied, strict=False).raw_decode(reply, start)[0]
    except (ValueError, RecursionError) as error:
        raise InputError(f"its JSON is broken or cut off ({error})") from error
    if problem := schema_problem(schema, answer):
        raise InputError(f"it breaks the schema ({shorten(problem, 300)})")
    return answer


def draft_from(answers: Sequence[Answer], dialogues: Sequence[Dialogue]) -> Draft:
    checker = _Checker(dialogues)
    found, dropped = [], []
    for key, confidence in (("lessons", _SURE), ("candidates", _UNSURE)):
        for entry in (entry for answer in answers for entry in answer.get(key, ())):
            try:
                found.append(checker.lesson(entry, confidence))
            except _Dropped as why:
                dropped.append(f'"{shorten(_clean(entry["text"]), 100)}": {why}')
    dropped += checker.notes
    for lesson in (lesson for lesson in found if lesson.doubt == _NEGATED):
        quote = shorten(one_line(lesson.sources[0].quote), 200)
        dropped.append(f'"{shorten(lesson.text, 100)}": you said "{quote}", so it is only a candidate')
    routings = ((slug(entry["name"]), checker.routing(entry)) for a in answers for entry in a.get("skills", ()))
    return Draft(
        lessons=tuple(lesson for lesson in found if lesson.confidence == _SURE),
        candidates=tuple(lesson for lesson in found if lesson.confidence < _SURE),
        routing={name: routing for name, routing in routings if routing},
        dropped=tuple(dropped),
    )


def routing_from(entry: dict[str, Any]) -> Routing | None:
    when, outcome = tuple(filter(None, map(_clean, entry.get("when", ())))), _clean(entry.get("outcome", ""))
    description = fit_description(_clean(entry.get("description", "")))
    return (
        Routing(description, when[:4], outcome or None, _clean(entry.get("title", "")).strip("# ") or None)
        if description
        else None
    )


class _Checker:
    def __init__(self, dialogues: Sequence[Dialogue]) -> None:
        self._turns = numbered_turns(dialogues)
        self._dialogues, self._origins, self._outputs = dialogues, Origins(dialogues), Outputs(dialogues)
        self._procedures: list[str] = []
        self.notes: list[str] = []
        """What was taken from a lesson that is kept."""

    def lesson(self, entry: dict[str, Any], confidence: float) -> Lesson:
        steps = (step for step in entry.get("steps", ()) if any(map(squash, map(str, step.values()))))
        globs = [as_glob(_clean(path)) for path in entry.get("paths", ()) if path.strip()]
        lesson = Lesson(
            text=_clean(entry["text"]),
            sources=(),
            confidence=confidence,
            kind=entry.get(
                "kind", "procedure" if entry.get("steps") else "template" if entry.get("template") else "rule"
            ),
            reason=_clean(entry.get("reason", "")) or None,
            gotcha="\n".join(filter(None, map(_clean, entry.get("gotcha", "").splitlines()))) or None,
            steps=tuple(checked_step(_clean(step["text"]), _command(step), self._dialogues) for step in steps),
            template=redact(entry.get("template", "")) or None,
            reach="always" if squash(entry.get("reach", "")) == "always" and not entry.get("steps") else "task",
            paths=tuple(dict.fromkeys(filter(None, globs))),
            personal=entry.get("personal", False),
            skill=name if is_skill_name(name := slug(entry.get("skill", ""))) else None,
            section=_clean(entry.get("section", "")).strip("#: ") or None,
            repeats=entry.get("repeats"),
            supersedes=entry.get("supersedes"),
        )
        if not squash(lesson.text):
            raise _Dropped("it has no words")
        own = [step.command or "" for step in self._undictated(lesson) if step.observed]
        is_observed = own and not self._origins.sets_custom(entry["quote"])
        lesson = self._observed(lesson, own, entry) if is_observed else self._said(lesson, entry)
        if None in globs:
            self.notes.append(f'"{shorten(lesson.text, 100)}": {_FOREIGN_PATH}, so it is only a candidate')
            lesson = replace(lesson, doubt=_FOREIGN_PATH)
        if not lesson.doubt and may_be_untyped(lesson, {each.digest: each for each in self._dialogues}):
            self.notes.append(f'"{shorten(lesson.text, 100)}": {NOT_TYPED}, so it is only a candidate')
            lesson = replace(lesson, doubt=NOT_TYPED)
        return replace(lesson, confidence=_UNSURE) if lesson.doubt else lesson

    def routing(self, entry: dict[str, Any]) -> Routing | None:
        routing = routing_from(entry)
        parts = [routing.description, *routing.when, routing.outcome or "", routing.title or ""] if routing else []
        written = "\n".join(parts)
        foreign = self._origins.foreign(written, admitted=" ".join(self._procedures))
        return None if foreign or self._outputs.are_copied_in(written) else routing

    def _said(self, lesson: Lesson, entry: dict[str, Any]) -> Lesson:
        spans, written = self._quoted(entry), _written(lesson)
        lesson = replace(lesson, sources=self._sources(spans))
        self._refuse_foreign(written, anywhere=False)
        first, (start, _) = next(iter(spans.items()))
        if drops_negation(lesson.text, self._turns[first][1].text, start):
            return replace(lesson, doubt=_NEGATED)
        # A true quote does not make a lesson true: one that strays from it is left for the person to judge.
        said = terms(" ".join(self._turns[number][1].text for number in spans))
        worked = " ".join(step.command or "" for step in lesson.steps if step.observed)
        if said.isdisjoint(terms(written)) or self._origins.is_unfounded(written, worked):
            return replace(lesson, doubt="it strays from its quote")
        own = [step.command or "" for step in self._undictated(lesson)]
        if any(not step.observed and self._origins.was_tried(step.command or "") for step in self._undictated(lesson)):
            return replace(lesson, doubt=_NOT_SEEN)
        spans_in_code = () if NEGATION.search(lesson.text) else (span[2] for span in CODE_SPAN.finditer(lesson.text))
        untyped = [span for span in spans_in_code if not self._origins.was_typed(span)]
        return replace(lesson, doubt=risk_in(own, self._dialogues) or risk_of(untyped))

    def _undictated(self, lesson: Lesson) -> list[Step]:
        return [step for step in lesson.steps if step.command and not self._origins.was_dictated(step.command)]

    def _observed(self, lesson: Lesson, own: Sequence[str], entry: dict[str, Any]) -> Lesson:
        """Its source is what the agent ran, so it needs no quote."""
        kept = [each for each in gotchas_in(lesson.gotcha) if not self._outputs.are_copied_in(each, anywhere=True)]
        if len(kept) < len(gotchas_in(lesson.gotcha)):
            self.notes.append(f'a gotcha of "{shorten(lesson.text, 100)}": {_COPIES}')
        lesson = replace(lesson, gotcha="\n".join(kept) or None, kind="procedure", section=None)
        rest = replace(lesson, steps=tuple(Step(step.text) if step.observed else step for step in lesson.steps))
        written, admitted = self._outputs.without_commands(_written(rest)), " ".join(own)
        self._refuse_foreign(written, anywhere=True, admitted=admitted)
        cited = {(each.digest, turn.n) for number, (each, turn) in self._turns.items() if number in entry["turns"]}
        risk = risk_in([step.command for step in lesson.steps if step.command], self._dialogues) or risk_of(
            [_written(rest)]
        )
        grounded = as_observed(lesson, own[-1], risk, cited, self._dialogues)
        self._procedures += [admitted, lesson.gotcha or ""]
        if self._undictated(rest) or self._origins.is_unfounded(written, admitted):
            grounded = replace(grounded, doubt=_NOT_SEEN)
        if grounded.doubt and lesson.confidence == _SURE:
            self.notes.append(f'"{shorten(lesson.text, 100)}": {grounded.doubt}, so it is only a candidate')
        return grounded

    def _refuse_foreign(self, written: str, *, anywhere: bool, admitted: str = "") -> None:
        if foreign := self._origins.foreign(written, admitted):
            raise _Dropped(f"it brings in {shorten(foreign.strip(), 60)}, which the person did not type")
        if self._outputs.are_copied_in(written, anywhere=anywhere):
            raise _Dropped(_COPIES)

    def _quoted(self, entry: dict[str, Any]) -> dict[int, tuple[int, int]]:
        """Where the lesson stands in each turn, the quoted one first. A miscount is forgiven; a misquote is not."""
        cited = [number for number in dict.fromkeys(entry["turns"]) if number in self._turns]
        claimed = redact(entry["quote"])  # an agent that drafts from its own memory has seen the secrets
        spans = ((n, find_quote(claimed, self._turns[n][1].text)) for n in [*cited, *self._turns])
        first, span = next(((n, span) for n, span in spans if span), (0, None))
        if span is None:
            raise _Dropped("its quote is in no turn that the person typed")
        if not squash(mask_insults(claimed)):
            raise _Dropped("its quote is only an insult")
        found = {first: span}
        for number in cited if first in cited else ():
            text = self._turns[number][1].text
            if span := find_quote(claimed, text) or _nearest_sentence(entry["text"], text):
                found.setdefault(number, span)
        return found

    def _sources(self, spans: dict[int, tuple[int, int]]) -> tuple[Source, ...]:
        sources = []
        for number, span in spans.items():
            dialogue, turn = self._turns[number]
            start, end = whole_sentences(turn.text, *span)
            # A line of a paste may never end.
            start, end = max(start, span[0] - _LONGEST_SENTENCE), min(end, span[1] + _LONGEST_SENTENCE)
            sources.append(dialogue.source(turn, mask_insults(turn.text[start:end])))
        return tuple(sources)


def _command(step: dict[str, str]) -> str | None:
    return re.sub(r"^`([^`]*)`$", r"\1", _clean(step.get("command", ""))) or None


def _written(lesson: Lesson) -> str:
    steps = (f"{step.text} `{step.command} `" if step.command else step.text for step in lesson.steps)
    return "\n".join(filter(None, [lesson.text, lesson.reason, lesson.gotcha, lesson.template, *steps]))


def _nearest_sentence(lesson: str, turn: str) -> tuple[int, int] | None:
    """For a further turn that the model cites: its sentence with most of the lesson's words, if it has any."""
    wanted = terms(lesson)
    sentence = max(split(turn), key=lambda sentence: len(wanted & terms(sentence)), default="")
    return find_quote(sentence, turn) if wanted & terms(sentence) else None


def _clean(text: str) -> str:
    return one_line_around_code(redact(one_line_around_code(text)))


def _tidied(entry: dict[str, Any]) -> dict[str, Any]:
    """Models write null for a field that they mean to leave out, and JSON can hold half a character."""
    entry = {k: v.encode(errors="replace").decode() if isinstance(v, str) else v for k, v in entry.items()}
    return {key: value for key, value in entry.items() if value is not None}
