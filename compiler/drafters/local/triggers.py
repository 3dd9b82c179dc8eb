"""Why a conversation is worth a draft."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from skillbank.compiler.analysis import Trigger
from skillbank.compiler.commands.observed import is_routine
from skillbank.compiler.drafters.local.repeats import Repeats
from skillbank.compiler.drafters.local.scoring.scorer import ScoredTurn
from skillbank.compiler.text.entities import entities
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import Lesson
from skillbank.core.settings import TriggerSettings
from skillbank.core.text import plural, shorten, squash

_NAMES_SHOWN = 3
_DETAIL_CHARACTERS = 80

_Place = tuple[str, int]
"""A dialogue's digest and a turn's number."""


def find_triggers(
    scored: Mapping[Dialogue, Sequence[ScoredTurn]],
    lessons: Sequence[Lesson],
    repeats: Repeats,
    settings: TriggerSettings,
) -> dict[Dialogue, list[Trigger]]:
    """The triggers of each dialogue, given the sure lessons of them all."""
    repeated: defaultdict[str, list[Trigger]] = defaultdict(list)
    said_once: defaultdict[str, list[Trigger]] = defaultdict(list)
    observed = _observed([lesson for lesson in lessons if lesson.is_observed], settings)
    for lesson in (lesson for lesson in lessons if not lesson.is_observed):
        places = {(source.transcript, source.turn) for source in lesson.sources}
        places |= {(sentence.dialogue.digest, sentence.turn.n) for sentence in repeats.of(lesson)}
        said = f'"{shorten(lesson.text, _DETAIL_CHARACTERS)}"'
        # The turns of a procedure are its steps, not one thing said again.
        times = 1 if lesson.kind == "procedure" else len(places)
        for digest, turns in _by_dialogue(places).items():
            if times >= settings.repetition_turns:
                repeated[digest].append(Trigger("repetition", turns, f"{said} was said in {times} turns"))
            elif times < TriggerSettings.repetition_turns:  # A raised threshold is not undone by a directive.
                said_once[digest].append(Trigger("directive", turns, said))
    named = _repeated_names(scored, settings)

    found = {}
    for dialogue, turns_scored in scored.items():
        corrections = tuple(each.turn.n for each in turns_scored if each.corrects and _counts(each))
        told = [set(trigger.turns) for trigger in repeated[dialogue.digest]]
        names = (name for name in named[dialogue.digest] if not any(turns >= set(name.turns) for turns in told))
        found[dialogue] = [
            *repeated[dialogue.digest],
            *islice(names, _NAMES_SHOWN),
            *observed[dialogue.digest],
            *_correction(corrections, settings),
            *_compaction(dialogue, settings),
            *_directives(said_once[dialogue.digest], set(corrections)),
        ]
    return found


def _counts(scored: ScoredTurn) -> bool:
    return not (scored.turn.copy or scored.turn.scripted)


def _observed(procedures: Sequence[Lesson], settings: TriggerSettings) -> defaultdict[str, list[Trigger]]:
    """A routine is a repetition, and a fix is the agent's own correction. A raised threshold holds for them too."""
    found: defaultdict[str, list[Trigger]] = defaultdict(list)
    is_raised = settings.repetition_turns > TriggerSettings.repetition_turns
    fixes = Counter(source.transcript for each in procedures if not is_routine(each) for source in each.sources)
    for lesson in procedures:
        purpose = f'"{shorten(lesson.text.rstrip(":"), _DETAIL_CHARACTERS)}"'
        for digest, typed in _by_dialogue((source.transcript, source.turn) for source in lesson.sources).items():
            turns = tuple(filter(None, typed))
            if not is_routine(lesson) and fixes[digest] >= settings.correction_turns:
                found[digest].append(Trigger("correction", turns, f"{purpose} took the agent more than one try"))
            if is_routine(lesson) and (not is_raised or len(lesson.sources) >= settings.repetition_turns):
                found[digest].append(Trigger("repetition", turns, f"{purpose} is a routine"))
    return found


def _repeated_names(
    scored: Mapping[Dialogue, Sequence[ScoredTurn]], settings: TriggerSettings
) -> defaultdict[str, list[Trigger]]:
    """By dialogue, most often named first. Error reports do not count, and a chore in the same words counts once."""
    spellings: dict[str, str] = {}
    mentions: defaultdict[str, dict[str, _Place]] = defaultdict(dict)
    for dialogue, turns_scored in scored.items():
        for each in turns_scored:
            if each.reports_failure or not _counts(each):
                continue
            for sentence in each.sentences:
                for name in entities(sentence):
                    spelling = spellings.setdefault(name.casefold(), name)
                    mentions[spelling].setdefault(squash(sentence), (dialogue.digest, each.turn.n))
    places = {name: set(where.values()) for name, where in mentions.items() if "REDACTED" not in name}
    found: defaultdict[str, list[Trigger]] = defaultdict(list)
    for name in sorted(places, key=lambda name: -len(places[name])):
        if (times := len(places[name])) >= settings.repetition_turns:
            for digest, turns in _by_dialogue(places[name]).items():
                found[digest].append(Trigger("repetition", turns, f"{name} came up in {times} turns"))
    return found


def _correction(turns: tuple[int, ...], settings: TriggerSettings) -> Iterator[Trigger]:
    if len(turns) >= settings.correction_turns:
        yield Trigger("correction", turns, f"the agent was corrected in {plural(len(turns), 'turn')}")


def _compaction(dialogue: Dialogue, settings: TriggerSettings) -> Iterator[Trigger]:
    if dialogue.compactions:
        turns = tuple(sorted(set(dialogue.compactions) - {0}))
        yield Trigger("compaction", turns, f"the history was compacted {plural(len(dialogue.compactions), 'time')}")
    elif dialogue.tokens >= settings.compaction_share * settings.context_window:
        detail = f"about {dialogue.tokens:,} tokens of a context window of {settings.context_window:,}"
        yield Trigger("compaction", tuple(turn.n for turn in dialogue.turns[-1:]), detail)


def _directives(said_once: list[Trigger], corrections: set[int]) -> Iterator[Trigger]:
    """A rule given as a correction is left to that trigger, and so to its threshold."""
    for trigger in sorted(said_once, key=lambda trigger: trigger.turns):
        if turns := tuple(turn for turn in trigger.turns if turn not in corrections):
            yield Trigger("directive", turns, trigger.detail)


def _by_dialogue(places: Iterable[_Place]) -> dict[str, tuple[int, ...]]:
    turns: defaultdict[str, list[int]] = defaultdict(list)
    for digest, turn in sorted(places):
        turns[digest].append(turn)
    return {digest: tuple(numbers) for digest, numbers in turns.items()}
