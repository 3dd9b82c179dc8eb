"""Whether a download that is piped to a shell is the installer of the tool that a skill is about."""

import re

from skillbank.validator.passes.security.views import View

_ADDRESS = re.compile(r"\w+://(?:[^/\s]*@)?([\w.-]+)([^\s\"'|)]*)")
_GITHUB = ("github.com", "raw.githubusercontent.com")
_NAMED_AT_LEAST = 2
_SHORTEST_WORD = 4


def is_own_installer(view: View, command: str) -> bool:
    """It must come over HTTPS, from a host or GitHub project whose name the skill uses outside addresses too."""
    address = _ADDRESS.search(command)
    if not address or not address[0].startswith("https:"):
        return False
    host, path = address[1].lower(), address[2].lower()
    if host in _GITHUB:
        names = path.split("/")[1:3]
        names += [word for name in names if len(word := name.partition("-")[0]) >= _SHORTEST_WORD]
    else:
        # Anyone may use a name under example.com, so there it is the label before that counts.
        names = host.replace(".example.", ".").split(".")[-2:-1]
        names += [name.removeprefix("get") for name in names]
    return any(view.mentions(name) >= _NAMED_AT_LEAST for name in names if not name.isdigit())
