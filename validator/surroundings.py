"""What lies around a skill: the rest of its repository, and the folders in which agents look."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from skillbank.core.files import CLAUDE_SKILLS_FOLDER, SKILL_FILE, SKILLS_FOLDER
from skillbank.core.finding import Finding
from skillbank.core.places import find_root
from skillbank.core.settings import LinkSetting
from skillbank.validator.catalogue import finding
from skillbank.validator.skill import Skill


@dataclass(frozen=True)
class Surroundings:
    """The disk, or a tree in git. `in_place` is false for skills that are not written there yet."""

    exists: Callable[[Path], bool] = os.path.exists
    in_place: bool = True
    others: Iterable[Skill] = ()
    """The SKILL.md of each skill that is not being checked, to compare names and descriptions with."""

    def standing(self, folder: Path, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Leaves out the findings about a path that is there after all, outside the skill."""

        def is_outside(path: str) -> bool:
            base = find_root(folder) if path.startswith("/") else folder
            full = os.path.normpath(f"{base}/{path}")
            return (
                base is not None and not f"{full}{os.sep}".startswith(f"{folder}{os.sep}") and self.exists(Path(full))
            )

        return (found for found in findings if not any(map(is_outside, found.unless)))

    def needs_claude_links(self, top: Path, setting: LinkSetting) -> bool:
        if setting == "auto":
            return self.exists(top / ".claude") or self.exists(top / "CLAUDE.md")
        return setting == "always"

    def placement(self, folder: Path, setting: LinkSetting) -> Iterator[Finding]:
        """Agents that will not find the skill."""
        if not self.in_place:
            return
        top = folder.parent.parent.parent
        if folder.parent == top / SKILLS_FOLDER:
            link = f"{CLAUDE_SKILLS_FOLDER}/{folder.name}"
            if self.needs_claude_links(top, setting) and not self.exists(top / link / SKILL_FILE):
                yield finding(
                    "hidden-from-claude-code", f"Claude Code cannot see this skill: {link} does not lead to it."
                )
        elif any(above.parts[-2:] in ((".agents", "skills"), (".gemini", "skills")) for above in folder.parents):
            yield finding("nested-too-deep", "Gemini CLI looks only one level below the skills folder.")


NOT_YET_WRITTEN = Surroundings(in_place=False)
