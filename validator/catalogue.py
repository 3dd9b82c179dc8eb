"""Every rule, and findings made from those of passes 1 to 4."""

import tomllib
from functools import cache
from importlib.resources import files

from skillbank.core.files import SKILL_FILE
from skillbank.core.finding import Edit, Finding, Rule

Position = tuple[int, int]


@cache
def checks() -> dict[str, Rule]:
    """The rules of passes 1 to 4, by id."""
    passes = tomllib.loads((files("skillbank.rules") / "checks.toml").read_text(encoding="utf-8"))
    return {
        rule: Rule(rule, pass_name, **{**fields, "binding_for": tuple(fields.get("binding_for", ()))})  # type: ignore[arg-type]
        for pass_name, rules in passes.items()
        for rule, fields in rules.items()
    }


def all_rules() -> list[Rule]:
    from skillbank.validator.passes import security

    return [*checks().values(), *security.catalogue()]


def finding(
    rule: str, message: str, at: Position = (1, 1), *, file: str = SKILL_FILE, fix: Edit | None = None
) -> Finding:
    known = checks()[rule]
    return Finding(rule, known.pass_name, known.severity, file, *at, message, known.remedy, fix)
