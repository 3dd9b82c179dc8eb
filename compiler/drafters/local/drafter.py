"""The default drafter, which also decides the triggers: learned scores, deterministic and offline."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from skillbank.compiler.analysis import Trigger
from skillbank.compiler.commands.rounds import Round, rounds_of
from skillbank.compiler.commands.trust import is_approval
from skillbank.compiler.drafters.base import LIKELY, Draft, may_be_untyped
from skillbank.compiler.drafters.local.constraints import mentions_in
from skillbank.compiler.drafters.local.passages import Passages
from skillbank.compiler.drafters.local.procedures.find import find_procedures
from skillbank.compiler.drafters.local.reach import with_reach
from skillbank.compiler.drafters.local.repeats import Repeats, ScoredSentence, gather
from skillbank.compiler.drafters.local.retractions import Retractions
from skillbank.compiler.drafters.local.scoring.scorer import Scorer, Stages
from skillbank.compiler.drafters.local.triggers import find_triggers
from skillbank.compiler.mentions import Mention, repeated_constraints
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.document import SkillDocument
from skillbank.core.lesson import NOT_TYPED, Lesson
from skillbank.core.rule_key import rule_key
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import Encoder

_CANDIDATES = 10  # For each conversation: as many as a person will read.
_NOT_TYPED_SHARE = 0.9 * LIKELY  # Of its confidence, so that a script which runs every hour does not head the list.

_Quotes = defaultdict[tuple[str, int], list[str]]
"""Those that are in the draft, by dialogue and turn."""


class _Drafted(NamedTuple):
    draft: Draft
    repeats: Repeats
    triggering: Sequence[Lesson]
    """The sure lessons, what the agent was seen to do, and constraints whose wording needs a person's tick."""
    rounds: Sequence[Round]
    mentions: Sequence[Mention]


class LocalDrafter:
    def __init__(self, settings: TriggerSettings, encoder: Encoder | None = None, stages: Stages | None = None) -> None:
        self.name = "local-semantic" if encoder else "local"
        self._settings = settings
        self._scorer = Scorer(encoder, stages)
        self._drafts: dict[tuple[Dialogue, ...], _Drafted] = {}

    def draft(self, dialogues: Sequence[Dialogue], bank: Mapping[str, SkillDocument]) -> Draft:
        """The bank is not consulted: placement finds what it already holds."""
        return self._drafted(dialogues).draft

    def corrections(self, dialogue: Dialogue) -> frozenset[int]:
        return frozenset(each.turn.n for each in self._scorer.score(dialogue) if each.corrects)

    def triggers(self, dialogues: Sequence[Dialogue]) -> list[list[Trigger]]:
        scored = {dialogue: self._scorer.score(dialogue) for dialogue in dialogues}
        drafted = self._drafted(dialogues)
        found = find_triggers(scored, drafted.triggering, drafted.repeats, self._settings)
        return [found[dialogue] for dialogue in dialogues]

    def fragments(self, dialogues: Sequence[Dialogue]) -> tuple[Sequence[Round], Sequence[Mention]]:
        """What may become a lesson together with other conversations."""
        drafted = self._drafted(dialogues)
        return drafted.rounds, drafted.mentions

    def _drafted(self, dialogues: Sequence[Dialogue]) -> _Drafted:
        if (key := tuple(dialogues)) not in self._drafts:
            least, rounds = self._settings.repetition_turns, [each for d in dialogues for each in rounds_of(d)]
            procedures = find_procedures(dialogues, rounds)
            sentences = list(self._sentences(dialogues, procedures))
            repeats, mentions = Repeats(sentences), list(mentions_in(sentences))
            rules = [repeats.weighed(lesson, least) for lesson in gather(sentences)]
            constraints = list(repeated_constraints(mentions, least))
            draft = self._select([*procedures, *self._with_constraints(rules, constraints)], dialogues)
            doubted = [*(each for each in constraints if each.doubt), *(c for c in draft.candidates if c.is_observed)]
            self._drafts[key] = _Drafted(draft, repeats, [*draft.lessons, *doubted], rounds, mentions)
        return self._drafts[key]

    def _sentences(self, dialogues: Sequence[Dialogue], procedures: Sequence[Lesson]) -> Iterator[ScoredSentence]:
        """All that the person typed, in order, but for the steps of a sure procedure and their verdict on one."""
        dictated = (each for each in procedures if self._is_sure(each) and not each.is_observed)
        steps: defaultdict[tuple[str, int], str] = defaultdict(str)
        for source in (source for each in dictated for source in each.sources):
            steps[source.transcript, source.turn] += f"{source.quote}\n"
        for dialogue in dialogues:
            for each in self._scorer.score(dialogue):
                for sentence, confidence in () if each.turn.copy else each.sentences.items():
                    if sentence not in steps.get((dialogue.digest, each.turn.n), "") and not is_approval(sentence):
                        is_pasted = sentence in each.pasted
                        yield ScoredSentence(sentence, each.turn, dialogue, confidence, each.corrects, is_pasted)

    def _with_constraints(self, rules: Sequence[Lesson], constraints: Sequence[Lesson]) -> list[Lesson]:
        """A constraint joins a sure rule in its words, and takes the place of candidates cut from its requests."""
        found = {rule_key(constraint.text): constraint for constraint in constraints}
        quoted, kept = {source for constraint in constraints for source in constraint.sources}, []
        for rule in rules:
            if same := found.get(key := rule_key(rule.text)):
                sources = tuple(dict.fromkeys(same.sources + rule.sources))
                found[key] = replace(rule if self._is_sure(rule) else same, sources=sources)
            elif self._is_sure(rule) or not quoted.issuperset(rule.sources):
                kept.append(rule)
        return [*kept, *found.values()]

    def _select(self, found: Sequence[Lesson], dialogues: Sequence[Dialogue]) -> Draft:
        by_digest = {dialogue.digest: dialogue for dialogue in dialogues}
        retractions = {digest: Retractions(dialogue) for digest, dialogue in by_digest.items()}
        lessons: list[Lesson] = []
        unsure: list[Lesson] = []
        dropped: list[str] = []
        for lesson in found:
            if may_be_untyped(lesson, by_digest):
                lesson = replace(lesson, doubt=NOT_TYPED, confidence=_NOT_TYPED_SHARE * lesson.confidence)
            elif turn := retractions[lesson.sources[-1].transcript].turn_against(lesson):
                doubt = f"turn {turn} seems to take it back"
                dropped += [f'"{lesson.text}": {doubt}, so it is only a candidate'] * self._is_sure(lesson)
                lesson = replace(lesson, doubt=doubt)
            (lessons if self._is_sure(lesson) else unsure).append(lesson)
        order = {digest: position for position, digest in enumerate(by_digest)}
        lessons.sort(key=lambda each: (order[each.sources[0].transcript], each.sources[0].turn, -each.confidence))
        quotes: _Quotes = defaultdict(list)
        for source in (source for lesson in lessons for source in lesson.sources):
            quotes[source.transcript, source.turn].append(source.quote)
        sure = [self._finished(self._as_passage(lesson, by_digest, quotes)) for lesson in lessons]
        candidates = sorted(map(self._finished, self._listed(unsure, by_digest, quotes)), key=lambda c: -c.confidence)
        return Draft(tuple(sure), tuple(candidates), dropped=tuple(dropped))

    def _listed(self, unsure: Sequence[Lesson], dialogues: Mapping[str, Dialogue], quotes: _Quotes) -> Iterator[Lesson]:
        """The best few of each conversation, beside its observed procedures."""
        listed: Counter[str] = Counter()
        for lesson in sorted(unsure, key=lambda lesson: -lesson.confidence):
            first, origins = lesson.sources[0], {source.transcript for source in lesson.sources}
            is_listed = _is_lone(lesson) and any(first.quote in each for each in quotes[first.transcript, first.turn])
            if lesson.is_observed:
                yield lesson
            elif not is_listed and any(listed[digest] < _CANDIDATES for digest in origins):
                listed.update(origins)
                yield self._as_passage(lesson, dialogues, quotes)

    def _as_passage(self, lesson: Lesson, dialogues: Mapping[str, Dialogue], quotes: _Quotes) -> Lesson:
        if not _is_lone(lesson):
            return lesson
        source = lesson.sources[0]
        dialogue, taken = dialogues[source.transcript], quotes[source.transcript, source.turn]
        passages = Passages(self._scorer.score(dialogue)[source.turn - 1], dialogue, taken)
        passage = passages.completed(lesson) if self._is_sure(lesson) else passages.widened(lesson)
        taken.append(passage.sources[0].quote)
        return passage

    def _finished(self, lesson: Lesson) -> Lesson:
        most = 0.8 * self._settings.lesson_confidence if lesson.doubt else 1
        return replace(with_reach(lesson), confidence=round(min(lesson.confidence, most), 3))

    def _is_sure(self, lesson: Lesson) -> bool:
        return lesson.confidence >= self._settings.lesson_confidence and not lesson.doubt


def _is_lone(lesson: Lesson) -> bool:
    return lesson.is_one_line and len(lesson.sources) == 1
