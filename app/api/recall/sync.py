"""The edits that bring agents' instruction files into step with the project's bank."""

from collections.abc import Sequence
from pathlib import Path

from skillbank.api.recall.library import Reader
from skillbank.bank.repository import Repository
from skillbank.bank.setup.plan import FileEdit
from skillbank.core.change import Change
from skillbank.core.errors import InputError
from skillbank.core.files import File
from skillbank.router.block import managed_block, with_block
from skillbank.router.card import Card
from skillbank.router.library import Library
from skillbank.router.scope import Scope

TARGETS = {
    "agents": "AGENTS.md",
    "claude": "CLAUDE.md",
    "cursor": ".cursor/rules/smb.mdc",
    "copilot": ".github/copilot-instructions.md",
}
_NEW_CURSOR_RULE = b"---\ndescription: Pinned rules and skills\nalwaysApply: true\n---\n"


def plan_sync(folder: Path, targets: Sequence[str] = ()) -> Change:
    """With no target: each file that is there, or else `AGENTS.md`. Paths start at the repository's top."""
    root = Repository.containing(folder).root
    in_use = [name for name, path in TARGETS.items() if (root / path).exists()]
    block, before, after = Reader(folder).ask(_block), {}, {}
    for target in targets or in_use or ["agents"]:
        real = (root / TARGETS[target]).resolve()  # CLAUDE.md is often a link to AGENTS.md
        if not real.is_relative_to(root) or ".git" in real.relative_to(root).parts:
            raise InputError(f"{TARGETS[target]} leads out of the work tree, to {real}. Name the other targets.")
        path, data = real.relative_to(root).as_posix(), _NEW_CURSOR_RULE if target == "cursor" else b""
        if real.exists():
            data = real.read_bytes()
            before[path] = File(data)
        try:
            after[path] = File(with_block(data.decode(), block, path).encode())
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8. Save it as UTF-8 and try again.") from error
    return Change("", before, after, "Sync instruction files.")


def apply_sync(folder: Path, change: Change) -> None:
    root = Repository.containing(folder).root
    for path in change.paths:
        if (File((root / path).read_bytes()) if (root / path).exists() else None) != change.before.get(path):
            raise InputError(f"{path} changed after the diff was shown, so nothing was written. Run `smb sync` again.")
    for path in change.paths:
        FileEdit(root / path, change.after[path], change.reason).apply()


def _block(library: Library) -> str:
    # The whole team reads these files, so the gate is asked again, for nobody in particular.
    shared = [card for card in library.skills("project") if isinstance(card, Card) and not Scope().denial(card)]
    return managed_block(sorted(shared, key=lambda card: -round(library.utility(card), 1)))
