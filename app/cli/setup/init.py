import click

from skillbank.cli.options import yes_option
from skillbank.cli.terminal.screen import Screen, can_ask, note, say


@click.command(epilog="Example: smb init --agent claude --skill")
@yes_option
@click.option("--source", metavar="REQUIREMENT", help="Where CI installs smb from, such as git+URL@COMMIT.")
@click.option(
    "--agent",
    "agents",
    type=click.Choice(["claude", "codex", "gemini", "cursor"], case_sensitive=False),
    multiple=True,
    help="Have this agent note its conversations for `smb review`.",
)
@click.option("--recall", is_flag=True, help="With --agent: start each conversation with pinned rules and open work.")
@click.option("--skill", is_flag=True, help='Add the skill by which an agent answers "bank this".')
def init(yes: bool, source: str | None, agents: tuple[str, ...], recall: bool, skill: bool) -> None:
    """Set up the skills folder, the git hook and the CI workflow.

    Shows what it would write, and asks. Nothing but --skill is committed, and running it again is safe.
    """
    from pathlib import Path

    from skillbank.api.proposal import Proposal
    from skillbank.bank.setup.plan import Project
    from skillbank.bank.setup.skill import own_skill
    from skillbank.bank.setup.steps import plan
    from skillbank.bank.store import Store
    from skillbank.cli.terminal.approval import Approval
    from skillbank.core.change import Change
    from skillbank.core.errors import InputError
    from skillbank.core.files import File
    from skillbank.core.text import plural
    from skillbank.validator.reporters import shown_path

    store = Store.open(Path.cwd())
    edits, notes = plan(Project(store, source, agents, recall))
    for edit in edits:
        verb = "change" if edit.path.exists() else "create"
        # Where a folder is a link, the place that is really written to is the one to show.
        say(f"{verb}  {shown_path(edit.path.parent.resolve() / edit.path.name)}: {edit.purpose}")
        if edit.shows_diff:
            path = str(shown_path(edit.path))
            before = {path: File(edit.path.read_bytes())} if edit.path.exists() else {}
            Screen().diff(Change("", before, {path: edit.file}, edit.purpose).diff())
    if edits and not yes:
        if not can_ask():
            raise InputError("Nothing was written, because there is no terminal to ask in. Add --yes.")
        if not click.confirm("Make these changes?", default=True):
            return
    for edit in edits:
        edit.apply()
    change = own_skill(store) if skill else None
    if edits or not change:
        say(f"Wrote {plural(len(edits), 'file')}, and committed nothing." if edits else "Nothing to change.")
    for each in notes:
        note(f"note: {each.text}")
    if change:
        Approval(yes).carry_out(Proposal(store, change))
