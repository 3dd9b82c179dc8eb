"""What is kept of a conversation once it is read. It outlives the log, which most agents delete after a month."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from skillbank.compiler.analysis import AnalysedConversation, Analysis, Trigger
from skillbank.compiler.commands.observed import is_routine
from skillbank.compiler.commands.rounds import Round, RoundStep
from skillbank.compiler.commands.trust import Request
from skillbank.compiler.drafters.base import LIKELY, Routing
from skillbank.compiler.mentions import Mention
from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.lesson import INCOMPLETE, REWORDED, Lesson, Source, Step
from skillbank.core.redaction import REDACTED

if TYPE_CHECKING:
    from skillbank.compiler.drafters.model.closing import Grouping

_LOCAL = ("local", "local-semantic")


@dataclass(frozen=True, eq=False)
class Findings:
    file: str
    changed: float
    """When the file last did, in seconds since 1970."""
    format: str
    agent: str | None
    digest: str
    turns: int
    tokens: int
    drafter: str
    triggers: Sequence[Trigger]
    lessons: Sequence[Lesson]
    candidates: Sequence[Lesson]
    routing: Mapping[str, Routing]
    rounds: Sequence[Round] = ()
    mentions: Sequence[Mention] = ()

    @classmethod
    def of(cls, analysed: AnalysedConversation, analysis: Analysis, changed: float) -> "Findings":
        dialogue = analysed.dialogue
        # The local drafter's unsure routines are found afresh, in the rounds of all conversations.
        unsure = [each for each in analysis.draft.candidates if analysis.drafter not in _LOCAL or not is_routine(each)]
        lessons, candidates = _said_in(dialogue, analysis.draft.lessons), _said_in(dialogue, unsure)
        skills = {lesson.skill for lesson in lessons + candidates}
        return cls(
            file=dialogue.file,
            changed=changed,
            format=dialogue.conversation.format,
            agent=dialogue.conversation.agent,
            digest=dialogue.digest,
            turns=len(dialogue.turns),
            tokens=dialogue.tokens,
            drafter=analysis.drafter,
            triggers=analysed.triggers,
            lessons=lessons,
            candidates=candidates,
            routing={name: routing for name, routing in analysis.draft.routing.items() if name in skills},
            rounds=[each for each in analysis.rounds if each.request.source.transcript == dialogue.digest],
            mentions=[each for each in analysis.mentions if each.source and each.source.transcript == dialogue.digest],
        )

    def keeping(self, earlier: "Findings") -> "Findings":
        """With what another drafter was sure of before the conversation grew, which this one may not find."""
        if earlier.drafter == self.drafter or not earlier.lessons:
            return self
        kept = (
            replace(lesson, sources=tuple(replace(source, transcript=self.digest) for source in lesson.sources))
            for lesson in earlier.lessons
        )
        return replace(
            self,
            lessons=list(dict.fromkeys([*kept, *self.lessons])),
            routing={**earlier.routing, **self.routing},
            drafter=", ".join(sorted({*earlier.drafter.split(", "), self.drafter})),
        )

    def regrouped(self, grouping: "Grouping") -> "Findings":
        lessons = list(map(grouping.applied_to, self.lessons))
        routing = {
            name: own
            for name, own in grouping.routing.items()
            if name in self.routing or any(lesson.skill == name for lesson in lessons)
        }
        return replace(self, lessons=lessons, routing={**self.routing, **routing})

    def conversation(self, more: Sequence[Trigger]) -> AnalysedConversation:
        """With no words in it: a plan needs only to tell where its lessons came from."""
        turns = tuple(Turn(n, "") for n in range(1, self.turns + 1))
        dialogue = Dialogue(self.file, Conversation(self.format, (), self.agent), turns, self.digest, self.tokens, ())
        return AnalysedConversation(
            dialogue, [*self.triggers, *more], frozenset(), datetime.fromtimestamp(self.changed, UTC)
        )


def dump_findings(findings: Sequence[Findings]) -> str:
    return json.dumps([asdict(each) for each in findings])


def load_findings(text: str, is_plain: Callable[[Lesson], bool]) -> list[Findings]:
    """`is_plain` checks the local drafter's sure lessons where they were stored before lessons had doubts."""
    return [_findings(fields, is_plain) for fields in json.loads(text)]


def load_clearest(
    texts: Sequence[str], is_plain: Callable[[Lesson], bool], most_unlikely: int | None
) -> list[Findings]:
    """As `load_findings` on each text, with only so many of the candidates that are unlikely to be rules."""
    stored = [fields for text in texts for fields in json.loads(text)]
    candidates = sorted((each for fields in stored for each in fields["candidates"]), key=lambda c: -c["confidence"])
    kept = {each["text"] for fields in stored for each in fields["lessons"]}
    kept |= {each["text"] for each in candidates if each["confidence"] >= LIKELY or each["steps"]}
    kept.update([each["text"] for each in candidates if each["text"] not in kept][:most_unlikely])
    for fields in stored:
        fields["candidates"] = [each for each in fields["candidates"] if each["text"] in kept]
    return [_findings(fields, is_plain) for fields in stored]


def _said_in(dialogue: Dialogue, lessons: Sequence[Lesson]) -> list[Lesson]:
    """Each with only the sources that were typed in this conversation, not copied into it."""
    typed = {(dialogue.digest, turn.n, turn.said) for turn in dialogue.turns if not turn.copy}
    typed.add((dialogue.digest, 0, None))  # Commands that came before any turn.
    own = (tuple(s for s in lesson.sources if (s.transcript, s.turn, s.said) in typed) for lesson in lessons)
    return [replace(lesson, sources=sources) for lesson, sources in zip(lessons, own, strict=True) if sources]


def _findings(fields: dict[str, Any], is_plain: Callable[[Lesson], bool]) -> Findings:
    is_unchecked = any("doubt" not in lesson for lesson in (*fields["lessons"], *fields["candidates"]))
    lessons, candidates = ([_lesson(lesson) for lesson in fields[key]] for key in ("lessons", "candidates"))
    if is_unchecked and fields["drafter"] in _LOCAL:
        doubtful = [*(lesson for lesson in lessons if not is_plain(lesson)), *candidates]
        lessons = [lesson for lesson in lessons if lesson not in doubtful]
        candidates = [each if is_plain(each) else replace(each, doubt=REWORDED) for each in doubtful]
    # A secret that was taken out after the drafting leaves a gap, which only the person can fill.
    if gapped := [lesson for lesson in lessons if REDACTED in lesson.text and fields["drafter"] in _LOCAL]:
        lessons = [lesson for lesson in lessons if lesson not in gapped]
        candidates = [*(replace(lesson, doubt=INCOMPLETE) for lesson in gapped), *candidates]
    fields["triggers"] = [Trigger(each["kind"], tuple(each["turns"]), each["detail"]) for each in fields["triggers"]]
    fields["routing"] = {name: Routing(**r | {"when": tuple(r["when"])}) for name, r in fields["routing"].items()}
    fields["lessons"], fields["candidates"] = lessons, candidates
    fields["rounds"] = list(map(_round, fields.get("rounds", ())))
    fields["mentions"] = list(map(_mention, fields.get("mentions", ())))
    return Findings(**fields)


def _round(fields: dict[str, Any]) -> Round:
    request = Request(Source(**fields["request"]["source"]), fields["request"]["is_whole_task"])
    return Round(request, tuple(RoundStep(**step) for step in fields["steps"]), fields["verdict"])


def _mention(fields: dict[str, Any]) -> Mention:
    order = fields["order"] and _lesson(fields["order"])
    return Mention(fields["matter"], fields["request"], Source(**fields["source"]), order)


def _lesson(fields: dict[str, Any]) -> Lesson:
    fields["sources"] = tuple(Source(**source) for source in fields["sources"])
    fields["steps"] = tuple(Step(**step) for step in fields["steps"])
    fields["paths"] = tuple(fields.get("paths", ()))
    return Lesson(**{key: value for key, value in fields.items() if key in Lesson.__dataclass_fields__})
