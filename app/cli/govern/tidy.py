from typing import TYPE_CHECKING

import click

from skillbank.cli.govern.options import governs
from skillbank.cli.terminal.screen import note

if TYPE_CHECKING:
    from skillbank.api.skill_lookup import Banks
    from skillbank.cli.terminal.approval import Approval


@click.command(epilog="Example: smb tidy --dry-run")
@governs
def tidy(banks: "Banks", approval: "Approval") -> None:
    """Propose merges, clearer and shorter skills, better descriptions, and skills to archive.

    On a terminal you decide on each diff, and on rules that look alike. Without one, and without --yes or --dry-run,
    they are only listed.
    """
    from dataclasses import replace

    from skillbank.api.govern.tidy import settle_lookalikes, suggestions
    from skillbank.api.shapes import pair_json
    from skillbank.cli.terminal.pairs import show_pairs
    from skillbank.core.pair import Pair

    found, outcomes, pairs = suggestions(banks), [], list[Pair]()
    for each in found:
        into = f" into {each.into}" if each.into else ""
        approval.screen.line((f"{each.kind.capitalize()} {each.name}{into}", "bold"), f": {each.why}.")
        if approval.has_answer:
            outcomes.append(approval.offer(proposal := each.prepare(approval.choose)))
            pairs += proposal.pairs
            approval.screen.line()
    shown = {(pair.new, pair.old) for pair in pairs}
    settling, alike = settle_lookalikes(
        banks, lambda pair: None if (pair.new, pair.old) in shown else approval.choose(pair)
    )
    alike = [pair for pair in alike if (pair.new, pair.old) not in shown]
    if settling:
        outcomes.append(approval.offer(replace(settling, pairs=alike)))
    elif alike and not approval.asks:
        show_pairs(approval.screen, alike)
        note("Run `smb tidy` on a terminal to choose between rules that look alike.")
    if not (found or alike):
        approval.screen.line("Nothing to tidy.")
    elif found and not outcomes:
        note("Pass --dry-run to see the diffs, or --yes to commit them.")
    proposals = [{"kind": each.kind, "name": each.name, "into": each.into, "why": each.why} for each in found]
    approval.finish(*outcomes, proposals=proposals, pairs=list(map(pair_json, [*pairs, *alike])))
