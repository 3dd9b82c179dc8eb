import pytest

from skillbank.validator import cache
from skillbank.validator.passes.security import Scan
from skillbank.validator.skill import Skill


@pytest.fixture
def quick_gate(monkeypatch):
    """Skips the security pass, which starts Semgrep for each commit. Gives the names of the skills that it skipped."""
    skipped, add = [], Scan.add

    def add_without_files(scan, skill, extracted=None):
        skipped.append(skill.folder.name)
        add(scan, Skill(skill.folder, {}))

    monkeypatch.setattr(Scan, "add", add_without_files)
    # Tests share the cache, and must not find an unscanned skill's outcome there.
    monkeypatch.setattr(cache, "load", lambda keys: {})
    monkeypatch.setattr(cache, "store", lambda outcomes: None)
    return skipped
