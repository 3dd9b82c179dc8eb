"""Assess, archive, restore, merge, edit, forget and revert.

Each function returns a `Proposal` and writes nothing. A caller shows or queues its `change`, or hands it to `put`.
"""

from collections.abc import Sequence
from dataclasses import replace

from skillbank.api.arrivals import Arrivals
from skillbank.api.govern.admission import held_after_merge
from skillbank.api.proposal import Proposal
from skillbank.api.skill_lookup import Banks
from skillbank.bank.delta import with_next_version
from skillbank.bank.history import SHALLOW, Commit, History, events_added
from skillbank.bank.ledger import PULL, read_events, standing
from skillbank.bank.ledger_changes import assessment, recorded
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, LOCATIONS, StoredSkill, active_skill
from skillbank.compiler.upkeep.editing import with_document
from skillbank.compiler.upkeep.forgetting import forgotten
from skillbank.compiler.upkeep.merging import merged, renamed_to, spare_place
from skillbank.compiler.upkeep.reverting import reverted
from skillbank.compiler.upkeep.rules import find_rules
from skillbank.core.change import Change, below, within
from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError, RepositoryError
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER, File, Files
from skillbank.core.pair import Choose, ask_nobody
from skillbank.core.text import plural, shorten

_LISTED = 20


def assess(banks: Banks, name: str, verdict: str | int, note: str = "", *, words: Sequence[str] = ()) -> Proposal:
    """`verdict` is accepted, ignored, corrected, or a rating from 0 to 100. The change tells nothing of the skill."""
    kind = str(verdict).strip().lower()
    rating = int(kind) if kind.isdecimal() and len(kind) <= 3 and int(kind) <= 100 else None
    if rating is None and kind not in PULL.keys() - {"rated"}:
        raise InputError(f"{kind!r} is no assessment. Say accepted, ignored, corrected, or a number from 0 to 100.")
    store = banks.target(banks.locate(name).store)
    return Proposal(store, assessment(store, name, kind if rating is None else "rated", rating, note, words))


def archive(banks: Banks, name: str, note: str = "") -> Proposal:
    skill = _movable(banks.skill(name))
    place, notes = replace(skill, location=ARCHIVE_FOLDER), []
    moves = [(skill, {}), (place, skill.files)]
    if place.files:
        moves.append((spare := spare_place(place), place.files))
        notes.append(f"The {name} that was archived before becomes {spare.name}.")
    change = _change(name, moves, note or "No agent loads it from the archive.", f"chore(skills): archive {name}")
    return _recorded(banks, skill.store, change, notes, "archived", note=note)


def restore(banks: Banks, name: str, choose: Choose = ask_nobody) -> Proposal:
    """If a skill of that name has been learned since, the two become one."""
    archived = banks.skill(name, [ARCHIVE_FOLDER])
    place = active_skill(archived.store, name)
    if place.exists:
        files, notes, pairs = merged(archived, banks.skill(name), choose)
        notes.insert(0, f"There is a newer {name}, so the archived one is merged into it.")
    else:
        is_named_right = archived.document.fields.get("name") == name
        files = {**place.files, **(archived.files if is_named_right else renamed_to(name, archived.files))}
        notes, pairs = [], []
    change = _change(name, [(archived, {}), (place, files)], "Back from the archive.", f"chore(skills): restore {name}")
    if not place.exists:
        change, pairs = Arrivals(banks, archived.store, {name}).meet(change, choose)
    return replace(_recorded(banks, archived.store, with_next_version(change), notes, "restored"), pairs=pairs)


def merge(banks: Banks, source: str, target: str, choose: Choose = ask_nobody) -> Proposal:
    """All of `source` goes into `target`, with its evidence, its other files and its assessments."""
    theirs, ours = _movable(banks.skill(source)), banks.skill(target)
    files, notes, pairs = merged(theirs, ours, choose)
    subject = f"refactor(skills): merge {source} into {target}"
    change = _change(target, [(theirs, {}), (ours, files)], f"{target} takes in {source}.", subject)
    change = replace(change, after={**change.after, **held_after_merge(theirs, ours, files)})
    proposal = _recorded(banks, ours.store, with_next_version(change), notes, "merged", name=source, into=target)
    return replace(proposal, pairs=pairs)


def edit(banks: Banks, skill: StoredSkill, data: bytes) -> Proposal:
    """`data` is the new `SKILL.md` of a skill that came from `banks.skill`."""
    return rewrite(banks, skill, with_document(skill.files, SkillDocument.of(File(data))), "Edited by hand.")


def rewrite(banks: Banks, skill: StoredSkill, files: Files, reason: str, subject: str | None = None) -> Proposal:
    return Proposal(banks.target(skill.store), with_next_version(skill.becoming(files, reason, subject)))


def forget(banks: Banks, text: str, skill: str | None = None) -> Proposal:
    """Raises, and lists them, if `text` matches several rules."""
    rules = find_rules(text, banks.skills(skill, LOCATIONS))
    if not rules:
        raise InputError(f"No rule matches {text!r}.")
    if len(rules) > 1:
        listed = "".join(f"\n  {rule.skill.name}: {shorten(rule.text, 200)}" for rule in rules[:_LISTED])
        raise InputError(f"{plural(len(rules), 'rule')} match. Give more of the text, or --name NAME.{listed}")
    change, notes = forgotten(rules[0])
    return _recorded(banks, rules[0].skill.store, change, notes, "forgotten")


def revert(banks: Banks, target: str | None = None) -> Proposal:
    """`target` is a commit, or a skill for its latest change. With none, the latest change to the nearest bank."""
    store, commit = _commit_to_revert(banks, target)
    history = History(store)
    old, new = history.sides(commit, commit.skills)
    places = (StoredSkill(store, name, location) for location in LOCATIONS for name in commit.skills)
    skills = [place for place in places if within(place.folder, old) != within(place.folder, new)]
    moves, notes = [], []
    for skill in skills:
        sides = within(skill.folder, old), within(skill.folder, new)
        for files in (*sides, skill.files):
            if SKILL_FILE in files:
                banks.require_allowed(store, skill.name, SkillDocument.among(files))
        earlier, remarks = reverted(skill, *sides, moved=any(other.archived for other in skills) and len(skills) > 1)
        moves.append((skill, earlier))
        notes += remarks
    events = events_added(old, new)
    if not events and all(skill.files == files for skill, files in moves):
        raise InputError(" ".join([f"Nothing of {commit.hash[:7]} is left to revert.", *notes]))
    name = (events[0].into or events[0].skill) if events else skills[0].name
    change = _change(name, moves, f"This reverts commit {commit.hash}.", f"revert: {commit.subject}")
    notes.insert(0, f"Reverts {commit.hash[:7]}, {commit.subject}.")
    undoes = [commit.hash, *(event.id for event in events)]
    return _recorded(banks, store, change, notes, "reverted", undoes=undoes)


def _movable(skill: StoredSkill) -> StoredSkill:
    if skill.is_elsewhere:
        raise InputError(f"{skill.name} stands in {skill.location}, and smb removes skills only from {SKILLS_FOLDER}.")
    return skill


def _commit_to_revert(banks: Banks, target: str | None) -> tuple[Store, Commit]:
    for store in banks.stores.values():
        history, events = History(store), read_events(store.root)
        undone = {name for event in standing(events) for name in event.undoes}
        # With no commit named, each revert goes one step further back, and so passes over the reverts before it.
        reverts = {event.path for event in events if event.undoes}
        commits = history.commits() if target is None else history.of_skill(target, events)
        commit = next((c for c in commits if c.hash not in undone and reverts.isdisjoint(c.paths)), None)
        if target and not commits and (commit := history.find(target)) and commit.hash in undone:
            raise InputError(f"{commit.hash[:7]} was reverted already.")
        if commit:
            return store, commit
        if history.is_cut:
            raise RepositoryError(f"Nothing was reverted. {SHALLOW}")
        if target is None or commits:
            raise InputError("There is no change left to revert.")
    raise InputError(f"{target!r} is neither a skill nor a commit that changed one. `smb log` lists those.")


def _change(name: str, moves: Sequence[tuple[StoredSkill, Files]], reason: str, subject: str) -> Change:
    """Each folder gets the files that it is paired with."""
    before = {path: file for skill, _ in moves for path, file in below(skill.folder, skill.files).items()}
    after = {path: file for skill, files in moves for path, file in below(skill.folder, files).items()}
    return Change(name, before, after, reason, subject)


def _recorded(
    banks: Banks, store: Store, change: Change, notes: Sequence[str], kind: str, **details: object
) -> Proposal:
    store = banks.target(store)
    return Proposal(store, recorded(change, store, kind, **details), notes)
