"""Loopback servers that follow the vendors' API references, and reject a request that does not.

    with FakeOpenAI('{"lessons": []}') as server:
        smb("inspect", file, "--drafter", "openai", "--base-url", server.url)
    assert "pnpm" in server.prompts[0]

Each argument answers one request, and the last repeats: a string is the model's text, a `Reply` is sent as it is.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jsonschema import Draft202012Validator

INPUT_TOKENS, OUTPUT_TOKENS = 120, 30


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    stall: str | None = None
    """Never finish: "silent" sends nothing, "trickle" sends spaces, "hang-up" closes the connection."""


@dataclass
class Request:
    path: str
    headers: dict
    body: object


def _closed(required, **properties):
    return {"type": "object", "required": required, "properties": properties, "additionalProperties": False}


def _messages(*roles):
    message = _closed(["role", "content"], role={"enum": roles}, content={"type": "string", "minLength": 1})
    return {"type": "array", "minItems": 1, "items": message}


def _subschemas(schema):
    yield schema
    parts = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", [])]
    for part in parts + ([schema["items"]] if "items" in schema else []):
        yield from _subschemas(part)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Reply(self.server.fake.GREETING), self.server.fake.closing)

    def do_POST(self):
        fake = self.server.fake
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = fake.respond(Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body))
        if reply.stall == "silent":
            fake.closing.wait()
        elif reply.stall != "hang-up":
            with suppress(ConnectionError):
                self._send(reply, fake.closing)

    def _send(self, reply, closing):
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        while reply.stall == "trickle" and not closing.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())

    def log_message(self, *_):
        pass


class _FakeServer:
    GREETING = b"<html>Welcome</html>"

    def __init__(self, *replies, key=None):
        """With `key`, a request that does not carry it is refused."""
        self.replies, self.key = list(replies), key
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def prompts(self):
        return [request.body["messages"][-1]["content"] for request in self.requests]

    def respond(self, request):
        self.requests.append(request)
        if request.path != self.PATH:
            return self.error(404, "not_found_error", "Not found")
        if self.key and self.key_of(request) != self.key:
            return self.error(401, "authentication_error", f"Incorrect API key provided: {self.key_of(request)}")
        if fault := next(self._faults(request), None):
            return self.error(400, "invalid_request_error", fault)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return self.answer(reply) if isinstance(reply, str) else reply

    def _faults(self, request):
        if request.headers.get("content-type") != "application/json":
            yield "The body must be application/json"
        yield from (error.message for error in Draft202012Validator(self.BODY).iter_errors(request.body))
        yield from self.faults(request)


class FakeAnthropic(_FakeServer):
    PATH = "/v1/messages"
    BODY = _closed(
        ["model", "max_tokens", "messages"],
        model={"type": "string"},
        max_tokens={"type": "integer", "minimum": 0},
        messages=_messages("user", "assistant"),
        system={"type": "string"},
        output_config=_closed(
            [], format=_closed(["type", "schema"], type={"const": "json_schema"}, schema={"type": "object"})
        ),
    )
    UNSUPPORTED = frozenset({"minLength", "maxLength", "minimum", "maximum", "multipleOf", "maxItems", "oneOf"})

    @staticmethod
    def key_of(request):
        return request.headers.get("x-api-key")

    def faults(self, request):
        if request.headers.get("anthropic-version") not in ("2023-06-01", "2026-10-21"):
            yield "anthropic-version: header is required"
        for part in _subschemas(request.body.get("output_config", {}).get("format", {}).get("schema", {})):
            for keyword in self.UNSUPPORTED.intersection(part):
                yield f"output_config.format.schema: '{keyword}' is not supported"
            if part.get("type") == "object" and part.get("additionalProperties") is not False:
                yield "output_config.format.schema: 'additionalProperties' must be false"

    @staticmethod
    def answer(text, stop="end_turn"):
        return Reply(
            {
                "id": "msg_01",
                "type": "message",
                "role": "assistant",
                "model": "fake",
                "content": [{"type": "thinking", "thinking": "Hm.", "signature": "s"}, {"type": "text", "text": text}],
                "stop_reason": stop,
                "stop_sequence": None,
                "usage": {
                    "input_tokens": INPUT_TOKENS - 20,
                    "cache_read_input_tokens": 20,
                    "cache_creation_input_tokens": None,
                    "output_tokens": OUTPUT_TOKENS,
                },
            }
        )

    @staticmethod
    def error(status, kind, message, headers=None):
        return Reply({"type": "error", "error": {"type": kind, "message": message}}, status, headers or {})


class FakeOpenAI(_FakeServer):
    PATH = "/v1/chat/completions"
    BODY = _closed(
        ["model", "messages"],
        model={"type": "string"},
        messages=_messages("system", "developer", "user", "assistant"),
        max_completion_tokens={"type": "integer", "minimum": 1},
        response_format=_closed(
            ["type", "json_schema"],
            type={"const": "json_schema"},
            json_schema=_closed(
                ["name"], name={"type": "string"}, schema={"type": "object"}, strict={"type": "boolean"}
            ),
        ),
    )

    @staticmethod
    def key_of(request):
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        return key if scheme == "Bearer" else None

    def faults(self, request):
        wanted = request.body.get("response_format", {}).get("json_schema")
        if wanted and not re.fullmatch(r"[\w-]{1,64}", wanted["name"]):
            yield "Invalid 'response_format.json_schema.name'"
        for part in _subschemas(wanted["schema"]) if wanted and wanted.get("strict") else ():
            optional = set(part.get("properties", ())) - set(part.get("required", ()))
            if part.get("type") == "object" and (optional or part.get("additionalProperties") is not False):
                yield "Invalid schema for response_format: objects must be closed and require every property"

    @staticmethod
    def answer(text, stop="stop", refusal=None, prompt_tokens=INPUT_TOKENS):
        message = {"role": "assistant", "content": text, "refusal": refusal}
        return Reply(
            {
                "id": "chatcmpl-01",
                "object": "chat.completion",
                "created": 1,
                "model": "fake",
                "choices": [{"index": 0, "message": message, "finish_reason": stop}],
                "usage": {
                    "prompt_tokens": prompt_tokens,
                    "completion_tokens": OUTPUT_TOKENS,
                    "total_tokens": prompt_tokens + OUTPUT_TOKENS,
                },
            }
        )

    @staticmethod
    def error(status, kind, message, headers=None):
        return Reply({"error": {"message": message, "type": kind, "param": None, "code": None}}, status, headers or {})


class FakeOllama(_FakeServer):
    GREETING = b"Ollama is running"
    PATH = "/api/chat"
    BODY = _closed(
        ["model", "messages", "stream"],
        model={"type": "string"},
        messages=_messages("system", "user", "assistant"),
        stream={"const": False},
        format={"type": "object"},
        options=_closed([], num_ctx={"type": "integer"}),
        truncate={"type": "boolean"},
        shift={"type": "boolean"},
    )
    key_of = staticmethod(FakeOpenAI.key_of)

    def faults(self, _):
        return ()

    @staticmethod
    def answer(text, stop="stop", prompt_tokens=INPUT_TOKENS):
        counts = {"prompt_eval_count": prompt_tokens, "eval_count": OUTPUT_TOKENS}
        return Reply({"message": {"role": "assistant", "content": text}, "done": True, "done_reason": stop, **counts})

    @staticmethod
    def error(status, _kind, message):
        return Reply({"error": message}, status)
