"""Serve the page on loopback, and answer its calls for whoever holds this run's token."""

import asyncio
import inspect
import json
import secrets
import socket
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from skillbank.core.errors import InputError, SmbError
from skillbank.web.calls import MAX_UPLOAD, ROUTES, Calls
from skillbank.web.wording import for_page

_HOST = "127.0.0.1"
_FILES = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_MAX_BODY = MAX_UPLOAD * 4 // 3 + 100_000  # Files come as base64.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """It listens from the moment that it is made, so its address works at once."""

    def __init__(self, calls: Calls, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            raise InputError(f"Port {port} is taken or not allowed. Leave out --port to get a free one.") from error
        port = self._socket.getsockname()[1]
        self._calls, self._token = calls, secrets.token_urlsafe(32)
        self._hosts = (f"{_HOST}:{port}", f"localhost:{port}")
        # One call at a time: the bank's index and its lock are made for one thread a process.
        self._worker = ThreadPoolExecutor(1)
        # A browser sends a fragment to no server. A cookie would go to every other port of this machine.
        self.address = f"http://{self._hosts[0]}/#token={self._token}"

    def run(self) -> None:
        routes = [Route("/api/{name}", self._answer, methods=["POST"]), Route("/{name:path}", _file)]
        app = Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=self._guard)])
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, server_header=False, ws="none")
        uvicorn.Server(config).run([self._socket])

    async def _guard(self, request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        """Another site's page fails on Origin, and one whose name was pointed at loopback fails on Host."""
        host, origin = request.headers.get("host"), request.headers.get("origin")
        is_own = host in self._hosts and origin in (None, f"http://{host}")
        response = await proceed(request) if is_own else _refusal(403, "Only smb's own page may ask this server.")
        response.headers.update(_HEADERS)
        return response

    async def _answer(self, request: Request) -> Response:
        given, name = request.headers.get("authorization", ""), request.path_params["name"]
        if not secrets.compare_digest(given.encode(), f"Bearer {self._token}".encode()):
            return _refusal(401, "Open the whole address that `smb ui` printed. Each run has a new one.")
        if name not in ROUTES:
            return _refusal(404, "There is no such call.")
        if int(request.headers.get("content-length", _MAX_BODY + 1)) > _MAX_BODY:
            return _refusal(413, f"The page takes up to {MAX_UPLOAD // 10**6} MB at once. The command line takes more.")
        call = getattr(self._calls, name)
        try:
            arguments = inspect.signature(call).bind(**await request.json()).arguments
        except (ValueError, TypeError) as error:
            return _refusal(400, f"The call cannot be read: {error}.")
        try:
            return _json(await asyncio.wrap_future(self._worker.submit(self._calls.answer, partial(call, **arguments))))
        except (SmbError, OSError) as error:
            return _refusal(422, str(error))


def _file(request: Request) -> Response:
    """The page's own files hold nothing of the bank, so they need no token."""
    if path := _FILES.get(request.path_params["name"] or "index.html"):
        return Response(path.read_bytes(), media_type=_TYPES.get(path.suffix))
    return _refusal(404, "There is no such file.")


def _refusal(status: int, message: str) -> Response:
    return _json({"error": message}, status)


def _json(data: object, status: int = 200) -> Response:
    # Not JSONResponse, which fails on the lone surrogates that transcripts can hold.
    return Response(json.dumps(for_page(data)), status, media_type="application/json")
