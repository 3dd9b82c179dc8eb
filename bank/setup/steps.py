"""What `smb init` does: a list of steps, whose edits are shown and then applied."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from importlib.metadata import distribution
from urllib.parse import urlsplit

from skillbank.bank.claude_link import claude_link, uses_claude_code
from skillbank.bank.git import ask_git
from skillbank.bank.setup.agents import agent_hooks
from skillbank.bank.setup.hook import git_hook
from skillbank.bank.setup.plan import FileEdit, Note, Project, Step
from skillbank.core.errors import InputError
from skillbank.core.evidence import EVIDENCE_FOLDER, SCHEMA_FILE
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER, File
from skillbank.core.templating import render
from skillbank.validator.policy import Policy

WORKFLOW = ".github/workflows/skills.yml"
_GENERATED = (f".*/skills/*/{EVIDENCE_FOLDER}/*.json", f"{SKILLS_FOLDER}/*/{SCHEMA_FILE}")


def bank_folder(project: Project) -> Iterator[FileEdit]:
    if not os.path.lexists(project.root / SKILLS_FOLDER):
        yield FileEdit(project.root / SKILLS_FOLDER / ".gitkeep", File(b""), "the folder for skills")


def generated_marks(project: Project) -> Iterator[FileEdit | Note]:
    """GitHub and GitLab fold a generated file in a pull request."""
    path = project.root / ".gitattributes"
    if path.is_symlink() or path.is_dir():
        yield Note(".gitattributes is no plain file, so evidence is not marked as generated.")
        return
    old = path.read_bytes() if path.exists() else b""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    marked = {line.split()[0] for line in old.removeprefix(BOM_UTF8).splitlines() if b"linguist-generated" in line}
    if missing := [pattern.encode() for pattern in _GENERATED if pattern.encode() not in marked]:
        lines = (pattern + b" linguist-generated=true gitlab-generated=true" + newline for pattern in missing)
        data = old + newline * (old[-1:] not in b"\n") + b"".join(lines)
        yield FileEdit(path, File(data), "folds evidence in a pull request", shows_diff=bool(old))


def workflow(project: Project) -> Iterator[FileEdit | Note]:
    if project.source and re.search(r"\$\{\{|[\r\n]|://[^/@]*:[^/@]*@", project.source):
        raise InputError("--source is written into the workflow, so it cannot hold ${{, a line break or a password.")
    if os.path.lexists(project.root / WORKFLOW):
        if project.source:
            yield Note(f"{WORKFLOW} is already there. To change its source, edit SMB_SOURCE in it.")
        return
    source = project.source or recorded_origin()
    remote_head = ask_git(project.root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    branch = remote_head.removeprefix("origin/") or project.store.repository.current_branch() or "main"
    text = render("skills.yml.j2", source=source, branch=branch)
    yield FileEdit(project.root / WORKFLOW, File(text.encode()), "checks skills in GitHub Actions")
    if not source:
        yield Note(
            "The workflow must be told where to install smb from. Set the repository variable SMB_SOURCE "
            "on GitHub to a pip requirement, such as git+URL@COMMIT."
        )


def recorded_origin() -> str | None:
    """The commit that this copy was installed from, if a CI runner can reach it. Credentials are left out."""
    origin = json.loads(distribution("skill-memory-bank").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "https" or "vcs_info" not in origin:
        return None
    return f"git+https://{url.netloc.rpartition('@')[2]}{url.path}@{origin['vcs_info']['commit_id']}"


def claude_links(project: Project) -> Iterator[FileEdit]:
    if uses_claude_code(project.store, Policy(project.root).claude_links):
        for skill in sorted((project.root / SKILLS_FOLDER).glob(f"*/{SKILL_FILE}")):
            for path, link in claude_link(project.store, skill.parent.name).items():
                yield FileEdit(project.root / path, link, "a link by which Claude Code finds the skill")


STEPS: list[Step] = [bank_folder, generated_marks, git_hook, workflow, claude_links, agent_hooks]


def plan(project: Project) -> tuple[list[FileEdit], list[Note]]:
    items = [item for step in STEPS for item in step(project)]
    return [item for item in items if isinstance(item, FileEdit)], [item for item in items if isinstance(item, Note)]
