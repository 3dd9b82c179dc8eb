"""The address of a model server, and which key it may be sent."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from skillbank.core.errors import InputError, ToolError

SERVER_KEY_VARIABLE = "SMB_API_KEY"

Api = Literal["anthropic", "openai"]


@dataclass(frozen=True)
class Vendor:
    base_url: str
    route: str
    key_variable: str
    url_variable: str


VENDORS: dict[Api, Vendor] = {
    "anthropic": Vendor("https://api.anthropic.com/v1", "/messages", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": Vendor("https://api.openai.com/v1", "/chat/completions", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
}


@dataclass(frozen=True)
class Endpoint:
    vendor: Vendor
    base_url: str
    is_usual: bool
    """Whether the vendor's own SDK would call this address, and so send it the vendor's key."""

    @property
    def url(self) -> str:
        return self.base_url + self.vendor.route

    @property
    def is_official(self) -> bool:
        return self.base_url == self.vendor.base_url

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(urlsplit(self.base_url).hostname or "")

    @property
    def key_variable(self) -> str:
        """The variable that holds the key. A remote server does not get OPENAI_API_KEY for having OpenAI's API."""
        if self.is_official:
            return self.vendor.key_variable
        if os.environ.get(SERVER_KEY_VARIABLE) or not (self.is_usual or self.is_loopback):
            return SERVER_KEY_VARIABLE
        return self.vendor.key_variable

    def key(self) -> str:
        """The key to send, or "" for a server that may need none."""
        key = os.environ.get(self.key_variable, "").strip()
        if not key and self.is_official:
            raise ToolError(f"{self.key_variable} is not set. Set it to your API key, or choose another drafter.")
        if not re.fullmatch("[!-~]*", key):
            raise ToolError(f"{self.key_variable} holds a space or a character that no key has. Set it again.")
        return key


def find_endpoint(api: Api, base_url: str | None) -> Endpoint:
    vendor = VENDORS[api]
    paired = os.environ.get(vendor.url_variable, "").strip()
    usual = _normalise(paired, vendor, vendor.url_variable) if paired else vendor.base_url
    address = usual if base_url is None else _normalise(base_url, vendor, "The base URL")
    return Endpoint(vendor, address, is_usual=address == usual)


def _normalise(typed: str, vendor: Vendor, origin: str) -> str:
    """One form for an address typed with or without scheme, version, route or final slash."""
    typed = typed.strip()
    # The messages leave the address out, since it may hold a password.
    malformed = InputError(f"{origin} is not an address such as http://localhost:8080 or https://example.com/v1.")
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, port = parts.hostname, parts.port
    except ValueError:
        raise malformed from None
    if parts.username is not None or parts.query or parts.fragment:
        raise InputError(f"{origin} may hold no password, query or fragment. Put a key in {SERVER_KEY_VARIABLE}.")
    if not host or port == 0 or parts.scheme not in ("", "http", "https") or " " in typed or not typed.isprintable():
        raise malformed
    scheme = parts.scheme or ("http" if _is_loopback(host) else "https")
    path = parts.path.rstrip("/").removesuffix(vendor.route)
    if not re.search(r"/v\d", path):
        path += "/v1"
    return f"{scheme}://{parts.netloc.lower()}{path}"


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address
