"""The verdict on many skills: their own findings, from the cache or fresh, then comparison and the policy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skillbank.core.finding import Finding
from skillbank.validator.checking import Checked, batches, check
from skillbank.validator.excerpts import fingerprint
from skillbank.validator.policy import Policy
from skillbank.validator.report import Outcome, Report
from skillbank.validator.siblings import Identity, compare
from skillbank.validator.skill import Skill
from skillbank.validator.surroundings import NOT_YET_WRITTEN, Surroundings

__all__ = ["Report", "validate"]


def validate(
    skills: Iterable[Skill],
    *,
    root: Path | None = None,
    policy: Policy | None = None,
    surroundings: Surroundings = NOT_YET_WRITTEN,
    use_cache: bool = False,
    workers: int = 1,
) -> list[Report]:
    """A report for each skill, in order. Without a `policy`, settings and waivers are those at `root`.

    More than one of `workers` lets a large job start that many processes.
    """
    policy = policy or Policy(root)
    checked = (_check_with_cache if use_cache else check)(skills, workers)
    clashes = _clashes(checked, surroundings)
    reports = []
    for folder, outcome in checked:
        among_others = [*clashes[folder], *surroundings.placement(folder, policy.claude_links)]
        own = surroundings.standing(folder, outcome.findings)
        findings = [*own, *(replace(it, fingerprint=fingerprint(it)) for it in among_others)]
        reports.append(policy.report(folder, outcome.name or folder.name, findings))
    return reports


def _check_with_cache(skills: Iterable[Skill], workers: int) -> list[Checked]:
    from skillbank.validator import cache

    cached: list[Checked | None] = []
    stale_keys: list[str] = []

    def stale_skills() -> Iterator[Skill]:
        for batch in batches(skills):
            keys = [cache.key_of(skill) for skill in batch]
            stored = cache.load(keys)
            for skill, key in zip(batch, keys, strict=True):
                if known := stored.get(key):
                    cached.append((skill.folder, known))
                else:
                    cached.append(None)
                    stale_keys.append(key)
                    yield skill

    if checked := check(stale_skills(), workers):
        cache.store({key: it for key, (_, it) in zip(stale_keys, checked, strict=True) if _is_cacheable(it)})
    fresh = iter(checked)
    return [known or next(fresh) for known in cached]


def _is_cacheable(outcome: Outcome) -> bool:
    """A file that Semgrep failed on, say by timing out on a busy machine, deserves another try."""
    return not any(found.rule == "unscanned-file" and found.severity == "error" for found in outcome.findings)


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
