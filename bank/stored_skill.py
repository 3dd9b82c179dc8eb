"""One skill and its location: a bank, or that bank's archive."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillbank.bank.store import Store
from skillbank.core.change import Change, below, within
from skillbank.core.document import SkillDocument
from skillbank.core.evidence import EVIDENCE_FOLDER
from skillbank.core.files import SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER, File, Files

ARCHIVE_FOLDER = ".agents/archive"
LOCATIONS = (*SKILL_HOMES, ARCHIVE_FOLDER)


@dataclass(frozen=True, eq=False)
class StoredSkill:
    store: Store
    name: str
    location: str = SKILLS_FOLDER

    @property
    def folder(self) -> str:
        return f"{self.location}/{self.name}"

    @property
    def path(self) -> Path:
        return self.store.root / self.folder

    @property
    def is_learned(self) -> bool:
        return (self.path / EVIDENCE_FOLDER).is_dir()

    @property
    def archived(self) -> bool:
        return self.location == ARCHIVE_FOLDER

    @property
    def exists(self) -> bool:
        if self.is_elsewhere:
            return is_folder_name(self.name) and self.store.folder_of(self.name) == self.folder
        return is_folder_name(self.name) and (self.path / SKILL_FILE).is_file()

    @property
    def is_elsewhere(self) -> bool:
        """Whether it stands in one agent's own folder, such as `.claude/skills`."""
        return self.location in SKILL_HOMES[1:]

    @cached_property
    def files(self) -> dict[str, File]:
        """By their paths from the skill's folder."""
        return within(self.folder, self.store.folder(self.folder))

    @cached_property
    def document(self) -> SkillDocument:
        return SkillDocument.of(
            File((self.path / SKILL_FILE).read_bytes()), lambda: self.store.evidence_in(self.folder)
        )

    def becoming(self, files: Files, reason: str, subject: str | None = None) -> Change:
        return Change(self.name, below(self.folder, self.files), below(self.folder, files), reason, subject)


def is_folder_name(name: str) -> bool:
    return name not in ("", ".", "..") and set(name).isdisjoint("/\\\0")


def active_skill(store: Store, name: str) -> StoredSkill:
    """Where the skill stands, or would."""
    return StoredSkill(store, name, store.folder_of(name).rpartition("/")[0])


def stored_skills(store: Store, location: str = SKILLS_FOLDER) -> list[StoredSkill]:
    """A skill that stands elsewhere joins the bank with its first lesson."""
    if location in SKILL_HOMES[1:]:
        skills = (
            StoredSkill(store, name, location) for name, at in store.elsewhere().items() if at == f"{location}/{name}"
        )
        return [skill for skill in skills if skill.is_learned]
    return [
        StoredSkill(store, path.parent.name, location)
        for path in sorted((store.root / location).glob(f"*/{SKILL_FILE}"))
    ]
