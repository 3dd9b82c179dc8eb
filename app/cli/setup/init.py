import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillbank.cli.options import recovers, yes_option
from skillbank.cli.terminal.screen import Screen, can_ask, note, say

if TYPE_CHECKING:
    from skillbank.bank.setup.plan import Edit
    from skillbank.bank.store import Store
    from skillbank.core.change import Change


@click.command(epilog="Example: smb init --agent claude")
@yes_option
@click.option("--source", metavar="REQUIREMENT", help="Where CI installs smb from, such as git+URL@COMMIT.")
@click.option(
    "--agent",
    "agents",
    type=click.Choice(["claude", "codex", "gemini", "cursor", "copilot"], case_sensitive=False),
    multiple=True,
    help="Give hooks to this agent, and not to those that are found.",
)
@click.option("--recall/--no-recall", default=True, help="Whether the hooks recall rules for each prompt. They do.")
@click.option("--skill", is_flag=True, help='Commit the skill by which an agent answers "bank this".')
@recovers
def init(yes: bool, source: str | None, agents: tuple[str, ...], recall: bool, skill: bool) -> None:
    """Set up this repository: checks of skills, rules in AGENTS.md, and hooks for the agents that it uses.

    Shows what it would write, and asks. Nothing but --skill is committed. Run it in each clone; again is safe.
    """
    from skillbank.api.proposal import put
    from skillbank.api.setup import plan_setup
    from skillbank.bank.store import Store
    from skillbank.cli.terminal.approval import Approval, show_review
    from skillbank.core.errors import InputError

    store = Store.open(Path.cwd())
    edits, proposal, notes = plan_setup(store, source, agents, recall=recall, commit_skill=skill)
    along = None if skill else proposal
    _show(edits, along.change if along else None, store.root)
    if (edits or along) and not yes:
        if not can_ask():
            raise InputError("Nothing was written, because there is no terminal to ask in. Add --yes.")
        if not click.confirm("Make these changes?", default=True):
            return
    for edit in edits:
        edit.apply()
    if along and (review := put(along, lambda _: True).review).blocked:
        show_review(Screen(), review)
    if edits or not skill or not proposal:
        say(_closing(store, edits, along.change if along else None) if edits or along else "Nothing to change.")
    for each in notes:
        note(f"note: {each.text}")
    if proposal and skill:
        Approval(yes).carry_out(proposal)


def _closing(store: "Store", edits: Sequence["Edit"], skill: "Change | None") -> str:
    """The command names each file, so that it takes none of the person's other work."""
    from skillbank.api.setup import uncommitted_setup
    from skillbank.bank.setup.plan import FileEdit

    written = (edit.real_path for edit in edits if isinstance(edit, FileEdit))
    paths = [path.relative_to(store.root) for path in written if path.is_relative_to(store.root)]
    shared = [*(path.as_posix() for path in paths if ".git" not in path.parts), *(skill.paths if skill else ())]
    if not (waiting := {*(shared and store.repository.uncommitted(shared)), *uncommitted_setup(store)}):
        return "Set up. There is nothing to commit."
    files = shlex.join(os.path.relpath(store.root / path) for path in sorted(waiting))
    command = f'git add -f {files} && git commit -m "Set up smb" -- {files}'  # -f: a tracked file in an ignored folder
    return f"Set up, and committed nothing. For your team, run:\n  {command}"


def _show(edits: Sequence["Edit"], skill: "Change | None", root: Path) -> None:
    """One diff of what the team will get, and then a line for each edit, so that those stand beside the question."""
    from skillbank.bank.setup.plan import FileEdit
    from skillbank.core.change import Change
    from skillbank.core.files import File, Mode
    from skillbank.validator.reporters import shown_path

    lines, before, after = [], dict[str, File](), dict(skill.after if skill else {})
    for edit in edits:
        if not isinstance(edit, FileEdit):
            lines.append(f"set     {edit.key} in git's settings: {edit.purpose}")
            continue
        real = edit.real_path
        verb = "delete" if edit.file is None else "change" if edit.path.exists() else "create"
        lines.append(f"{verb}  {shown_path(real)}: {edit.purpose}")
        path = real.relative_to(root) if real.is_relative_to(root) else real
        if ".git" not in path.parts and not (edit.file and edit.file.mode == Mode.LINK):
            before |= {path.as_posix(): File(real.read_bytes())} if real.is_file() else {}
            after |= {path.as_posix(): File(edit.file.data)} if edit.file else {}
    Screen().diff(Change("", before, after, "").diff())
    for line in [*lines, *([f'create  {shown_path(root / skill.folder)}: answers "bank this"'] if skill else [])]:
        say(line)
