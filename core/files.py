"""Files held in memory, so that the bytes validated are the bytes committed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

SKILLS_FOLDER = ".agents/skills"
CLAUDE_SKILLS_FOLDER = ".claude/skills"
SKILL_HOMES = (SKILLS_FOLDER, CLAUDE_SKILLS_FOLDER, ".github/skills")
"""Where a project's skills stand. New ones go into the first, and the others are updated where they are."""
SKILL_FILE = "SKILL.md"
SENSITIVITIES = ("public", "internal", "restricted")
OWN_SKILL = "memory-bank"
"""The skill by which an agent answers "bank this"."""


class Mode(IntEnum):
    """The file modes that git stores."""

    REGULAR = 0o100644
    EXECUTABLE = 0o100755
    LINK = 0o120000


@dataclass(frozen=True)
class File:
    """A file's content, or the target of a symbolic link."""

    data: bytes
    mode: Mode = Mode.REGULAR


Files = Mapping[str, File]
"""Files by relative path, with forward slashes."""
Edits = Mapping[str, File | None]
"""New content by path; None deletes."""


def json_file(content: Mapping[str, object]) -> File:
    return File(f"{json.dumps(content, indent=2, ensure_ascii=False)}\n".encode(errors="backslashreplace"))


def is_clutter(path: str) -> bool:
    """Whether tools left the file, as with `.DS_Store`. Such files are not exported, imported or merged."""
    return not {".git", ".DS_Store", "__MACOSX", "__pycache__"}.isdisjoint(path.split("/"))
