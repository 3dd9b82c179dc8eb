"""What `smb init` does: a list of steps, whose edits are shown and then applied."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from importlib.metadata import distribution
from urllib.parse import urlsplit

from skillbank.bank.block.readers import AGENTS_FILE
from skillbank.bank.block.sync import plan_sync
from skillbank.bank.claude_link import claude_link, uses_claude_code
from skillbank.bank.git import ask_git
from skillbank.bank.setup.agents import agent_hooks
from skillbank.bank.setup.hook import git_hook
from skillbank.bank.setup.merging import merge_driver
from skillbank.bank.setup.plan import Edit, FileEdit, Note, Project, Step
from skillbank.core.errors import InputError
from skillbank.core.evidence import EVIDENCE_FOLDER, SCHEMA_FILE
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER, File
from skillbank.core.templating import render
from skillbank.validator.policy import Policy

WORKFLOW = ".github/workflows/skills.yml"
ATTRIBUTES = ".gitattributes"
PLACEHOLDER = f"{SKILLS_FOLDER}/.gitkeep"
_GENERATED = (f".*/skills/*/{EVIDENCE_FOLDER}/*.json", f"{SKILLS_FOLDER}/*/{SCHEMA_FILE}")


def bank_folder(project: Project) -> Iterator[FileEdit]:
    if not (os.path.lexists(project.root / SKILLS_FOLDER) or project.skill):
        yield FileEdit(project.root / PLACEHOLDER, File(b""), "the folder for skills")


def attributes(project: Project) -> Iterator[FileEdit | Note]:
    """GitHub and GitLab fold a generated file in a pull request."""
    path = project.root / ATTRIBUTES
    if path.is_symlink() or path.is_dir():
        yield Note(".gitattributes is no plain file, so evidence is not folded, and skills are merged by line.")
        return
    old = path.read_bytes() if path.exists() else b""
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    rows = list(map(bytes.split, old.removeprefix(BOM_UTF8).splitlines()))
    merged = (f".*/skills/*/{SKILL_FILE}", f"/{project.store.real_path(AGENTS_FILE) or AGENTS_FILE}")
    wanted = {
        **dict.fromkeys(_GENERATED, b"linguist-generated=true gitlab-generated=true"),
        **dict.fromkeys((pattern.replace(" ", "?") for pattern in merged), b"merge=smb"),
    }
    missing = [
        pattern.encode() + b" " + values + newline
        for pattern, values in wanted.items()
        if not any(row[:1] == [pattern.encode()] and values.partition(b"=")[0] in b" ".join(row[1:]) for row in rows)
    ]
    if missing:
        data = old + newline * (old[-1:] not in b"\n") + b"".join(missing)
        yield FileEdit(path, File(data), "folds evidence in a pull request, and says how skills merge")


def block(project: Project) -> Iterator[FileEdit | Note]:
    try:
        planned = plan_sync(project.store, agents=project.agents, coming=project.skill)
    except InputError as error:
        yield Note(f"No block is written. {error}")
        return
    for path in planned.change.paths:
        is_home = path == project.store.real_path(AGENTS_FILE)
        purpose = "the block of rules and skills" if is_home else f"gets the block from {AGENTS_FILE}"
        yield FileEdit(project.root / path, planned.change.after.get(path), purpose)
    yield from map(Note, planned.warnings)


def workflow(project: Project) -> Iterator[FileEdit | Note]:
    if project.source and re.search(r"\$\{\{|[\r\n]|://[^/@]*:[^/@]*@", project.source):
        raise InputError("--source is written into the workflow, so it cannot hold ${{, a line break or a password.")
    if os.path.lexists(project.root / WORKFLOW):
        if project.source:
            yield Note(f"{WORKFLOW} is already there. To change its source, edit SMB_SOURCE in it.")
        if (project.root / WORKFLOW).is_file() and b"sync --check" not in (project.root / WORKFLOW).read_bytes():
            yield Note(f"Add a step to {WORKFLOW} that runs `smb sync --check`, or delete the file and run this again.")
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
    if uses_claude_code(project.store, Policy(project.root).claude_links, hinted="claude" in project.agents):
        for skill in sorted((project.root / SKILLS_FOLDER).glob(f"*/{SKILL_FILE}")):
            for path, link in claude_link(project.store, skill.parent.name).items():
                yield FileEdit(project.root / path, link, "a link by which Claude Code finds the skill")


STEPS: list[Step] = [bank_folder, attributes, merge_driver, git_hook, workflow, block, claude_links, agent_hooks]


def plan(project: Project) -> tuple[list[Edit], list[Note]]:
    items = [item for step in STEPS for item in step(project)]
    return [item for item in items if not isinstance(item, Note)], [item for item in items if isinstance(item, Note)]
