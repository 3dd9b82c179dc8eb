"""Which drafter runs: the one that the flags name, the saved one, or the one that the person picks now."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillbank.api.compile.drafting import answer_drafter, model_drafter
from skillbank.cli.learn.drafter_options import DrafterFlags, DrafterName
from skillbank.cli.terminal.screen import Screen, note
from skillbank.core.errors import InputError
from skillbank.core.places import find_root
from skillbank.core.text import plural
from skillbank.models.choice import ModelChoice, available_choices, open_model, save_choice, saved_choice

if TYPE_CHECKING:
    from skillbank.api.compile.types import Drafter
    from skillbank.cli.terminal.approval import Approval


def drafter_for(flags: DrafterFlags, approval: "Approval", count_tokens: Callable[[], int]) -> "Drafter | None":
    if approval.asks:
        _offer_drafters(flags, count_tokens, approval.screen)
    return choose_drafter(flags)


def choose_drafter(flags: DrafterFlags) -> "Drafter | None":
    """None stands for the local drafter."""
    if flags.answers:
        return _answer_drafter(flags)
    choice = model_choice(flags)
    if choice.drafter == "local":
        return None
    return model_drafter(open_model(choice), find_root(Path.cwd()), reuse=not flags.no_cache, progress=note)


def _offer_drafters(flags: DrafterFlags, count_tokens: Callable[[], int], screen: Screen) -> None:
    """The first time, let the person choose among the models that this machine has, and remember the choice."""
    if flags.answers or any(_named(flags).values()) or saved_choice() or not (found := available_choices()):
        return
    tokens = count_tokens()
    screen.line(("Who should draft your skills?", "bold"), " A model finds far more, and errs less.")
    screen.line("  1. The local drafter. Nothing leaves this machine.")
    for number, model in enumerate(map(open_model, found), 2):
        screen.line(f"  {number}. {model.name}, which sends to {model.destination}")
    screen.line(
        "A model gets your turns, the end of each reply, the agent's last commands and the bank's rules, all redacted:"
        f" about {plural(tokens, 'token')} this time. `smb prompt FILE` prints exactly that."
    )
    choices = {str(number): choice for number, choice in enumerate([ModelChoice("local"), *found], 1)}
    while (answer := screen.ask("Drafter [1]:", "1")) not in choices:
        screen.line(f"Type a number from 1 to {len(choices)}.")
    screen.line((f"Saved in {save_choice(choices[answer])}. --drafter overrides it.\n", "dim"))


def _named(flags: DrafterFlags) -> dict[str, str | None]:
    return {"drafter": flags.drafter, "model": flags.model, "base_url": flags.base_url, "command": flags.command}


def model_choice(flags: DrafterFlags) -> ModelChoice:
    implied: DrafterName | None = "command" if flags.command else "openai" if flags.base_url else None
    if flags.drafter == "local" and not (implied or flags.model):
        return ModelChoice("local")
    saved = saved_choice() or ModelChoice("local")
    drafter = flags.drafter or implied or saved.drafter
    if drafter == "local" and (implied or flags.model):
        raise InputError("The local drafter takes no --model, --base-url or --command. Name a model with --drafter.")
    base = saved if saved.drafter == drafter and not implied else ModelChoice(drafter)
    return replace(
        base,
        model=flags.model or base.model,
        base_url=flags.base_url or base.base_url,
        command=flags.command or base.command,
    )


def _answer_drafter(flags: DrafterFlags) -> "Drafter":
    if any(_named(flags).values()):
        raise InputError("--answer is the draft, so it takes no --drafter, --model, --base-url or --command.")
    return answer_drafter(flags.replies)
