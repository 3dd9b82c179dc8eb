"""What the door tells of a change: before the person decides, and after."""

from collections.abc import Callable
from dataclasses import dataclass

from skillbank.core.change import Change
from skillbank.validator.report import Report


@dataclass(frozen=True)
class Review:
    """A change, and what the five passes made of the skills that it leaves behind."""

    change: Change
    reports: tuple[Report, ...]
    blocked: bool
    instruction_files: tuple[str, ...] = ()
    """The paths of `AGENTS.md` and its kin, which the door has added to the change."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Written:
    commit: str | None
    notes: tuple[str, ...] = ()
    is_spoilt: bool = False
    """Whether another's hook put an error into the commit."""


@dataclass(frozen=True)
class Outcome:
    review: Review
    written: Written | None
    """None if nothing was written."""


Decide = Callable[[Review], Change | bool]
"""Approve, decline, or hand back an edited change, which is validated and put to the person again."""
