"""What importing a source would do to the bank."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from skillbank.bank.claude_link import claude_link
from skillbank.bank.origins import origin_file
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, StoredSkill
from skillbank.core.change import Change, below, skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER, Files, is_clutter
from skillbank.core.names import NAME_LENGTH, slug
from skillbank.core.standalone import block_rules
from skillbank.core.text import plural
from skillbank.ship.manifest import skill_digest
from skillbank.ship.recognition import imported_from, is_copy
from skillbank.ship.sources import Source, require_no_link
from skillbank.validator.policy import Policy
from skillbank.validator.surroundings import Surroundings

Choice = Literal["keep", "replace", "both"]
OnClash = Callable[[Change], Choice | None]
"""Given the change that would replace the bank's own skill. None leaves the clash open."""

_SUFFIX = "-imported"


@dataclass
class ImportPlan:
    changes: list[Change] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)
    """Those for which no choice was made."""
    notes: list[str] = field(default_factory=list)


def plan_import(source: Source, store: Store, names: Sequence[str], on_clash: OnClash) -> ImportPlan:
    plan = ImportPlan()
    folders = _named(source, plan.notes)
    offered = {name: source.skills[folder] for name, folder in folders.items()}
    if unknown := min(set(names) - set(offered), default=None):
        lack = f"has archived {unknown}" if unknown in source.archived else f"has no skill named {unknown}"
        raise InputError(f"{source.origin} {lack}. It has: {', '.join(offered)}.")
    bank = _Bank(store, source, offered)
    for name in dict.fromkeys(names or offered):
        require_no_link(folders[name], files := offered[name])
        if bank.has_archived(name, files):
            plan.notes.append(f"{name} is archived here, so it is not imported. `smb restore {name}` brings it back.")
            continue
        if bank.has_imported(_other_name(name)) and _other_name(name) not in offered:
            name, files = _renamed(name, files)
        state, change = bank.compare(name, files)
        choice = on_clash(change) if state == "clash" else None
        if choice == "both" and _other_name(name) not in offered:
            state, change = bank.compare(*_renamed(name, files))
        if state == "new" or choice == "replace":
            plan.changes.append(change)
        elif state == "same":
            plan.unchanged.append(change.name)
        elif choice == "keep":
            plan.notes.append(f"Kept your own {name}.")
        else:
            plan.clashes.append(change.name)
    known = {*offered, *map(_other_name, offered)}
    gone = [name for name in bank.digests if name not in known and bank.has_imported(name)]
    plan.notes += [f"{name} is no longer in {source.origin}. `smb archive {name}` retires it here." for name in gone]
    return plan


def import_subject(changes: Sequence[Change]) -> str:
    return f"feat(skills): import {changes[0].name if len(changes) == 1 else plural(len(changes), 'skill')}"


class _Bank:
    def __init__(self, store: Store, source: Source, offered: Mapping[str, Files]) -> None:
        self.store, self.source = store, source
        self.links = Surroundings().needs_claude_links(store.root, Policy(store.root).claude_links)
        self.digests: dict[str, set[str]] = {}
        """For each name, the versions that came from this source. Without its record, a skill counts as a clash."""
        for name, record in imported_from(source, offered, store):
            self.digests.setdefault(name, set()).add(str(record.get("digest")))

    def has_imported(self, name: str) -> bool:
        return name in self.digests and self.store.file(f"{skill_folder(name)}/{SKILL_FILE}") is not None

    def has_archived(self, name: str, files: Files) -> bool:
        """Whether it is this very skill that the person put away, and not another of its name."""
        archived = StoredSkill(self.store, name, ARCHIVE_FOLDER)
        is_away = archived.exists and not StoredSkill(self.store, name).exists
        return is_away and (name in self.digests or is_copy(name, archived.files, files))

    def compare(self, name: str, files: Files) -> tuple[Literal["new", "same", "clash"], Change]:
        """An update is `new` only if the bank's copy is, unedited, one that came from this source."""
        before = self.store.skill(name)
        own = {path: file for path, file in within(skill_folder(name), before).items() if not is_clutter(path)}
        change, taken = self._change(name, files, before), self.digests.get(name, set())
        if own and is_copy(name, own, files):
            return "same", change
        if not own or skill_digest(own) in taken:
            return "new", change
        return "same" if skill_digest(files) in taken else "clash", change

    def _change(self, name: str, files: Files, before: Files) -> Change:
        source, digest = self.source, skill_digest(files)
        about = {"origin": source.origin, "location": source.location, "revision": source.revision, "digest": digest}
        rules = [rule.digest for rule in block_rules(SkillDocument.among(files))]
        record = origin_file(name, **about, **{"bank": source.bank} if source.bank else {}, rules=rules)
        after = {
            **{path: file for path, file in before.items() if is_clutter(path)},
            **below(skill_folder(name), files),
            **{path: file for path, file in record.items() if not self.store.file(path)},
            **(claude_link(self.store, name) if self.links else {}),
        }
        trailers = (("Smb-Origin", source.origin), *[("Smb-Revision", source.revision or "")] * bool(source.revision))
        return Change(name, before, after, f"Imported from {source.origin}.", trailers=trailers)


def _named(source: Source, notes: list[str]) -> dict[str, str]:
    """Each skill's folder by the skill's own name: a download or a repository often gives the folder another."""
    skills: dict[str, str] = {}
    for folder in sorted(source.skills, key=lambda folder: (SKILLS_FOLDER not in folder, folder.count("/"), folder)):
        files = source.skills[folder]
        name = SkillDocument.among(files).fields.get("name")
        if not (isinstance(name, str) and re.fullmatch(rf"\w[\w-]{{0,{NAME_LENGTH - 1}}}", name)):
            name = slug(PurePosixPath(folder).name or source.origin) or "unnamed"
        if source.skills[skills.setdefault(name, folder)] != files:
            notes.append(f"Passed over {folder}: another skill in {source.origin} is also named {name}.")
    return dict(sorted(skills.items()))


def _other_name(name: str) -> str:
    return name[: NAME_LENGTH - len(_SUFFIX)].rstrip("-") + _SUFFIX


def _renamed(name: str, files: Files) -> tuple[str, Files]:
    document = SkillDocument.among(files)
    if "name" in document.fields:
        data = document.with_field("name", value=_other_name(name)).data
        files = {**files, SKILL_FILE: replace(files[SKILL_FILE], data=data)}
    return _other_name(name), files
