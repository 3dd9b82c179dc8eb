"""OpenAI's Chat Completions API, which llama.cpp, Ollama and most other servers speak too."""

from collections.abc import Mapping
from typing import Any

from skillbank.models.http import HttpModel
from skillbank.models.model import Completion
from skillbank.models.ollama import OllamaModel, is_ollama
from skillbank.models.replies import Failure, check_read_whole, completion, model_name

DEFAULT_MODEL = "gpt-6.2-sol"

_STOPS = {"length": Failure.CUT_OFF, "content_filter": Failure.REFUSED}


class OpenAIModel(HttpModel):
    @property
    def name(self) -> str:
        return model_name("openai", self._model)

    @property
    def _model(self) -> str:
        # llama.cpp serves its one model under any name, and the evidence must not credit OpenAI's for it.
        return self.model or (DEFAULT_MODEL if self.endpoint.is_official else "default")

    def headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Completion:
        if is_ollama(self.endpoint):
            return OllamaModel(self.endpoint, self._model, self.timeout).complete(prompt, schema)
        return super().complete(prompt, schema)

    def request(self, prompt: str, schema: Mapping[str, Any] | None) -> dict[str, Any]:
        # No temperature or length limit: reasoning models reject a temperature, and the limit's name varies.
        body: dict[str, Any] = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        if schema is not None:
            # OpenAI's strict mode forbids optional fields. llama.cpp and Ollama enforce the schema without it.
            wanted = {"name": "answer", "schema": dict(schema), "strict": False}
            body["response_format"] = {"type": "json_schema", "json_schema": wanted}
        return body

    def read(self, prompt: str, reply: Any) -> Completion:
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        if refusal := choice["message"].get("refusal"):
            raise Failure.REFUSED.error(self.name, refusal)
        if failure := _STOPS.get(choice.get("finish_reason")):
            raise failure.error(self.name)
        tokens_read = usage.get("prompt_tokens") or 0
        check_read_whole(self.name, prompt, tokens_read)
        text = choice["message"].get("content") or ""
        return completion(self.name, prompt, text, tokens_read, usage.get("completion_tokens"))
