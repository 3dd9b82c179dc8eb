"""Count what waits for the person, and find what they left unfinished."""

from collections import Counter
from contextlib import suppress

from skillbank.api.compile.history import logs
from skillbank.api.compile.inbox import noted_logs, waiting
from skillbank.api.compile.mining import Miner, backlog, open_backlog
from skillbank.api.recall.notes import list_notes
from skillbank.api.recall.queries import list_skills
from skillbank.api.shapes import Json
from skillbank.bank.block.sync import plan_refresh
from skillbank.bank.inbox import HandedIn, Noted, Proposed
from skillbank.bank.setup.agents import hooked_agents
from skillbank.bank.setup.hook import git_hook
from skillbank.bank.setup.merging import merge_driver
from skillbank.bank.setup.plan import FileEdit, Project
from skillbank.bank.store import Store
from skillbank.core.errors import SmbError


def status(store: Store) -> Json:
    entries, miner, found = waiting(store), Miner(store), logs(store.repository)
    noted = noted_logs(store, [entry for entry in entries if isinstance(entry, Noted)])
    mined = open_backlog(store, backlog(store), gate=None)
    return {
        "skills": len(store.documents()),
        "global_skills": len(list_skills(store.root, bank="global")),
        "restricted_skills": len(list_skills(store.root, bank="restricted")),
        "notes": dict(Counter(note["kind"] for note in list_notes(store.root))),
        "noted": len(miner.unread({log for log in noted.values() if log})),
        "proposed": sum(isinstance(entry, Proposed) for entry in entries),
        "handed_in": sum(isinstance(entry, HandedIn) for entry in entries),
        "lessons": len(mined.lessons),
        "candidates": len(mined.analysis.draft.candidates),
        "unmined": dict(Counter(found[log] for log in miner.unread(found))),
        "hooks": hooked_agents(store.root),
    }


def needs_init(store: Store) -> bool:
    """The commit hook and the merge driver tell, since each clone needs its own."""
    project = Project(store)
    return any(isinstance(step, FileEdit) for step in git_hook(project)) or any(merge_driver(project))


def unreadable_skills(store: Store) -> list[str]:
    """Those in which an agent finds no description. It is quicker to tell than by the validator."""
    return [name for name, skill in store.documents(elsewhere=True).items() if not skill.description]


def needs_sync(store: Store) -> bool:
    with suppress(SmbError):
        return bool(plan_refresh(store).change.paths)
    return True  # `smb sync` names the cause.
