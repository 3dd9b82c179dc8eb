"""The step of `smb init` that puts the gate before each commit, beside whatever hooks are already there."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from skillbank.bank.repository import OUR_HOOK
from skillbank.bank.setup.plan import IF_INSTALLED, FileEdit, Note, Project
from skillbank.core.files import File, Mode
from skillbank.core.templating import render, template_text

HOOKS = {"pre-commit": "each commit", "pre-merge-commit": "a merge commit"}
FRAMEWORK_CONFIG = ".pre-commit-config.yaml"
COMMAND = "smb validate --staged"

_CALLS_THE_GATE = re.compile(rb"^[^#\n]*(?:smb validate|id: *[\"']?smb-validate)", re.M)
_REPOS = re.compile(r"^repos:[ \t]*(?:\[\][ \t]*)?(?:#.*)?\r?\n(?=(?:[ \t]*(?:#.*)?\r?\n)*( *)-)?", re.M)


def git_hook(project: Project) -> Iterator[FileEdit | Note]:
    hooks = project.store.repository.hooks_dir
    if (project.root / FRAMEWORK_CONFIG).is_file():
        yield from _framework(project.root / FRAMEWORK_CONFIG, hooks)
    elif hooks.parts[-2:] == (".husky", "_"):
        yield from (edit for name in HOOKS for edit in _husky(hooks.parent / name))
    elif hooks.exists() and not hooks.is_dir():
        yield Note(f"No hook is installed, because core.hooksPath is {hooks}, which switches hooks off.")
    else:
        yield from (edit for name in HOOKS for edit in _plain(project, hooks / name))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _plain(project: Project, hook: Path) -> Iterator[FileEdit | Note]:
    is_private = hook.is_relative_to(project.store.repository.common_dir)
    is_committed = hook.is_relative_to(project.root) and not is_private
    python = None if is_committed else shlex.quote(Path(sys.executable).as_posix())
    kept = hook.with_name(f"{hook.name}.before-smb")
    ours, found = render("pre-commit.j2", python=python, kept=kept.name).encode(), _content(hook)
    is_strangers = os.path.lexists(hook) and OUR_HOOK not in found
    if (found == ours and os.access(hook, os.X_OK)) or (is_strangers and _CALLS_THE_GATE.search(found)):
        return
    if is_strangers:
        # A hook that picks its job by its own name would stop working under another.
        if re.search(rb"basename.*\$\{?0|\$\{0##", found) or (os.path.lexists(kept) and _content(kept) != found):
            yield Note(f"{hook} cannot be moved aside safely. Add `{COMMAND}` to it yourself.")
            return
        file = File(found, Mode.EXECUTABLE if os.access(hook, os.X_OK) else Mode.REGULAR)
        if hook.is_symlink():
            file = File(os.fsencode(hook.readlink()), Mode.LINK)
        yield FileEdit(kept, file, "your present hook, which still runs first")
    shared = "" if is_private or is_committed else ", in every repository that uses this folder"
    yield FileEdit(hook, File(ours, Mode.EXECUTABLE), f"checks staged skills before {HOOKS[hook.name]}{shared}")


def _husky(script: Path) -> Iterator[FileEdit]:
    """Husky writes its hooks folder anew on each install, and runs this script from there."""
    found = _content(script)
    if not _CALLS_THE_GATE.search(found):
        text = (found.rstrip(b"\n") + b"\n" if found else b"") + f"{IF_INSTALLED}{COMMAND}\n".encode()
        mode = Mode.EXECUTABLE if os.access(script, os.X_OK) else Mode.REGULAR
        yield FileEdit(script.resolve(), File(text, mode), f"adds `{COMMAND}` to Husky's hook")


def _framework(config: Path, hooks: Path) -> Iterator[FileEdit | Note]:
    found = config.read_bytes()
    if not _CALLS_THE_GATE.search(found):
        if text := _with_our_entry(found.decode(errors="surrogateescape")):
            yield FileEdit(config.resolve(), File(text.encode()), "adds the smb-validate hook to pre-commit")
        else:
            yield Note(f"Add this under `repos:` in {FRAMEWORK_CONFIG}:\n{template_text('pre-commit-entry.yaml')}")
    if missing := [name for name in HOOKS if b"pre_commit" not in _content(hooks / name)]:
        install = " ".join(["pre-commit install", *(f"-t {name}" for name in missing)])
        yield Note(f"Run `{install}`, or the hooks in {FRAMEWORK_CONFIG} will not run before {HOOKS[missing[0]]}.")


def _with_our_entry(text: str) -> str | None:
    """Inserted as text, which keeps comments and layout. None if that changes more than our entry."""
    if not (repos := _REPOS.search(text)):
        return None
    entry, ending = template_text("pre-commit-entry.yaml"), "\r\n" if "\r\n" in repos[0] else "\n"
    lines = "".join(f"{repos[1] or ''}{line}{ending}" for line in entry.splitlines())
    edited = text[: repos.start()] + repos[0].replace(" []", "", 1) + lines + text[repos.end() :]
    try:
        before, after = yaml.safe_load(text), yaml.safe_load(edited)
    except yaml.YAMLError:
        return None
    return edited if after == {**before, "repos": [*yaml.safe_load(entry), *(before["repos"] or [])]} else None
