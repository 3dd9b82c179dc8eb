"""What the clients share in reading a reply: its token counts, and the message for each failure."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any

from skillbank.core.errors import ToolError
from skillbank.core.redaction import redact
from skillbank.core.text import one_line, shorten
from skillbank.core.tokens import estimate_tokens
from skillbank.models.model import Completion
from skillbank.models.user_settings import settings_path

MAX_REPLY_BYTES = 8 * 2**20
_QUOTED_CHARACTERS = 300
_SHORTEST_KEY = 8
_SHORTEST_CUT = 1024  # half of the smallest usual context; a lower count is a server that counts in another way
_UNSPACED = re.compile("[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff]")  # Thai, Lao, Japanese and Chinese
_MOST_CHARACTERS_A_TOKEN = 3

_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|input token count.{0,40}exceeds", re.IGNORECASE
)


class ContextError(ToolError):
    """The prompt and the answer did not fit the model's context."""


class Failure(Enum):
    """What happened, and the remedy."""

    CUT_OFF = "cut its reply off at its length limit", "Use a model or server with a larger context."
    TOO_LONG = "has too small a context for the prompt", "Use a model or server with a larger context."
    REFUSED = "refused to answer", "Try another model, or `--drafter local`."
    EMPTY = "gave an empty reply", "Try again, or try another model."
    OFF_SCHEMA = "could not keep to the answer's format", "Try again, or try another model."
    OVERSIZED = f"sent more than {MAX_REPLY_BYTES // 2**20} MB", "Check that it is a language model."
    RATE_LIMIT = "is limiting your rate", "Wait, then run the command again."
    NO_CREDIT = "says that the account is out of credit", "Check your plan and billing."
    OVERLOADED = "is overloaded or failing", "Try again later."

    def error(self, who: str, said: str = "") -> ToolError:
        error = failed(who, *self.value, said=said)
        return ContextError(str(error)) if self in (Failure.CUT_OFF, Failure.TOO_LONG) else error


def failed(who: str, problem: str, remedy: str, *, said: str = "") -> ToolError:
    """`said` is the server's or program's own text, which may echo a key or hold terminal escapes."""
    said = shorten(one_line(without_secrets(said)), _QUOTED_CHARACTERS)
    return ToolError(f"{who} {problem}{f' ({said})' if said else ''}. {remedy}")


def timed_out(who: str, seconds: float) -> ToolError:
    remedy = f"Try again, or raise `timeout` under [drafter] in {settings_path()}."
    return failed(who, f"did not answer within {seconds:g} s", remedy)


def says_too_long(message: str) -> bool:
    """No status code sets this failure apart, so it is known by each vendor's wording."""
    return _TOO_LONG.search(message) is not None


def check_read_whole(who: str, prompt: str, tokens_read: int) -> None:
    """Some servers silently cut a prompt. They then report fewer tokens than any tokenizer would make of it."""
    spaced, unspaced = _UNSPACED.subn(" ", prompt)
    if _SHORTEST_CUT <= tokens_read < len(spaced.split()) + unspaced // _MOST_CHARACTERS_A_TOKEN:
        raise Failure.TOO_LONG.error(who, f"it read only {tokens_read:,} tokens")


def without_secrets(text: str) -> str:
    return redact(without_keys(text))


def without_keys(text: str) -> str:
    """Put the variable's name in place of each key that is in the environment."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value.strip()) >= _SHORTEST_KEY:
            text = text.replace(value.strip(), f"[{name}]")
    return text


@contextmanager
def expecting_shape(otherwise: ToolError) -> Iterator[None]:
    """Let a reader index into JSON as documented, and raise `otherwise` when it is something else."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise otherwise from error


def completion(
    who: str, prompt: str, text: str, input_tokens: object = None, output_tokens: object = None
) -> Completion:
    """The reply with the counts that came with it, or with estimates if none did."""
    if not str.strip(text):
        raise Failure.EMPTY.error(who)
    if isinstance(input_tokens, int) and isinstance(output_tokens, int) and input_tokens > 0:
        return Completion(text, input_tokens, output_tokens)
    return Completion(text, estimate_tokens(prompt), estimate_tokens(text), estimated=True)


def claude_tokens(reply: Any) -> tuple[int, int | None]:
    """Tokens in and out, from the API or Claude Code. `input_tokens` leaves out the cached ones."""
    usage = reply.get("usage") or {}
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return sum(usage.get(field) or 0 for field in inputs), usage.get("output_tokens")


def model_name(client: str, model: str | None) -> str:
    """A name fit to commit. Local servers know a model by its path or its registry's host, which are dropped."""
    return client if model is None else client + ":" + re.split(r"[/\\]", model.strip().rstrip("/"))[-1]
