"""What the tests of provenance and governance share."""

import json

from skillbank.bank.store import Store
from skillbank.core.change import within
from skillbank.core.document import SkillDocument
from support import smb

SKILL = ".agents/skills/demo/SKILL.md"
PNPM, UTC, MIGRATIONS = "Use pnpm, not npm.", "Write dates in UTC.", "Keep migrations reversible."
NPM = "Use npm, not pnpm."


def done(*args):
    """The JSON of a command that must succeed."""
    result = smb(*args, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refused(*args):
    result = smb(*args)
    assert result.exit_code == 2, result.output
    return result.stderr


def rules(repo, path=SKILL):
    folder = path.rpartition("/")[0]
    return [item.text for item in SkillDocument.among(within(folder, Store.open(repo.root).folder(folder))).rules]


def edit_by_hand(repo, old, new, path=SKILL):
    assert old in repo.read(path)
    repo.write(path, repo.read(path).replace(old, new))
    repo.commit("Edit by hand")


def in_work_tree(repo, text):
    return repo.git("grep", "--untracked", "-lF", text, check=False)
