"""Find skills in whichever bank holds them, behind the scope gate."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from skillbank.api.recall.library import Reader
from skillbank.bank.banks import BankName, bank_tops, existing_banks, open_bank
from skillbank.bank.repository import Repository
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, LOCATIONS, StoredSkill, stored_skills
from skillbank.core.change import Change
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import SENSITIVITIES, SKILL_FILE, SKILL_HOMES, SKILLS_FOLDER
from skillbank.router.reading import scope_card


class Banks:
    """The banks that serve a folder. `clearance` is the person's to give: never take it from an agent."""

    def __init__(self, folder: Path, *, clearance: bool = False, commit: bool = True, dry_run: bool = False) -> None:
        self.folder, self._commit, self._dry_run = folder, commit, dry_run
        self.reader = Reader(folder, clearance)

    @cached_property
    def stores(self) -> dict[BankName, Store]:
        """Nearest first, and only to read from."""
        # With none, `containing` says that there is no repository.
        return existing_banks(self.folder) or {"project": Store(Repository.containing(self.folder))}

    def bank_of(self, store: Store) -> BankName:
        return next(bank for bank, top in bank_tops(self.folder).items() if top == store.root)

    def target(self, store: Store) -> Store:
        """The store that a change is prepared for. A dry run gives no personal bank a repository."""
        return store if self._dry_run else self.writable(store)

    def writable(self, store: Store) -> Store:
        return open_bank(self.folder, self.bank_of(store), commit=self._commit)

    def denial(self, store: Store, name: str, document: SkillDocument) -> str | None:
        return self.reader.scope.denial(scope_card(self.bank_of(store), name, document))

    def change_denial(self, store: Store, change: Change) -> str | None:
        """A diff shows the lines around it, so each skill that it touches must pass the gate."""
        for path, file in change.before.items():
            parts = path.split("/")  # .agents, a location, a name, a file
            if parts[3:] == [SKILL_FILE] and (reason := self.denial(store, parts[2], SkillDocument.of(file))):
                return reason
        return None

    def locate(self, name: str, locations: Sequence[str] = SKILL_HOMES) -> StoredSkill:
        """The nearest skill of this name. It has not passed the gate, so nothing of it may be shown."""
        places = [StoredSkill(store, name, location) for store in self.stores.values() for location in LOCATIONS]
        if found := next((place for place in places if place.location in locations and place.exists), None):
            return found
        if elsewhere := next((place for place in places if place.exists), None):
            state = f"is archived. `smb restore {name}` brings it back" if elsewhere.archived else "is not archived"
            raise InputError(f"{name} {state}.")
        names = [
            skill.name
            for store in self.stores.values()
            for location in locations
            for skill in stored_skills(store, location)
        ]
        if near := get_close_matches(name.lower(), names, 1):
            raise InputError(f"There is no skill named {name!r}. Did you mean {near[0]}?")
        if SKILLS_FOLDER not in locations:
            raise InputError(f"There is no skill named {name!r} in {ARCHIVE_FOLDER}.")
        raise InputError(f"There is no skill named {name!r}. `smb list` shows the names.")

    def skill(self, name: str, locations: Sequence[str] = SKILL_HOMES) -> StoredSkill:
        """As `locate`, for a skill whose content will be shown."""
        skill = self.locate(name, locations)
        self.require_allowed(skill.store, name, skill.document)
        return skill

    def require_allowed(self, store: Store, name: str, document: SkillDocument) -> None:
        if reason := self.denial(store, name, document):
            is_faulty = not document.fields or document.label("sensitivity").lower() not in ("", *SENSITIVITIES)
            remedy = f" `smb validate` shows what to mend in its {SKILL_FILE}." if is_faulty else ""
            raise InputError(f"{name} is withheld: {reason}.{remedy}")

    def nearest(self) -> list[StoredSkill]:
        """The skills of the project or, outside one, of the global bank."""
        return [skill for skill in self.skills() if skill.store is next(iter(self.stores.values()))]

    def skills(self, name: str | None = None, locations: Sequence[str] = SKILL_HOMES) -> list[StoredSkill]:
        """The named skill, or all that the gate lets through."""
        if name is not None:
            return [self.skill(name, locations)]
        found = (
            skill
            for location in locations
            for store in self.stores.values()
            for skill in stored_skills(store, location)
        )
        return [skill for skill in found if not self.denial(skill.store, skill.name, skill.document)]
