"""What `smb init` offers in one repository."""

from collections.abc import Sequence
from dataclasses import replace

from skillbank.api.compile.history import logs
from skillbank.api.proposal import Proposal
from skillbank.bank.block.carry import files_with_block
from skillbank.bank.block.readers import AGENTS_FILE, TITLES, agents_in
from skillbank.bank.git import ask_git
from skillbank.bank.setup.agents import hook_files
from skillbank.bank.setup.plan import Edit, Note, Project
from skillbank.bank.setup.skill import own_skill
from skillbank.bank.setup.steps import ATTRIBUTES, PLACEHOLDER, WORKFLOW, plan
from skillbank.bank.store import Store
from skillbank.bank.stored_skill import ARCHIVE_FOLDER, StoredSkill
from skillbank.core.change import skill_folder
from skillbank.core.files import CLAUDE_SKILLS_FOLDER, OWN_SKILL, SKILL_FILE


def agents_in_use(store: Store) -> list[str]:
    """Those that have files in the repository, or conversations about it on this machine."""
    logged = set(logs(store.repository).values())
    found = agents_in(store.root)
    return [agent for agent, title in TITLES.items() if agent in found or title in logged]


def plan_setup(
    store: Store, source: str | None, named: Sequence[str], *, recall: bool, commit_skill: bool
) -> tuple[list[Edit], Proposal | None, list[Note]]:
    """The edits, the "bank this" skill, and what the person should know."""
    agents = tuple(named or agents_in_use(store))
    wants_skill = commit_skill or (agents and not StoredSkill(store, OWN_SKILL, ARCHIVE_FOLDER).exists)
    skill = own_skill(store, agents) if wants_skill else None
    edits, notes = plan(Project(store, source, agents, bool(named), recall, skill))
    if not agents:
        notes.append(Note("No sign of a coding agent was found, so none gets hooks. Name yours with --agent."))
    return edits, Proposal(replace(store, commit=commit_skill), skill) if skill else None, notes


def uncommitted_setup(store: Store) -> list[str]:
    """The files of a set-up that no commit has yet. The workflow and the skill tell, since only `init` makes them."""
    own = [WORKFLOW, f"{skill_folder(OWN_SKILL)}/{SKILL_FILE}"]
    if all(ask_git(store.root, "rev-parse", "--verify", f"HEAD:{path}") for path in store.repository.uncommitted(own)):
        return []
    for_agents = [*hook_files(store.root), f"{CLAUDE_SKILLS_FOLDER}/{OWN_SKILL}", *files_with_block(store)]
    return store.repository.uncommitted([*own, ATTRIBUTES, PLACEHOLDER, AGENTS_FILE, *for_agents])
