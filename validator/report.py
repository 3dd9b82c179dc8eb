"""The verdict on one skill."""

from dataclasses import dataclass
from pathlib import Path

from skillbank.core.finding import Finding


@dataclass(frozen=True)
class Report:
    """`path` is the skill's folder. `findings` leaves out the waived ones, which `waived` counts."""

    path: Path
    name: str
    findings: tuple[Finding, ...]
    strict: bool = False
    waived: int = 0

    @property
    def blocking(self) -> tuple[Finding, ...]:
        severities = ("error", "warning") if self.strict else ("error",)
        return tuple(finding for finding in self.findings if finding.severity in severities)

    @property
    def ok(self) -> bool:
        return not self.blocking


@dataclass(frozen=True)
class Outcome:
    """The findings in a skill's own files, before settings, waivers and comparison with other skills."""

    findings: list[Finding]
    name: str = ""
    description: str = ""
