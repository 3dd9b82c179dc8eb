"""The Conventional Commits message for a change."""

import re
import textwrap

from skillbank.bank.delta import Delta, change_delta
from skillbank.core.change import Change
from skillbank.core.text import one_line, shorten

_LISTED = 20
_ITEM_CHARACTERS = 300
# GitHub and GitLab act on "fixes #1" and "[skip ci]" anywhere in a message.
_SKIPS_CI = re.compile(r"\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]", re.IGNORECASE)
_CLOSES_ISSUE = re.compile(
    r"\b((?:clos|fix|resolv|implement)[a-z]{0,3}):? (?=(?:[\w./-]{0,140}#|GH-)\d|https?:)", re.IGNORECASE
)


def commit_message(change: Change) -> str:
    delta = change_delta(change)
    paragraphs = [
        change.subject or _subject(change, delta),
        _wrapped(change.reason, ""),
        _listed("Added", delta.added),
        _listed("Replaced", [f"{old} -> {new}" for old, new in delta.replaced]),
        _listed("Removed", delta.removed),
        "\n".join(f"{key}: {one_line(value)}" for key, value in change.trailers),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _subject(change: Change, delta: Delta) -> str:
    # No `!` for a major version: release tools would take it for a breaking change of the user's own project.
    if change.action != "update":
        return f"feat(skills): {'add' if change.action == 'create' else 'remove'} {change.name}"
    if delta.replaced or delta.removed:
        return f"feat(skills): revise {change.name}"
    if delta.added:
        return f"feat(skills): extend {change.name}"
    return f"docs(skills): reword {change.name}" if delta.reworded else f"chore(skills): add evidence to {change.name}"


def _listed(title: str, items: list[str]) -> str:
    shown = items if len(items) <= _LISTED else [*items[:_LISTED], f"and {len(items) - _LISTED} more"]
    return "\n".join([f"{title}:", *(_wrapped(item, "- ") for item in shown)]) if items else ""


def _wrapped(text: str, marker: str) -> str:
    inert = _CLOSES_ISSUE.sub(r"\1 (see) ", _SKIPS_CI.sub(r"(\1)", shorten(one_line(text), _ITEM_CHARACTERS)))
    return textwrap.TextWrapper(72, marker, " " * len(marker), break_long_words=False, break_on_hyphens=False).fill(
        inert
    )
