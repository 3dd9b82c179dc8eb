"""Two rules that look alike, on a terminal."""

from collections.abc import Iterable
from typing import cast

from skillbank.cli.terminal.screen import Screen
from skillbank.core.pair import Choice, Pair

_MOST_SHOWN = 20
_MEANINGS: dict[Choice, str] = {
    "both": "keep both rules",
    "replace": "the new rule replaces the old",
    "same": "they are one rule: keep the old wording, with the evidence of both",
}


def ask_pair(screen: Screen, pair: Pair) -> Choice:
    screen.line()
    screen.line(("These rules look alike.", "bold"))
    screen.line(("  old ", "dim"), pair.old, (f" ({pair.where})", "dim"))
    screen.line(("  new ", "dim"), pair.new, (f" ({pair.origin})" * bool(pair.origin), "dim"))
    question = "Keep both (Enter), replace the old, or the same?" if "replace" in pair.options else None
    options = {str(choice): _MEANINGS[choice] for choice in pair.options}
    return cast(Choice, screen.choose(question or "Keep both (Enter), or the same?", options, default="both"))


def show_pairs(screen: Screen, pairs: Iterable[Pair]) -> None:
    """All but those that the person has just chosen to keep."""
    pairs = list(pairs)
    unasked = [pair for pair in pairs if not pair.by]
    for pair in [*(pair for pair in pairs if pair.choice != "both"), *unasked[:_MOST_SHOWN]]:
        verb, _, rest = str(pair).partition(" ")
        screen.line((f"{verb} ", "yellow"), rest)
    if len(unasked) > _MOST_SHOWN:
        screen.line((f"--json lists {len(unasked) - _MOST_SHOWN:,} more that look alike.", "dim"))
