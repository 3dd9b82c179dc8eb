"""Which model the user drafts with: what is available, what they chose, and how to open it."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from skillbank.core.errors import InputError
from skillbank.core.redaction import REDACTED, redact
from skillbank.models.command import CommandModel
from skillbank.models.endpoint import VENDORS, find_endpoint
from skillbank.models.model import Model
from skillbank.models.presets import PRESETS
from skillbank.models.user_settings import read_table, update_table

DEFAULT_TIMEOUT = 600


@dataclass(frozen=True)
class ModelChoice:
    drafter: Literal["local", "anthropic", "openai", "command"]
    model: str | None = None
    base_url: str | None = None
    command: str | None = None


def open_model(choice: ModelChoice) -> Model:
    """The chosen model. Opening needs no key and makes no call."""
    _check_options(choice)
    if choice.drafter == "local":
        raise InputError("The local drafter is not a language model. Choose anthropic, openai or command.")
    timeout = read_table("drafter").get("timeout", DEFAULT_TIMEOUT)
    if choice.drafter == "command":
        return CommandModel(choice.command or "", choice.model, timeout)

    # httpx is slow to import, and most runs call no server.
    from skillbank.models.anthropic import AnthropicModel
    from skillbank.models.openai import OpenAIModel

    client = AnthropicModel if choice.drafter == "anthropic" else OpenAIModel
    return client(find_endpoint(choice.drafter, choice.base_url), choice.model, timeout)


def available_choices() -> list[ModelChoice]:
    """The agent CLIs on PATH, then the APIs whose key is in the environment."""
    agents = [ModelChoice("command", command=name) for name in PRESETS if shutil.which(name)]
    apis = [ModelChoice(name) for name, vendor in VENDORS.items() if os.environ.get(vendor.key_variable, "").strip()]
    return agents + apis


def is_local(choice: ModelChoice) -> bool:
    """Whether the choice is a server on this machine. A command may call anything, so it is not."""
    if choice.drafter == "local" or choice.drafter == "command":
        return False
    return find_endpoint(choice.drafter, choice.base_url).is_loopback


def saved_choice() -> ModelChoice | None:
    table = read_table("drafter")
    if "kind" not in table:
        return None
    return ModelChoice(table["kind"], table.get("model"), table.get("base_url"), table.get("command"))


def save_choice(choice: ModelChoice) -> Path:
    """Remember the choice in the user's settings, and return that file."""
    if choice.drafter == "local":
        _check_options(choice)
    else:
        open_model(choice)  # a choice that cannot be opened would fail every later run
    if choice.command and REDACTED in redact(choice.command):
        raise InputError("The command seems to hold a key, so it was not saved. Pass the key in the environment.")
    values = {"kind": choice.drafter, "model": choice.model, "base_url": choice.base_url, "command": choice.command}
    return update_table("drafter", values)


def _check_options(choice: ModelChoice) -> None:
    options = (
        ("--model", choice.model, ("anthropic", "openai", "command")),
        ("--base-url", choice.base_url, ("anthropic", "openai")),
        ("--command", choice.command, ("command",)),
    )
    for flag, value, drafters in options:
        if value is not None and choice.drafter not in drafters:
            raise InputError(f"{flag} goes with --drafter {' or '.join(drafters)}, not with {choice.drafter}.")
        if value is not None and not value.strip():
            raise InputError(f"{flag} is empty. Give it a value, or leave it out.")
