"""How findings are weighed: targets, strictness, and waivers. None of it comes from inside a skill."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath

from skillbank.core.errors import InputError
from skillbank.core.finding import Finding, Target
from skillbank.core.settings import SETTINGS_FILE, LinkSetting, Settings, parse_settings, parse_toml
from skillbank.validator.catalogue import checks
from skillbank.validator.report import Report

WAIVERS_FILE = ".agents/waivers.toml"


@dataclass(frozen=True)
class Waiver:
    skill: str
    rule: str
    reason: str
    file: str | None = None
    fingerprint: str | None = None

    def covers(self, finding: Finding) -> bool:
        return (
            self.rule == finding.rule
            and self.file in (None, finding.file)
            and self.fingerprint in (None, finding.fingerprint, finding.fingerprint_as_error or None)
        )


@dataclass(frozen=True)
class Policy:
    """`targets` and `strict` add to the settings of the repository at `root`. `read` takes those from git instead."""

    root: Path | None = None
    targets: Sequence[Target] = ()
    strict: bool = False
    read: Callable[[str], bytes | None] | None = None

    def _file(self, path: str) -> bytes | None:
        if self.read:
            return self.read(path)
        return (self.root / path).read_bytes() if self.root and (self.root / path).is_file() else None

    @cached_property
    def _settings(self) -> Settings:
        data = self._file(SETTINGS_FILE)
        settings = parse_settings(data) if data else Settings()
        for rule in settings.validate.ignore:
            if rule not in checks() or checks()[rule].severity == "error":
                raise InputError(
                    f"{SETTINGS_FILE}: validate.ignore takes the warnings of passes 1 to 4, and {rule} is not one. "
                    f"See `smb rules`, or waive it for one skill in {WAIVERS_FILE}."
                )
        return settings

    @cached_property
    def _waivers(self) -> dict[str, list[Waiver]]:
        data = self._file(WAIVERS_FILE)
        waivers: dict[str, list[Waiver]] = {}
        for entry in parse_toml(data, "waivers", WAIVERS_FILE).get("waiver", []) if data else []:
            waivers.setdefault(PurePosixPath(entry["skill"]).as_posix(), []).append(Waiver(**entry))
        return waivers

    @cached_property
    def _targets(self) -> set[Target]:
        return {*self.targets, *self._settings.validate.targets}

    @property
    def claude_links(self) -> LinkSetting:
        return "always" if "claude-code" in self._targets else self._settings.compile.claude_link

    def _relative(self, folder: Path) -> str | None:
        """None outside the repository, and for its top: the settings and waivers would be inside that skill."""
        return folder.relative_to(self.root).as_posix() if self.root and self.root in folder.parents else None

    def excludes(self, folder: Path) -> bool:
        path = self._relative(folder)
        patterns = self._settings.validate.exclude
        return path is not None and any(fnmatchcase(f"{path}/", f"{pattern.strip('/')}/*") for pattern in patterns)

    def report(self, folder: Path, name: str, findings: Iterable[Finding]) -> Report:
        weighed = [found for finding in findings if (found := self._weigh(finding))]
        waivers = self._waivers.get(self._relative(folder) or "", [])
        kept = [found for found in weighed if not any(waiver.covers(found) for waiver in waivers)]
        kept.sort(key=lambda found: (found.file, found.line, found.column, found.rule))
        strict = self.strict or self._settings.validate.strict
        return Report(folder, name, tuple(kept), strict, len(weighed) - len(kept))

    def _weigh(self, finding: Finding) -> Finding | None:
        if not (rule := checks().get(finding.rule)):
            return finding
        if self._targets.intersection(rule.binding_for):
            return replace(finding, severity="error")
        return None if rule.only_when_binding or rule.id in self._settings.validate.ignore else finding

    def add_waivers(self, reports: Sequence[Report], reason: str) -> int:
        """Appends a waiver for each finding, which holds only while its line stays the same. Returns how many."""
        waivers: dict[Waiver, None] = {}
        for report in filter(lambda report: report.findings, reports):
            if not (skill := self._relative(report.path)):
                raise InputError(f"Findings in {report.path} cannot be waived: it is not a folder below {self.root}.")
            waivers |= {Waiver(skill, it.rule, reason, it.file, it.fingerprint): None for it in report.findings}
        if waivers and self.root:
            before = self._file(WAIVERS_FILE) or b""
            after = before + "".join(map(_as_toml, waivers)).encode(errors="replace")
            parse_toml(after, "waivers", WAIVERS_FILE)
            (self.root / WAIVERS_FILE).parent.mkdir(exist_ok=True)
            with (self.root / WAIVERS_FILE).open("ab") as file:
                file.write(after[len(before) :] if before else after.lstrip())
        return len(waivers)


def _as_toml(waiver: Waiver) -> str:
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in vars(waiver).items()]
    return "\n".join(["\n[[waiver]]", *lines, ""])
