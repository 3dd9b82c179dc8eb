"""Skills by `skill://{project}/{domain}/{part}` address, behind the scope gate."""

from collections import Counter
from pathlib import Path
from urllib.parse import quote, unquote

from skillbank.api.recall.library import Reader
from skillbank.api.recall.queries import list_skills, show_skill
from skillbank.api.shapes import Json
from skillbank.core.errors import InputError
from skillbank.core.text import printable

PARTS = {"abstract": "description", "tmt/L5": "abstract", "procedure": "procedure"}
"""The field of `show_skill` that each part holds."""


def addressed_skills(folder: Path) -> dict[str, Json]:
    """Each of `list_skills` by its address, less the part. A denied skill's address tells only its name."""
    skills, here = list_skills(folder), Reader(folder).scope.project or "global"
    claims = Counter(word for skill in skills for word in {skill["name"], skill.get("domain")})

    def address(skill: Json) -> str:
        domain = skill.get("domain", "")
        is_usable = claims[domain] == 1 and domain.strip(".")  # URL parsers fold a segment of dots away
        segments = skill.get("project") or here, domain if is_usable else skill["name"]
        return "skill://" + "/".join(quote(segment, safe="", errors="replace") for segment in segments)

    return {address(skill): skill for skill in skills}


def read_address(folder: Path, uri: str) -> str:
    wanted = unquote(uri)
    for address, skill in addressed_skills(folder).items():
        for part in PARTS:
            if unquote(f"{address}/{part}") == wanted:
                return read_part(folder, skill["name"], part)
    raise InputError(f"There is no skill at {uri}. List the resources to see the addresses.")


def read_part(folder: Path, name: str, part: str) -> str:
    skill = show_skill(folder, name)
    return printable(f"{name} is withheld: {skill['withheld']}." if "withheld" in skill else skill[PARTS[part]])
