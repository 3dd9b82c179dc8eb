from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from skillbank.cli.options import json_option
from skillbank.cli.terminal.screen import say, say_json

if TYPE_CHECKING:
    from skillbank.bank.store import Store

_WAITING = {
    "noted": ("conversation", "noted by a hook"),
    "proposed": ("change", "proposed by an agent"),
    "handed_in": ("text", "handed in by an agent"),
    "lessons": ("lesson", "drafted and not yet decided"),
    "candidates": ("less certain candidate", "to tick"),
}


@click.command(epilog="Example: smb status")
@json_option
def status(as_json: bool) -> None:
    """Say where this repository stands, and what to do next. `smb` alone does the same."""
    from pathlib import Path

    from skillbank.api.compile import status as api
    from skillbank.bank.store import Store
    from skillbank.core.text import plural, shorten

    store = Store.open(Path.cwd())
    counts = api.status(store)
    if as_json:
        say_json(counts)
        return
    say(f"{plural(counts['skills'], 'skill')} in the bank.")
    if homes := [str(Path(folder).parent) for folder in store.elsewhere().values()]:
        say(f"{plural(len(homes), 'skill')} in {', '.join(sorted(set(homes)))}, which smb checks and does not recall.")
    if unreadable := ", ".join(api.unreadable_skills(store)):
        say(f"No agent finds a description in {shorten(unreadable, 200)}. Run `smb validate`.")
    for bank in ("global", "restricted"):
        if count := counts[f"{bank}_skills"]:
            say(f"{plural(count, 'skill')} in your {bank} bank.")
    if notes := ", ".join(f"{count:,} {kind}" for kind, count in sorted(counts["notes"].items())):
        say(f"Notes: {notes}. `smb note` lists them.")
    lines = [f"  {plural(counts[key], noun)} {state}" for key, (noun, state) in _WAITING.items() if counts[key]]
    say("\n".join(["Waiting for `smb review`:", *lines]) if lines else "Nothing waits for review.")
    if unmined := ", ".join(f"{count:,} of {agent}" for agent, count in counts["unmined"].items()):
        say(f"Conversations that `smb mine` has not read: {unmined}.")
    if hooks := ", ".join(counts["hooks"]):
        say(f"Hooks are set for {hooks}.")
    say(f"\nNext: {_next_step(store, counts)}\n`smb --help` lists the commands.")


def _next_step(store: "Store", counts: Mapping[str, Any]) -> str:
    from skillbank.api.compile import status as api
    from skillbank.api.setup import uncommitted_setup

    if api.needs_init(store):
        return "`smb init` sets up this clone. It shows what it would write, and asks."
    if api.needs_sync(store):
        return "`smb sync` brings the rules in AGENTS.md up to date with the skills."
    if uncommitted_setup(store):
        return "commit the files that `smb init` wrote, so that your team has them. `git status` lists them."
    if any(counts[key] for key in _WAITING):
        return "`smb review` shows what waits, and asks before it commits."
    if counts["unmined"]:
        return "`smb mine` looks for lessons in those conversations."
    if not counts["hooks"]:
        return "`smb compile FILE` learns from a saved conversation, and `smb init --agent NAME` connects your agent."
    return 'when you have corrected your agent, tell it "bank this".'
