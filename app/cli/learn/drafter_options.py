"""The flags that choose a drafter, shared by the commands that draft."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, BinaryIO, Literal, get_args

import click

DrafterName = Literal["local", "anthropic", "openai", "command"]


@dataclass(frozen=True)
class DrafterFlags:
    drafter: DrafterName | None
    model: str | None
    base_url: str | None
    command: str | None
    no_cache: bool = False
    answers: tuple[BinaryIO, ...] = ()

    @cached_property
    def replies(self) -> dict[str, str]:
        """The text of each answer, by the name of its file."""
        import json

        read = {getattr(file, "name", "-"): file.read() for file in self.answers}
        return {name: data.decode(json.detect_encoding(data), "replace") for name, data in read.items()}


_DRAFTER = click.option(
    "--drafter",
    type=click.Choice(get_args(DrafterName)),
    help="Who drafts. The default is your saved choice, else local, which sends nothing anywhere.",
)
model_option = click.option("--model", metavar="NAME", help="The model to ask.")
base_url_option = click.option("--base-url", metavar="URL", help="The server to ask, such as llama.cpp or Ollama.")
command_option = click.option(
    "--command", metavar="COMMAND", help="claude, codex, gemini, or any program that answers on stdout."
)
_NO_CACHE = click.option("--no-cache", is_flag=True, help="Ask the model even if it has answered before.")
_ANSWER = click.option(
    "--answer", "answers", type=click.File("rb"), multiple=True, metavar="FILE", help="A reply to `smb prompt`."
)


def drafter_options(command: Callable[..., None]) -> Callable[..., None]:
    """`model_options`, and --answer."""
    return model_options(_ANSWER(command))


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags, and hand them to the command as one argument, `drafting`."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        flags = DrafterFlags(
            **{name: arguments.pop(name) for name in DrafterFlags.__dataclass_fields__ & arguments.keys()}
        )
        command(drafting=flags, **arguments)

    return _DRAFTER(model_option(base_url_option(command_option(_NO_CACHE(with_flags)))))
