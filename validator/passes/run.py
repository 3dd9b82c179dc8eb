"""Passes 1 to 4 on one skill."""

from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Finding
from skillbank.validator.passes.content import check_content
from skillbank.validator.passes.parse import missing_skill_file, parse
from skillbank.validator.passes.references import check_references
from skillbank.validator.passes.structure import check_data_files, check_frontmatter
from skillbank.validator.report import Outcome
from skillbank.validator.skill import Skill


def run_passes(skill: Skill, file_findings: list[Finding]) -> Outcome:
    """`skill` and `file_findings` are what `take_inventory` returned."""
    if any(found.file == SKILL_FILE and found.severity == "error" for found in file_findings):
        return Outcome(file_findings)
    if SKILL_FILE not in skill.files:
        return Outcome([missing_skill_file(skill), *file_findings])
    document = parse(skill)
    findings = [
        *file_findings,
        *document.findings,
        *check_frontmatter(skill, document),
        *check_data_files(skill),
        *check_content(skill, document),
        *check_references(skill),
    ]
    return Outcome(findings, document.text_of("name"), document.text_of("description"))
