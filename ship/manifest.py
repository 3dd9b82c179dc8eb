"""`smb-manifest.json`: the hash of each file of each exported skill, and where the skill came from."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import normalize

from skillbank.core.errors import InputError
from skillbank.core.files import Files, is_clutter

MANIFEST_FILE = "smb-manifest.json"
FORMAT = 1


class Provenance(NamedTuple):
    commit: str | None = None
    bank: str | None = None


def hashes(files: Files) -> dict[str, str]:
    """Of content alone, since many unzip tools drop the executable bit."""
    return {normalize("NFC", path): _sha256(files[path].data) for path in sorted(files) if not is_clutter(path)}


def skill_digest(files: Files) -> str:
    return _sha256(json.dumps(hashes(files)).encode())


def verify(data: bytes, skills: Mapping[str, Files]) -> Provenance:
    """`skills` are by folder name, and must be exactly those that it lists."""
    try:
        manifest = json.loads(data)
        if manifest["format"] != FORMAT:
            raise InputError(f"{MANIFEST_FILE} has a format that this smb does not know. Update smb.")
        own = ((f"{name}/{p}", h) for name, entry in manifest["skills"].items() for p, h in entry["files"].items())
        listed = {normalize("NFC", path): digest for path, digest in own}
        provenance = Provenance(str(manifest["commit"]), str(manifest.get("bank") or "")[:80] or None)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{MANIFEST_FILE} is damaged, so nothing was imported. Get a fresh export.") from error
    found = {f"{name}/{path}": digest for name, files in skills.items() for path, digest in hashes(files).items()}
    if path := min((path for path in {*listed, *found} if listed.get(path) != found.get(path)), default=None):
        how = "is missing" if path not in found else "was changed" if path in listed else "was added"
        raise InputError(
            f"The skills do not match {MANIFEST_FILE}: {path} {how}. Nothing was imported. "
            "Get a fresh export or, if the edit was meant, delete the manifest at the source."
        )
    return provenance


def _sha256(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"
