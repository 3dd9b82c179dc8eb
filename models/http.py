"""One request to a model server: its deadline, its retries, and what each status means."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from time import sleep
from typing import Any

import httpx

from skillbank.core.errors import ToolError
from skillbank.models.endpoint import Endpoint
from skillbank.models.model import Completion
from skillbank.models.replies import MAX_REPLY_BYTES, Failure, expecting_shape, failed, says_too_long, timed_out

_PAUSES = (1, 4)
_LONGEST_PAUSE = 30
_CONNECT_SECONDS = 10
_RETRIED_STATUSES = (408, 429, 500, 502, 503, 504, 529)
_NO_CREDIT = re.compile("insufficient_quota|credit balance")
_ABOUT_THE_SCHEMA = re.compile("schema|response_format|output_config|output format|grammar", re.IGNORECASE)
_CHECK_ADDRESS = "Check --base-url and --drafter."
_CHECK_NETWORK = "Check the address, your network and your proxy."


@dataclass(frozen=True)
class _Response:
    status: int
    headers: httpx.Headers
    text: str

    @property
    def complaint(self) -> str:
        """The message of an error body. A web page in its place says nothing useful."""
        try:
            body = json.loads(self.text)
            error = body.get("error", body)
            return str(error["message"] if isinstance(error, dict) else error)
        except (ValueError, KeyError, AttributeError, RecursionError):
            return "" if self.text.lstrip().startswith("<") else self.text

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after", "")
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
            return float(value)
        date = parsedate_tz(value)
        return max(0, mktime_tz(date) - time.time()) if date else None

    @property
    def out_of_credit(self) -> bool:
        return self.status == 402 or _NO_CREDIT.search(self.text) is not None


def open_client(endpoint: Endpoint, timeout: float) -> httpx.Client:
    try:
        return httpx.Client(
            timeout=httpx.Timeout(timeout, connect=_CONNECT_SECONDS),
            follow_redirects=False,
            # A transport of our own takes no proxy from the environment.
            transport=httpx.HTTPTransport() if endpoint.is_loopback else None,
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        remedy = "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        raise failed(endpoint.url, "cannot be reached", remedy, said=str(error)) from error


@dataclass(frozen=True)
class HttpModel(ABC):
    endpoint: Endpoint
    model: str | None
    timeout: float

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def headers(self, key: str) -> dict[str, str]: ...

    @abstractmethod
    def request(self, prompt: str, schema: Mapping[str, Any] | None) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, prompt: str, reply: Any) -> Completion:
        """Take the answer from a successful reply, indexing freely: a wrong shape is caught by the caller."""

    @property
    def destination(self) -> str:
        return self.endpoint.url

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Completion:
        response = self._post_with_retries(self.request(prompt, schema))
        if schema is not None and response.status in (400, 422) and _ABOUT_THE_SCHEMA.search(response.complaint):
            # Not every model can be held to a schema, and the caller checks the answer anyway.
            response = self._post_with_retries(self.request(prompt, None))
        if response.status != 200:
            raise self._explain(response)
        with expecting_shape(failed(self.destination, "did not reply with this API's JSON", _CHECK_ADDRESS)):
            reply = json.loads(response.text)
            if reply.get("error"):  # gateways report a late failure under status 200
                raise self._explain(response)
            return self.read(prompt, reply)

    def _post_with_retries(self, body: Mapping[str, Any]) -> _Response:
        for usual_pause in _PAUSES:
            response = self._post(body)
            pause = usual_pause if response.retry_after is None else response.retry_after
            if response.status not in _RETRIED_STATUSES or response.out_of_credit or pause > _LONGEST_PAUSE:
                return response
            sleep(pause)
        return self._post(body)

    def _post(self, body: Mapping[str, Any]) -> _Response:
        headers = {"content-type": "application/json", **self.headers(self.endpoint.key())}
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        deadline = time.monotonic() + self.timeout
        try:
            with (
                open_client(self.endpoint, self.timeout) as client,
                client.stream("POST", self.destination, headers=headers, content=content) as response,
            ):
                return _Response(response.status_code, response.headers, self._receive(response, deadline))
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL, UnicodeError) as error:
            remedy = "Start the server, or check its port." if self.endpoint.is_loopback else _CHECK_NETWORK
            raise failed(self.destination, "cannot be reached", remedy, said=str(error)) from error
        except httpx.TimeoutException as error:
            raise timed_out(self.destination, self.timeout) from error
        except httpx.HTTPError as error:
            remedy = "Check that the server is running, then try again."
            raise failed(self.destination, "broke off its reply", remedy, said=str(error)) from error

    def _receive(self, response: httpx.Response, deadline: float) -> str:
        """httpx times each read alone, so a server that sends keep-alive bytes would never time out."""
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if time.monotonic() > deadline:
                raise timed_out(self.destination, self.timeout)
            if len(data) > MAX_REPLY_BYTES:
                raise Failure.OVERSIZED.error(self.destination)
        return data.decode(errors="replace")

    def _explain(self, response: _Response) -> ToolError:
        who, status, said = self.destination, response.status, response.complaint
        if 300 <= status < 400:
            remedy = "Redirects are not followed: if you trust the new address, give it as --base-url."
            return failed(who, "redirects elsewhere", remedy, said=response.headers.get("location", ""))
        if status in (401, 403):
            return self._explain_denial(response)
        if response.out_of_credit:
            return Failure.NO_CREDIT.error(who, said)
        if status == 413 or says_too_long(said):
            return Failure.TOO_LONG.error(who, said)
        if status == 429 and response.retry_after:
            return failed(who, "is limiting your rate", f"Try again in {response.retry_after:.0f} s.", said=said)
        if status == 429:
            return Failure.RATE_LIMIT.error(who, said)
        if status >= 500 or status in (200, 408):
            return Failure.OVERLOADED.error(who, said or f"HTTP {status}")
        return failed(who, f"rejected the request with HTTP {status}", "Check --model and --base-url.", said=said)

    def _explain_denial(self, response: _Response) -> ToolError:
        variable = self.endpoint.key_variable
        if not self.endpoint.key():
            return failed(self.destination, "wants a key", f"Set {variable}.")
        if response.status == 401:  # its message is left out, because it quotes a part of the key
            return failed(self.destination, f"rejected the key in {variable}", "Set it to a valid key.")
        remedy = f"Check that the key in {variable} may use this model."
        return failed(self.destination, "denied access", remedy, said=response.complaint)
