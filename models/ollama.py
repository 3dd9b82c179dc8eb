"""Ollama's own API. Its OpenAI route cannot set the context, and cuts a prompt to fit the default 4,096 tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import httpx

from skillbank.core.tokens import estimate_tokens
from skillbank.models.endpoint import Endpoint
from skillbank.models.http import HttpModel, open_client
from skillbank.models.model import Completion
from skillbank.models.replies import ContextError, Failure, check_read_whole, completion

_PORT = 11434
_GREETING = b"Ollama is running"
_GREETING_SECONDS = 5
_ANSWER_TOKENS = 8192  # thinking counts too
_CONTEXT_STEP = 8192  # Ollama loads the model again for each new size


def is_ollama(endpoint: Endpoint) -> bool:
    """Only a server on this machine or on Ollama's port is asked, and it is sent no key."""
    address = urlsplit(endpoint.base_url)
    if address.path != "/v1" or not (endpoint.is_loopback or address.port == _PORT):
        return False
    try:
        with (
            open_client(endpoint, _GREETING_SECONDS) as client,
            client.stream("GET", endpoint.base_url.removesuffix("v1")) as response,
        ):
            return next(response.iter_bytes(len(_GREETING)), b"") == _GREETING
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        return False  # the request itself will say what is wrong


@dataclass(frozen=True)
class OllamaModel(HttpModel):
    stretch: int = 1
    """How many times the estimated context to ask for."""

    @property
    def name(self) -> str:
        return f"Ollama's {self.model}"

    @property
    def destination(self) -> str:
        return self.endpoint.base_url.removesuffix("/v1") + "/api/chat"

    def headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Completion:
        try:
            return super().complete(prompt, schema)
        except ContextError:
            if self.stretch > 1:
                raise
        # Some tokenizers need far more than the estimate, and some models think at length.
        return replace(self, stretch=2).complete(prompt, schema)

    def request(self, prompt: str, schema: Mapping[str, Any] | None) -> dict[str, Any]:
        needed = estimate_tokens(prompt) * 5 // 4 + _ANSWER_TOKENS
        body: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
            "stream": False,
            "options": {"num_ctx": -(-needed // _CONTEXT_STEP) * _CONTEXT_STEP * self.stretch},
            # Fail rather than drop the instructions, before the answer or during it.
            "truncate": False,
            "shift": False,
        }
        if schema is not None:
            body["format"] = dict(schema)
        return body

    def read(self, prompt: str, reply: Any) -> Completion:
        if reply.get("done_reason") == "length":
            raise Failure.CUT_OFF.error(self.name)
        tokens_read = reply.get("prompt_eval_count") or 0
        check_read_whole(self.name, prompt, tokens_read)  # older versions ignore `truncate`
        return completion(self.name, prompt, reply["message"]["content"], tokens_read, reply.get("eval_count"))
