"""Hold the rules of skills that enter a bank whole, by an import or a restore, against its other skills."""

from collections.abc import Container
from dataclasses import replace

from skillbank.api.skill_lookup import Banks
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import stored_skills
from skillbank.compiler.compare.likeness import Lookalikes
from skillbank.compiler.upkeep.editing import pruned, pruning_change
from skillbank.compiler.upkeep.pairs import meetings, rules_in, settle
from skillbank.core.change import Change, joined, skill_folder, within
from skillbank.core.document import SkillDocument
from skillbank.core.files import OWN_SKILL
from skillbank.core.pair import Choose, Pair


class Arrivals:
    def __init__(self, banks: Banks, store: Store, arriving: Container[str]) -> None:
        """`arriving` names the skills that come together, which are not held against each other."""
        others = (skill for skill in stored_skills(store) if skill.name not in arriving and skill.name != OWN_SKILL)
        self._own = {skill.folder: skill for skill in others if not banks.denial(store, skill.name, skill.document)}
        rules = (rule for folder, skill in self._own.items() for rule in rules_in(folder, skill.document))
        self._index = Lookalikes((rule.text, rule) for rule in rules)
        # Each change may be approved or declined alone, so only one of them may alter any one skill of the bank.
        self._altered: set[str] = set()

    def meet(self, change: Change, choose: Choose) -> tuple[Change, list[Pair]]:
        """The change that brings in a skill, with the person's choices carried out."""
        folder = skill_folder(change.name)
        found = list(meetings(rules_in(folder, SkillDocument.among(within(folder, change.after))), self._index))
        arrived, met = within(folder, change.after), {old.folder: self._own[old.folder] for _, old in found}
        before = {folder: arrived, **{path: skill.files for path, skill in met.items()}}
        after, pairs = settle(before, found, choose, move_evidence=False, fixed=self._altered)
        edits = [pruning_change(skill, after[path], "") for path, skill in met.items() if after[path] != skill.files]
        self._altered |= {skill_folder(edit.name) for edit in edits}
        files = arrived if after[folder] == arrived else pruned(arrived, after[folder]) or after[folder]
        whole = joined([change.with_skill_files(files), *edits])
        return replace(whole, name=change.name), pairs
