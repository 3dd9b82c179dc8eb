"""Which names of variables, flags, fields and headers are those of a secret."""

import re
from functools import lru_cache

from skillbank.core.secrets.values import Look

BARE_NAMES = {"token", "secret", "pass", "password", "pw", "pwd", "pin", "pat", "auth", "cred", "creds", "credential"}
BARE_NAMES |= {"credentials", "salt", "cookie", "sig", "signature", "sid", "jwt"}
"""Alone, these are ordinary words too."""

_HINT = re.compile(r"pass|pw|secret|token|key|auth|cred|cookie|jwt|pat|pin|psk|salt|pepper|sig|sess|sid", re.I)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The patterns below are over a name's words, in lower case with spaces between.
_VARIANT = r"(?: (?:prod|production|staging|dev|test|live|local|old|new|base|b|hex|value|plain|confirm\w*))*"
_SECRET = re.compile(
    r"(?:.* )?(?:\w*(?:pass ?(?:word|wd|phrase|code)|pwd|secret)(?: for \w+)?|\w*token|psk|masterauth"
    r"|(?:root|bind|admin|db)?pw|(?:require|\w*store|key|ssh|db)?pass|pin|jwt|pat|auth|creds?|credentials?|salt|pepper"
    r"|(?:api|access|secret|auth|private|app|license|master) ?key|cookie|sig|signature"
    rf"|\w*sess(?:ion)?id|x session(?: id)?|(?<!account )sid){_VARIANT}"
)
_PERHAPS = re.compile(rf"(?:(?:.* )?(?:keys?|secrets|tokens|passwords)|session){_VARIANT}")
_NO_SECRET = re.compile(
    r"(?:no|ask|skip|forgot|with|use|has|is|show|max|min|num|total) .*|signingkey"
    r"|.*(?:pages?|next|cursor|continuation|cancellation|design|eos|pad|bos|image pull|existing|first|second|render"
    r"|single) (?:token|secret|pass)"
    r"|.*(?:cache|sort|partition|primary|foreign|public|pub|idempotency|publishable|object|row|project|issue|site|ssh"
    r"|host|gpg|recv|page|result|shortcut|routing|lookup|query|storage|hash|range|group|lock|message|translation|kms"
    r") keys?"
)


@lru_cache(maxsize=1 << 14)
def least_look(name: str) -> Look | None:
    """What a value must look like to be a secret under this name. None if the name is not that of one."""
    if not _HINT.search(name) or name in ("PWD", "OLDPWD", "proxy_pass"):
        return None
    words = " ".join(_PARTS.findall(name)).lower()
    if _NO_SECRET.fullmatch(words):
        return Look.RANDOM if name.isupper() and "PUB" not in name else None
    if name == "--auth":  # mostly a method
        return Look.MIXED
    if _SECRET.fullmatch(words):
        return Look.COMPOUND if name in BARE_NAMES and not name.startswith(("passw", "pw")) else Look.WORD
    if _PERHAPS.fullmatch(words):
        return Look.MIXED if name.isupper() and " " in words else Look.RANDOM
    return None
