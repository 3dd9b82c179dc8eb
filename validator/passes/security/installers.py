"""Whether a download that is piped to a shell is the installer of the tool that a skill is about."""

import re

from skillbank.validator.passes.security.views import View

_ADDRESS = re.compile(r"\w+://(?:[^/\s]*@)?([\w.-]+)([^\s\"'|)]*)")
_END_OF_DOWNLOAD = re.compile(r"\||\s#|\.\s")
_GITHUB = re.compile(r"(?:\w+\.)?github(?:usercontent)?\.com")
# Anyone may use a name under these, so there it is the label before that counts.
_SHARED_DOMAIN = re.compile(r"\.(?:example|github|gitlab|pages|workers|vercel|netlify)(?=\.\w+$)")
_NAMED_AT_LEAST = 2
_SHORTEST_WORD = 4


def is_own_installer(view: View, command: str) -> bool:
    """It must come over HTTPS, from a host or GitHub project whose name the skill uses outside addresses too."""
    addresses = list(_ADDRESS.finditer(_END_OF_DOWNLOAD.split(command)[0]))
    return bool(addresses) and all(
        address[0].startswith("https:")
        and any(view.mentions(name) >= _NAMED_AT_LEAST for name in _names(address[1].lower(), address[2].lower()))
        for address in addresses
    )


def _names(host: str, path: str) -> list[str]:
    if _GITHUB.fullmatch(host):
        names = path.split("/")[1:3]
        names += [word for name in names if len(word := name.partition("-")[0]) >= _SHORTEST_WORD]
    else:
        names = _SHARED_DOMAIN.sub("", host).split(".")[-2:-1]
        names += [name.removeprefix("get") for name in names]
    return [name for name in names if not name.isdigit()]
