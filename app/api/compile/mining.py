"""Read agents' logs once, and keep what they teach until the person has decided on it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillbank.api.compile.drafting import analyse_for, closing_pass, skills_for_model
from skillbank.api.compile.session import CompileSession
from skillbank.api.skill_lookup import Banks
from skillbank.bank.mined import Mined, decide_findings, decided_findings, mined_logs, save_mined
from skillbank.bank.store import Store
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.drafters.model.prompt import prompt_tokens
from skillbank.compiler.mining.backlog import Recurrence, as_analysis, rank
from skillbank.compiler.mining.findings import Findings, dump_findings, load_clearest, load_findings
from skillbank.compiler.pipeline import is_plain
from skillbank.compiler.transcripts.dialogue import Dialogue, to_dialogues
from skillbank.compiler.transcripts.discover import LogFile
from skillbank.compiler.transcripts.log_files import earlier_turns, identity
from skillbank.compiler.transcripts.read import read_file
from skillbank.core.errors import InputError
from skillbank.core.lesson import Lesson
from skillbank.core.settings import load_settings

# Files in memory at once. A batch shares the start of the encoder, and a model's instructions.
_BATCH = 8
# Most candidates are chores, and a person is shown ten at a time. The rest come up as these are decided.
_MOST_CHORES = 200


@dataclass(frozen=True)
class _Read:
    log: LogFile
    row: Mined
    dialogues: Sequence[Dialogue] = ()
    warnings: Sequence[str] = ()
    outdated: Sequence[Mined] = ()
    """The emptied rows of the same log under its former names."""


@dataclass(frozen=True)
class Miner:
    store: Store
    drafter: Drafter | None = None
    """None stands for the local drafter."""

    def unread(self, logs: Iterable[LogFile]) -> list[LogFile]:
        """Those that are new or have changed, or that a chosen model has not read yet."""
        return [
            log
            for log in logs
            if not (row := self._known.get(str(log.path)))
            or row.stamp != log.stamp
            or self._model not in ("", row.model)
        ]

    def tokens(self, logs: Sequence[LogFile]) -> int:
        """About how many `mine` would send to a model."""
        bank = skills_for_model(self.store)
        return sum(prompt_tokens(_dialogues(batch), bank) for batch in self._batches(logs))

    def mine(self, logs: Sequence[LogFile], warn: Callable[[str], None]) -> Iterator[int]:
        """Draft from the logs and save the findings, batch by batch. Yields how many files each batch had."""
        for batch in self._batches(logs):
            analysis = analyse_for(self.store, _dialogues(batch), self.drafter)
            conversations = {analysed.dialogue: analysed for analysed in analysis.conversations}
            rows = []
            for read in batch:
                found = [
                    Findings.of(conversations[each], analysis, read.log.changed.timestamp()) for each in read.dialogues
                ]
                earlier = [] if self.drafter else load_findings(read.row.findings, is_plain)
                found[: len(earlier)] = map(Findings.keeping, found[:], earlier)
                rows.append(read.row._replace(findings=dump_findings(found)) if found else read.row)
                rows += read.outdated
            save_mined(self.store.repository, rows)
            for warning in (warning for read in batch for warning in read.warnings):
                warn(warning)
            for lesson in analysis.draft.withdrawn:
                warn(f'left out "{lesson.text}": your later words replace it.')
            for dropped in analysis.draft.dropped:
                warn(f"dropped {dropped}.")
            yield len(batch)
        if logs and self.drafter:
            self._close()

    def _close(self) -> None:
        """The closing pass over all that this model has mined and that still waits. It is kept with the findings."""
        rows = [row for row in mined_logs(self.store.repository).values() if row.model == self._model]
        waiting = backlog(self.store, {row.path for row in rows})
        grouping = closing_pass(self.store, as_analysis(waiting), self.drafter)
        regrouped = (
            (row, [each.regrouped(grouping) for each in load_findings(row.findings, is_plain)]) for row in rows
        )
        if grouping.changes:
            save_mined(self.store.repository, [row._replace(findings=dump_findings(found)) for row, found in regrouped])

    def _batches(self, logs: Sequence[LogFile]) -> Iterator[list[_Read]]:
        seen = {key for row in self._known.values() for key in row.messages.split()}
        oldest_first = sorted(logs, key=lambda log: log.changed)
        for start in range(0, len(logs), _BATCH):
            yield [self._read(log, seen) for log in oldest_first[start : start + _BATCH]]

    def _read(self, log: LogFile, seen: set[str]) -> _Read:
        """`seen` holds the keys of the messages met so far, by which those in a fork are known for copies."""
        former = [row for row in self._by_identity.get(identity(log.path), ()) if row.path != str(log.path)]
        if former and earlier_turns(log.path) is None:  # Their findings are then all that is left of those turns.
            former = []
        old = self._known.get(str(log.path)) or next(iter(former), Mined("", ""))
        row = old._replace(path=str(log.path), stamp=log.stamp, model=self._model)
        try:
            transcript = read_file(log.path)
        except InputError as error:
            return _Read(log, row._replace(findings="[]") if former else row, warnings=[str(error)])
        seen.difference_update(key for each in (old, *former) for key in each.messages.split())
        dialogues = [dialogue for dialogue in to_dialogues([transcript], seen) if dialogue.turns]
        messages = " ".join(turn.key for dialogue in dialogues for turn in dialogue.turns if not turn.copy)
        warnings, outdated = transcript.warnings if dialogues else (), [Mined(each.path, "") for each in former]
        return _Read(log, row._replace(messages=messages), dialogues, warnings, outdated)

    @cached_property
    def _known(self) -> dict[str, Mined]:
        return mined_logs(self.store.repository)

    @cached_property
    def _by_identity(self) -> dict[str, list[Mined]]:
        rows: dict[str, list[Mined]] = {}
        for row in (row for row in self._known.values() if row.stamp):
            rows.setdefault(identity(Path(row.path)), []).append(row)
        return rows

    @property
    def _model(self) -> str:
        return self.drafter.name if self.drafter else ""


def backlog(store: Store, files: Collection[str] | None = None, force: bool = False) -> list[Recurrence]:
    """What was mined and awaits a decision, most often said first. `files` keeps it to what was said in them."""
    decided = set() if force else decided_findings(store.repository)
    rows = [row.findings for row in mined_logs(store.repository).values()]
    findings = load_clearest(rows, is_plain, _MOST_CHORES + len(decided) if files is None else None)
    return [
        each
        for each in rank(findings, load_settings(store.root).triggers.repetition_turns)
        if not each.keys <= decided and (files is None or any(saying.where.file in files for saying in each.sayings))
    ]


def open_backlog(store: Store, ranked: Sequence[Recurrence], gate: Banks | None, force: bool = False) -> CompileSession:
    """What the person deals with is offered no more, until it is said again."""

    def on_decided(lessons: Sequence[Lesson], _: bool) -> None:
        decided = set(lessons)
        decide_findings(store.repository, (key for each in ranked if each.lesson in decided for key in each.keys))

    return CompileSession(store, as_analysis(ranked), gate, force=force, on_decided=on_decided)


def _dialogues(batch: Sequence[_Read]) -> list[Dialogue]:
    return [dialogue for read in batch for dialogue in read.dialogues]
