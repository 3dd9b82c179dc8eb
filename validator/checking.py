"""Runs the five passes over many skills, so that no core waits for Semgrep.

The passes' imports are slow, and a run that finds every skill in the cache needs none of them.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from skillbank.core.errors import ToolError
from skillbank.core.finding import Finding
from skillbank.core.groups import groups_by_size
from skillbank.validator.excerpts import with_sources
from skillbank.validator.inventory import take_inventory
from skillbank.validator.memory import collect_seldom, give_back_memory
from skillbank.validator.report import Outcome
from skillbank.validator.skill import Skill

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from skillbank.validator.passes.security import Extract

# Each batch costs a start of Semgrep, and is held in memory until that ends.
BATCH_BYTES = 3_000_000
BATCH_SKILLS = 300
BATCHES_AHEAD = 3
# Below this, starting processes takes longer than it saves.
FEW_BYTES = 250_000

Checked = tuple[Path, Outcome]
Examined = tuple["Extract", Outcome]


def check(skills: Iterable[Skill], workers: int) -> list[Checked]:
    ahead = batches(skills)
    first = list(islice(ahead, 2))
    if not first:
        return []
    if len(first) == 1 and (len(first[0]) == 1 or sum(map(_size, first[0])) < FEW_BYTES):
        return _check_few(first[0])
    checked: list[Checked] = []
    with _examiner(workers) as examine:
        under_way = deque[tuple[list[Skill], Iterable[Examined]]]()
        for batch in chain((first.pop(0) for _ in range(len(first))), ahead):
            # The workers take up later batches while Semgrep scans this one, or one large skill holds it up.
            under_way.append((batch, examine(batch)))
            if len(under_way) > BATCHES_AHEAD:
                checked += _scan(*under_way.popleft())
                give_back_memory()
        while under_way:
            checked += _scan(*under_way.popleft())
    return checked


def batches(skills: Iterable[Skill]) -> Iterator[list[Skill]]:
    return groups_by_size(skills, _size, BATCH_BYTES, BATCH_SKILLS)


def _size(skill: Skill) -> int:
    return sum(len(file.data) for file in skill.files.values())


def _check_few(skills: Sequence[Skill]) -> list[Checked]:
    """Passes 1 to 4 load and run while Semgrep starts."""
    from skillbank.validator.passes.security import Scan

    inventories = [take_inventory(skill) for skill in skills]
    with Scan() as scan:
        for readable, _ in inventories:
            scan.add(readable)
        scan.start()
        from skillbank.validator.passes.run import run_passes

        outcomes = [run_passes(*inventory) for inventory in inventories]
        return list(map(_with_threats, skills, outcomes, scan.findings()))


@contextmanager
def _examiner(workers: int) -> Iterator[Callable[[list[Skill]], Iterable[Examined]]]:
    pool = _pool(workers) if workers > 1 else None
    if not pool:
        yield lambda batch: map(_examine, batch)
        return
    from concurrent.futures import BrokenExecutor

    try:
        yield lambda batch: _hand_out(pool, batch)
    except BrokenExecutor as error:
        raise ToolError("A process that was checking skills was ended, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _hand_out(pool: "Executor", batch: list[Skill]) -> Iterator[Examined]:
    """The largest go first, so that no worker is left alone with one at the end."""
    by_size = sorted(enumerate(batch), key=lambda it: _size(it[1]), reverse=True)
    futures = {number: pool.submit(_examine, skill) for number, skill in by_size}
    return (futures.pop(number).result() for number in range(len(batch)))


def _pool(workers: int) -> "Executor | None":
    """None where processes cannot share locks, as in a sandbox without /dev/shm."""
    from concurrent.futures import ProcessPoolExecutor

    try:
        return ProcessPoolExecutor(workers, initializer=_start_worker)
    except (OSError, NotImplementedError):
        return None


def _start_worker() -> None:
    # Ctrl-C reaches every process, and the first one ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    collect_seldom()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _examine(skill: Skill) -> Examined:
    from skillbank.validator.passes.run import run_passes
    from skillbank.validator.passes.security import extract

    readable, file_findings = take_inventory(skill)
    examined = extract(readable), run_passes(readable, file_findings)
    if _size(skill) > FEW_BYTES:
        del readable
        give_back_memory()
    return examined


def _scan(skills: Sequence[Skill], examined: Iterable[Examined]) -> list[Checked]:
    from skillbank.validator.passes.security import Scan

    outcomes = []
    with Scan() as scan:
        for skill, (extracted, outcome) in zip(skills, examined, strict=True):
            # Taken again here, since that is quicker than a worker sending the files back.
            scan.add(take_inventory(skill)[0], extracted)
            outcomes.append(outcome)
        return list(map(_with_threats, skills, outcomes, scan.findings()))


def _with_threats(skill: Skill, outcome: Outcome, threats: list[Finding]) -> Checked:
    return skill.folder, replace(outcome, findings=with_sources(skill, [*outcome.findings, *threats]))
