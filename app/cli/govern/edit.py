from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs
from skillbank.cli.terminal.screen import can_ask, note

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval

_AGAIN = {"edit": "change it again", "quit": "stop here"}


@click.command(epilog="Example: smb edit build-tooling")
@click.argument("name")
@governs
def edit(banks: "Banks", approval: "Approval", name: str) -> None:
    """Change a skill in your editor, then validate and commit it.

    You edit a copy, so agents see nothing until it has passed. A copy that is not committed is kept.
    """
    import os

    from skillbank.api.govern import actions
    from skillbank.bank.commit import check
    from skillbank.bank.review import Outcome
    from skillbank.cli.terminal.editor import EditedCopy
    from skillbank.core.errors import ToolError

    skill = banks.skill(name)
    if not (can_ask() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise ToolError("There is no terminal to edit on. Set EDITOR to an editor that needs none.")
    store = banks.writable(skill.store)
    # What would stop the commit is better known before the writing.
    check(actions.rewrite(banks, skill, {}, "").change, store)
    copy = EditedCopy(store.repository, name, skill.document.data)
    outcomes: list[Outcome] = []
    try:
        while (data := copy.edit()) != skill.document.data:
            outcomes = [approval.offer(actions.edit(banks, skill, data))]
            if (
                not (approval.asks and outcomes[0].review.blocked)
                or approval.screen.choose("Blocked.", _AGAIN) == "quit"
            ):
                break
        else:
            note("Nothing was changed.")
            outcomes = []
    finally:
        copy.close(committed=any(outcome.written for outcome in outcomes))
    approval.finish(*outcomes)
