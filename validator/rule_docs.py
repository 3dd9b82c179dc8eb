"""The rules in words: for `smb rules`, and as docs/reference/rules.md."""

from difflib import get_close_matches
from itertools import groupby

from skillbank.core.errors import InputError
from skillbank.core.finding import Rule
from skillbank.core.markdown import inline
from skillbank.validator.catalogue import all_rules


def severity(rule: Rule) -> str:
    binding = f"error for {', '.join(rule.binding_for)}"
    if rule.only_when_binding:
        return f"{binding} only"
    return f"{rule.severity}; {binding}" if rule.binding_for else rule.severity


def explain(rule_id: str) -> str:
    rules = {rule.id: rule for rule in all_rules()}
    if rule_id not in rules:
        hint = "".join(f"Did you mean {close}? " for close in get_close_matches(rule_id, rules, n=1))
        raise InputError(f"There is no rule {rule_id}. {hint}`smb rules` lists them all.")
    rule = rules[rule_id]
    owasp = f", OWASP {rule.owasp}" if rule.owasp else ""
    return f"{rule.id} ({rule.pass_name} pass{owasp}): {severity(rule)}\n\n{rule.summary}\n\nRemedy: {rule.remedy}"


def listing() -> str:
    rules = all_rules()
    width = max(len(rule.id) for rule in rules)
    return "\n".join(f"{rule.id:<{width}}  {rule.pass_name:<10}  {severity(rule)}" for rule in rules)


def reference() -> str:
    lines = [
        "# Rules",
        "",
        'This page is the output of `smb rules --markdown`. "Error for" names the `--target` agents for which a',
        "rule blocks. AST numbers are from the OWASP Agentic Skills Top 10.",
    ]
    for pass_name, rules in groupby(all_rules(), lambda rule: rule.pass_name):
        lines += ["", f"## {pass_name.capitalize()}", "", "| Rule | Severity | Finds | Remedy |", "|---|---|---|---|"]
        for rule in rules:
            name = f"`{rule.id}`" + (f" ({rule.owasp})" if rule.owasp else "")
            cells = (name, severity(rule), inline(rule.summary), inline(rule.remedy))
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines)
