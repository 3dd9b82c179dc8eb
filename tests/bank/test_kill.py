"""A kill at each step of a commit, and two runs at once."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

from skillbank.bank.commit import write_change
from skillbank.bank.recovery import exclusive
from skillbank.bank.store import Store
from skillbank.core.change import Change
from skillbank.core.files import File
from support import SMB, Repo
from teaching import lesson_files

FOLDER = ".agents/skills/demo"
STEPS = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "shutil.copyfile", "shutil.copystat"}


def update(root):
    store = Store.open(root)
    with exclusive(store):
        before = store.skill("demo")
        after = {f"{FOLDER}/SKILL.md": File(b"new"), f"{FOLDER}/references/e.json": File(b"{}")}
        if before != after:
            write_change(Change("demo", before, after, ""), store, "Update")


def killed_at(step, root):
    """Whether a child that dies without cleaning up, just before its `step`th change to the disk, got that far."""
    if (child := os.fork()) == 0:
        count = itertools.count()
        sys.addaudithook(lambda event, _: event in STEPS and next(count) == step and os._exit(9))
        try:
            update(root)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def test_a_kill_at_any_step_loses_nothing(tmp_path):
    for step in itertools.count():
        repo = Repo.create(tmp_path / str(step))
        repo.write(f"{FOLDER}/SKILL.md", "old")
        repo.commit()
        repo.write("mine", "staged")
        repo.git("add", "mine")
        if not killed_at(step, repo.root):
            break
        assert repo.read(f"{FOLDER}/SKILL.md") == "old" or Path(repo.root, FOLDER, "references/e.json").exists()
        update(repo.root)
        assert repo.git("status", "--porcelain", "--ignored") == "A  mine", step
        assert repo.git("log", "--format=%s").split("\n") == ["Update", "Add files"]
    assert step > 10


def test_two_compiles_at_once_both_commit(repo):
    rules = ["Keep migrations reversible.", "Write dates in UTC."]
    runs = [
        subprocess.Popen([SMB, "compile", *lesson_files(rule), "--yes"], stdout=subprocess.DEVNULL) for rule in rules
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert all(rule in repo.git("show", f"HEAD:{FOLDER}/SKILL.md") for rule in rules)
    assert repo.git("status", "--porcelain") == ""
