"""Write the reference pages that come from the code: python docs/reference/generate.py"""

from pathlib import Path

import click

from skillbank.cli.commands import GROUPS
from skillbank.cli.main import smb
from skillbank.validator.rule_docs import reference


def commands() -> str:
    top = click.Context(smb, info_name="smb", **smb.context_settings, terminal_width=100)
    parts = ["# Commands", "This page is generated from the output of `smb COMMAND --help`."]
    for title, names in GROUPS.items():
        parts.append(f"## {title}")
        for name in names:
            command = smb.get_command(top, name)
            parts += [f"### {name}", f"```text\n{command.get_help(click.Context(command, top, name))}\n```"]
    return "\n\n".join(parts)


PAGES = {"commands.md": commands, "rules.md": reference}

if __name__ == "__main__":
    for name, text in PAGES.items():
        Path(__file__).with_name(name).write_text(text() + "\n", encoding="utf-8")
