import pytest

from skillbank.validator.inventory import take_inventory
from skillbank.validator.passes.run import run_passes


@pytest.fixture
def quick_gate(monkeypatch):
    """Passes 1 to 4 alone guard the door. Starting Semgrep for each of these many commits would take minutes."""

    def check(skills, surroundings):
        return [run_passes(*take_inventory(skill), surroundings) for skill in skills]

    monkeypatch.setattr("skillbank.validator.gate._check_with_cache", check)
