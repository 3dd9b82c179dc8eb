"""Every command, in the order and the groups of `smb --help-all`.

Each is the function of that name in the module of that name, in its group's package; a keyword gets an underscore.
The summaries stand here so that printing them loads no command, nor click.
"""

from collections.abc import Mapping
from shutil import get_terminal_size
from textwrap import fill

GROUPS = {
    "Learn": {
        "compile": "Learn from the newest conversation, or from a file.",
        "inspect": "Show a transcript's turns, triggers and lessons.",
        "prompt": "Print the prompt that a model drafter would get.",
        "mine": "Learn from all past conversations about this repository.",
        "review": "Approve or reject the lessons that wait for you.",
        "status": "Say where things stand, and what to do next.",
    },
    "Check": {
        "validate": "Check skills for faults and prompt injection.",
        "rules": "List the validator's rules, or explain one.",
        "eval": "Measure skills against no skill.",
    },
    "Recall": {
        "recall": "Print what a task needs, within a token budget.",
        "search": "Rank skills by relevance.",
        "pulse": "Show the skills that are related to a name or a task.",
        "list": "List the skills.",
        "show": "Print one skill.",
        "sync": "Keep a block of rules and skills in AGENTS.md.",
        "note": "Keep a private note.",
        "checkpoint": "Save where a conversation stands.",
        "promote": "Turn a note into a lesson.",
    },
    "Govern": {
        "why": "Show where a rule came from.",
        "log": "Show history in terms of lessons.",
        "audit": "Find rules that had to be repeated or went stale.",
        "assess": "Record whether a skill helped.",
        "tidy": "Propose merges, cuts and archiving.",
        "edit": "Change a skill in your editor.",
        "forget": "Remove one rule for good.",
        "revert": "Undo a commit's changes to the bank.",
        "merge": "Fold one skill into another.",
        "archive": "Put a skill out of agents' reach.",
        "restore": "Bring a skill back from the archive.",
        "stats": "Count the tokens that the skills cost.",
    },
    "Share": {
        "export": "Pack skills as a repository that is ready to push.",
        "import": "Check and bring in other people's skills.",
    },
    "Set up and serve": {
        "init": "Set up this repository and its agents.",
        "doctor": "Check the set-up, and say how to mend it.",
        "ui": "Browse and review in a local web page.",
        "mcp": "Serve the bank to an agent over MCP.",
        "hook": "Note a conversation; agents call this.",
    },
}

# What `smb --help` shows.
_EVERYDAY = {
    "Start": ("init", "doctor"),
    "Learn": ("compile", "mine", "review"),
    "Look and change": ("list", "why", "edit", "forget", "validate", "ui"),
}

COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}
_GROUP_PACKAGES = dict(zip(GROUPS, ("learn", "check", "recall", "govern", "share", "setup"), strict=True))
PACKAGES = {name: _GROUP_PACKAGES[title] for title, commands in GROUPS.items() for name in commands}


def overview(*, whole: bool = False) -> str:
    """The text of `smb --help`, or with `whole` of `smb --help-all`."""
    width, names = max(min(get_terminal_size().columns, 80), 30), max(map(len, COMMANDS)) + 2

    def table(title: str, rows: Mapping[str, str]) -> str:
        indent = " " * (names + 2)
        lines = (fill(f"  {name:{names}}{summary}", width, subsequent_indent=indent) for name, summary in rows.items())
        return "\n".join([f"{title}:", *lines])

    everyday = {title: {name: COMMANDS[name] for name in group} for title, group in _EVERYDAY.items()}
    options = {
        "-h, --help": "After a command, show its flags and an example.",
        "--help-all": f"List all {len(COMMANDS)} commands.",
        "--version": "Show the version.",
    }
    return "\n\n".join(
        [
            "Usage: smb [COMMAND] [ARGS]...",
            fill("Compile what you keep telling your coding agent into reviewed, validated, committed skills.", width),
            fill("With no command, say where this repository stands and what to do next.", width),
            *(table(title, commands) for title, commands in (GROUPS if whole else everyday).items()),
            table("Options", options),
        ]
    )
