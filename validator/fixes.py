"""Applies the edits that findings carry. Every other byte stays, line endings included."""

from skillbank.core.files import File
from skillbank.core.finding import Edit
from skillbank.validator.excerpts import with_sources
from skillbank.validator.inventory import take_inventory
from skillbank.validator.passes.run import run_passes
from skillbank.validator.policy import Policy
from skillbank.validator.skill import Skill
from skillbank.validator.source import Source

MAX_ROUNDS = 5
"""One fix can uncover the next, as when mended YAML turns out to hold a number."""


def fixed_files(skill: Skill, policy: Policy) -> dict[str, bytes]:
    """The new content of each file that a fix changes."""
    files = dict(skill.files)
    for _ in range(MAX_ROUNDS):
        current = Skill(skill.folder, files, skill.notes)
        findings = with_sources(current, run_passes(*take_inventory(current)).findings)
        edits: dict[str, list[Edit]] = {}
        for finding in policy.report(skill.folder, "", findings).findings:
            if finding.fix:
                edits.setdefault(finding.file, []).append(finding.fix)
        if not edits:
            break
        files |= {path: File(_apply(files[path].data, each), files[path].mode) for path, each in edits.items()}
    return {path: file.data for path, file in files.items() if file != skill.files[path]}


def _apply(data: bytes, edits: list[Edit]) -> bytes:
    raw = Source(data.decode("utf-8-sig"))
    plain = Source(raw.text.replace("\r\n", "\n"))

    def in_raw(offset: int) -> int:
        line, column = plain.position(offset)
        return raw.offset(line) + column - 1

    pieces, done = [], 0
    # Of two edits that overlap, the longer is made. The other, if still needed, comes in the next round.
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        start, end = in_raw(edit.start), in_raw(edit.end)
        if start >= done:
            ending = "\r\n" if "\r\n" in raw.text[start:end] else "\n"
            pieces += [raw.text[done:start], edit.text.replace("\n", ending)]
            done = end
    return "".join([*pieces, raw.text[done:]]).encode()
