"""The API's messages advise flags and commands. On the page they advise what the page can do."""

import re

_MESSAGES = ("error", "notes", "warnings", "remedy", "why")
"""The fields that hold smb's own words."""

_QUOTED = re.compile(r'(".*")', re.DOTALL)
"""There a rule stands in quotation marks, and may hold more of them."""

_ADVICE = {
    r", or use --(?:no-commit|branch)|; --force offers it again": "",
    r"Run this on a terminal, or name another skill with --name": "Press Change to give it another skill",
    r"Rename the folder or change the name, so that they are equal": "Change `name` back to what it was",
    r"`smb restore \S+` brings it back": "You can restore it under Upkeep, in Tidy",
    r"`smb archive \S+` retires it here": "You can archive it on its page",
    r"`smb list` shows the names|See `smb list`": "The names are listed under Skills",
    r"`smb restore` brings back an archived skill": "an archived one under Upkeep, in Tidy",
    r"you run `smb sync --admit \S+`": "you let them in under Upkeep, in AGENTS.md",
    r"`smb sync` undoes that": "You can undo that under Upkeep, in AGENTS.md",
    r"; run this again": ". Read the new diff, and approve that",
    r" Name the other targets of `smb sync`\.| Run this again\.": "",
    r"(?:Run )?`smb validate`(?= says| shows| to see)": "`smb validate`, in a terminal,",
    r"see `smb validate`, or `smb revert`": "edit it on its page",
    r"Run `smb init`": "In a terminal, run `smb init`",
    r"Check --\S+ and --[a-z-]+|Try another model, or `--drafter local`": "Keep this draft, or mend `config.toml`",
    r"give it as --base-url|give --command with your own arguments": "mend the model in your `config.toml`",
}


def for_page(data: object, is_message: bool = False) -> object:
    """A reply, with its messages reworded."""
    match data:
        case dict():
            return {key: for_page(value, key in _MESSAGES) for key, value in data.items()}
        case list() | tuple():
            return [for_page(each, is_message) for each in data]
        case str() if is_message:
            return "".join(part if _QUOTED.fullmatch(part) else _reworded(part) for part in _QUOTED.split(data))
    return data


def _reworded(text: str) -> str:
    for said, instead in _ADVICE.items():
        text = re.sub(said, instead, text)
    return text
