"""A skill may leave the archive with the errors that it had, unless they endanger someone. Else it would be lost."""

from dataclasses import replace

from skillbank.validator.report import Report

_UNSCANNED = {"not-utf8", "limit-exceeded", "unreadable-file", "executable-binary", "unknown-binary", "symlink-unsafe"}
_UNSCANNED |= {"skill-file-linked", "skill-file-missing"}


def excused(report: Report) -> Report:
    """For a skill that comes back unchanged: with its harmless errors as warnings."""
    findings = (
        replace(each, severity="warning")
        if each.severity == "error" and each.pass_name != "security" and each.rule not in _UNSCANNED
        else each
        for each in report.findings
    )
    return replace(report, findings=tuple(findings))
