"""Make an export in memory, and validate the bytes that will be written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from skillbank.bank.store import Store
from skillbank.core.change import below, skill_folder
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.files import SKILL_FILE, File, Files, json_file
from skillbank.core.settings import parse_toml
from skillbank.core.text import plural
from skillbank.ship.archive import zipped
from skillbank.ship.cases import eval_cases
from skillbank.ship.claude_ai import uploadable
from skillbank.ship.committed import Committed, read_committed
from skillbank.ship.pages import pages
from skillbank.ship.runner import EVALS_FILE, mentions
from skillbank.ship.scrub import Redactor
from skillbank.validator.gate import validate
from skillbank.validator.policy import WAIVERS_FILE, Policy
from skillbank.validator.report import Report
from skillbank.validator.skill import Skill
from skillbank.validator.surroundings import Surroundings

Target = Literal["repo", "claude-ai"]

TOP_FOLDER = "skill-bank"


@dataclass(frozen=True)
class Export:
    target: Target
    commit: str
    files: Files
    """A repository's files or, for claude.ai, a zip for each skill. Empty if the gate blocked a skill."""
    reports: Sequence[Report]
    redacted: Sequence[str]
    """`path:line` of each place."""
    notes: Sequence[str]

    @property
    def blocked(self) -> bool:
        return not all(report.ok for report in self.reports)

    def zip(self) -> bytes:
        if self.blocked:
            raise InputError("The gate found an error, so there is nothing to export.")
        if self.target == "repo":
            return zipped(below(TOP_FOLDER, self.files))
        if len(self.files) > 1:
            raise InputError("claude.ai takes one zip a skill. Give -o a folder, or name one skill.")
        return next(iter(self.files.values())).data


def build_export(store: Store, names: Sequence[str] = (), *, quotes: bool = False, target: Target = "repo") -> Export:
    bank, redactor = read_committed(store), Redactor()
    restricted = _restricted(bank, store)
    skills: dict[str, Files] = {}
    cases, notes = {}, []
    for name in _chosen(bank, restricted, names):
        skills[name] = own = redactor.skill(name, bank.skills[name], quotes=quotes)
        try:
            evals = eval_cases(name, own)
        except InputError as error:
            notes.append(f"{error}. It is exported as it is.")
            continue
        cases[name] = evals["evals"]
        if any(case.get("derived") for case in cases[name]):  # else the author's file stays as it was saved
            skills[name] = {**own, EVALS_FILE: json_file(evals)}
    notes += _notes(bank, skills, restricted, everything=not names)
    if target == "claude-ai":
        for name, own in skills.items():
            skills[name], moved = uploadable(own)
            notes += [f"{name}: moved {', '.join(moved)} under metadata, as claude.ai refuses it."] * bool(moved)
    files = {path: file for name, own in skills.items() for path, file in below(skill_folder(name), own).items()}
    reports = _validate(store.root, skills, {**files, WAIVERS_FILE: File(bank.waivers)}, target)
    notes += [f"The waiver for {name} stays here: whoever takes it decides again." for name in _waived(bank, skills)]
    if not all(report.ok for report in reports):
        files = {}
    elif target == "claude-ai":
        files = {f"{name}.zip": File(zipped(below(name, own))) for name, own in skills.items()}
    else:
        files |= pages(bank, skills, cases, reports)
    return Export(target, bank.commit, files, reports, redactor.places, notes)


def _restricted(bank: Committed, store: Store) -> set[str]:
    """A mark that is not yet committed counts too."""
    files = [(name, own[SKILL_FILE]) for name, own in bank.skills.items()]
    files += [(name, file) for name in bank.edited if (file := store.file(f"{skill_folder(name)}/{SKILL_FILE}"))]
    return {name for name, file in files if SkillDocument.of(file).is_restricted}


def _chosen(bank: Committed, restricted: set[str], names: Sequence[str]) -> list[str]:
    for name in names:
        if name in restricted:
            raise InputError(f"{name} is restricted, and is never exported.")
        if name not in bank.skills:
            hint = "Commit it first." if name in bank.edited else "Your personal skills are not exported with it."
            raise InputError(f"This repository has no committed skill named {name}. {hint}")
    if chosen := sorted(set(names or bank.skills) - restricted):
        return chosen
    raise InputError("There is nothing to export: .agents/skills holds no committed skill that is not restricted.")


def _notes(bank: Committed, skills: Mapping[str, Files], restricted: set[str], everything: bool) -> Iterator[str]:
    if edited := [name for name in bank.edited if everything or name in skills]:
        yield f"The export is of commit {bank.commit[:7]}, without the uncommitted edits to {', '.join(edited)}."
    if everything and restricted:
        yield f"Left out {plural(len(restricted), 'restricted skill')}."
    if everything and bank.linked:
        yield f"Left out what is only a link: {', '.join(bank.linked)}."
    for hidden in sorted(restricted):
        for name, files in skills.items():
            texts = (file.data.decode(errors="replace") for file in files.values() if hidden.encode() in file.data)
            if any(mentions(text, hidden) for text in texts):
                yield f"{name} names the restricted skill {hidden} in its own text. Check that before you share it."


def _waived(bank: Committed, skills: Mapping[str, Files]) -> list[str]:
    folders = {Path(entry["skill"]) for entry in parse_toml(bank.waivers, "waivers", WAIVERS_FILE).get("waiver", [])}
    return [name for name in skills if Path(skill_folder(name)) in folders]


def _validate(root: Path, skills: Mapping[str, Files], files: Files, target: Target) -> list[Report]:
    """Validate without the rest of this repository, but for its waivers."""
    policy = Policy(root, read=lambda path: files[path].data if path in files else None)
    return validate(
        [Skill(root / skill_folder(name), own) for name, own in skills.items()],
        policy=replace(policy, targets=["claude-ai"]) if target == "claude-ai" else policy,
        surroundings=Surroundings(
            lambda path: path.is_relative_to(root) and path.relative_to(root).as_posix() in files, in_place=False
        ),
        use_cache=True,
    )
