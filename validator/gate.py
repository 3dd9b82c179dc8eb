"""The five passes over many skills.

Skills go in batches. While Semgrep scans one, this process runs passes 1 to 4 on it and then prepares the next.
The passes' imports are slow, so they too wait until Semgrep has started.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from skillbank.core.finding import Finding
from skillbank.validator.excerpts import fingerprint, with_sources
from skillbank.validator.inventory import take_inventory
from skillbank.validator.policy import Policy
from skillbank.validator.report import Outcome, Report
from skillbank.validator.siblings import Identity, compare
from skillbank.validator.skill import Skill
from skillbank.validator.surroundings import NOT_YET_WRITTEN, Surroundings

__all__ = ["Report", "validate"]

# Each batch costs a start of Semgrep, but a core idles while the first is prepared and while the last is scanned.
BATCH_BYTES = 1_000_000
BATCH_SKILLS = 300

Checked = tuple[Path, Outcome]


def validate(
    skills: Iterable[Skill],
    *,
    root: Path | None = None,
    policy: Policy | None = None,
    surroundings: Surroundings = NOT_YET_WRITTEN,
    use_cache: bool = False,
) -> list[Report]:
    """A report for each skill, in order. Without a `policy`, settings and waivers are those at `root`."""
    policy = policy or Policy(root)
    checked = (_check_with_cache if use_cache else _check)(skills, surroundings)
    clashes = _clashes(checked, surroundings)
    reports = []
    for folder, outcome in checked:
        among_others = [*clashes[folder], *surroundings.placement(folder, policy.claude_links)]
        findings = [*outcome.findings, *(replace(it, fingerprint=fingerprint(it)) for it in among_others)]
        reports.append(policy.report(folder, outcome.name or folder.name, findings))
    return reports


def _batches(skills: Iterable[Skill]) -> Iterator[list[Skill]]:
    batch, size = [], 0
    for skill in skills:
        batch.append(skill)
        size += sum(len(file.data) for file in skill.files.values())
        if size >= BATCH_BYTES or len(batch) >= BATCH_SKILLS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _check_with_cache(skills: Iterable[Skill], surroundings: Surroundings) -> list[Checked]:
    from skillbank.validator import cache

    cached: list[Checked | None] = []
    stale_keys: list[str] = []

    def stale_skills() -> Iterator[Skill]:
        for batch in _batches(skills):
            keys = [cache.key_of(skill) for skill in batch]
            stored = cache.load(keys)
            for skill, key in zip(batch, keys, strict=True):
                known = stored.get(key)
                if known and list(map(surroundings.around(skill.folder), known.asked)) == list(known.asked.values()):
                    cached.append((skill.folder, known))
                else:
                    cached.append(None)
                    stale_keys.append(key)
                    yield skill

    if checked := _check(stale_skills(), surroundings):
        cache.store({key: it for key, (_, it) in zip(stale_keys, checked, strict=True) if _is_cacheable(it)})
    fresh = iter(checked)
    return [known or next(fresh) for known in cached]


def _is_cacheable(outcome: Outcome) -> bool:
    """A file that Semgrep failed on, say by timing out on a busy machine, deserves another try."""
    return not any(found.rule == "unscanned-file" and found.severity == "error" for found in outcome.findings)


def _check(skills: Iterable[Skill], surroundings: Surroundings) -> list[Checked]:
    checked: list[Checked] = []
    finish_previous: Callable[[], list[Checked]] = list
    # Two batches are under way at once, and take turns at the stacks that stop Semgrep and remove its files.
    with ExitStack() as even, ExitStack() as odd:
        for batch, cleanup in zip(_batches(skills), cycle((even, odd)), strict=False):
            cleanup.close()
            finish = _start(batch, surroundings, cleanup)
            checked += finish_previous()
            finish_previous = finish
        return checked + finish_previous()


def _start(batch: Sequence[Skill], surroundings: Surroundings, cleanup: ExitStack) -> Callable[[], list[Checked]]:
    """Does all that need not wait for Semgrep, and returns the rest to be called."""
    from skillbank.validator.passes.security import Scan

    scan = cleanup.enter_context(Scan())
    inventories = [take_inventory(skill) for skill in batch]
    for readable, _ in inventories:
        scan.add(readable)
    scan.start()
    from skillbank.validator.passes.run import run_passes

    outcomes = [run_passes(readable, file_findings, surroundings) for readable, file_findings in inventories]

    def finish() -> list[Checked]:
        return [
            (skill.folder, replace(outcome, findings=with_sources(skill, [*outcome.findings, *threats])))
            for skill, outcome, threats in zip(batch, outcomes, scan.findings(), strict=True)
        ]

    return finish


def _clashes(checked: Sequence[Checked], surroundings: Surroundings) -> dict[Path, list[Finding]]:
    identities = []
    for other in surroundings.others if checked else ():
        from skillbank.validator.passes.parse import read_document

        document = read_document(other)
        identities.append(Identity(other.folder, document.text_of("name"), document.text_of("description")))
    identities += [Identity(folder, outcome.name, outcome.description) for folder, outcome in checked]
    clashes = defaultdict(list)
    for folder, finding in compare(identities):
        clashes[folder].append(finding)
    return clashes
