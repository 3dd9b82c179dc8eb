"""`smb tidy` offers today's shape to a skill in the shape of the first release."""

import pytest
from governing import PNPM, SKILL, UTC, done, edit_by_hand, rules

from skillbank.core.document import SkillDocument
from skillbank.core.evidence import Evidence, StoredSource
from support import smb
from teaching import teach

FRONT = """---
name: demo
description: "Package rules. Use when installing dependencies or releasing."
metadata:
  version: "1.1.0"
  generated-by: "smb/local"
---

# Demo
"""
FIRST = """
## When to use this skill
- Installing dependencies.
- The nightly job hangs.

## Procedure
1. Use pnpm, not npm.
2. To release:
   1. Bump the version: `make bump` (observed).
   2. Tag the commit.
{more}
## Gotchas
- Never edit \\_\\_init_\\_.py.
- If the tag is refused, fetch first.

## Key entities
- `pnpm`

## Causal links
- npm breaks the workspace links.
- Old laptops make the build slow.

## References
- [Evidence](references/evidence/) for each learned rule.
"""
RESHAPED = """
# Demo

## When to use this skill
- The nightly job hangs.

## Rules
- Use pnpm, not npm: npm breaks the workspace links.
- Write dates in UTC.
- Never edit `__init__.py`.

## Procedure: release
1. Bump the version: `make bump`.
2. Tag the commit.

## Gotchas
- If the tag is refused, fetch first.

## Causal links
- Old laptops make the build slow.

## References
- [Evidence](references/evidence/) for each learned rule.
"""


def record(repo, text, kind="rule", **fields):
    evidence = Evidence(
        text, kind, "2026-01-01", "local", (StoredSource("sha256:0123456789abcdef", 1, text),), **fields
    )
    repo.write(f".agents/skills/demo/{evidence.path}", evidence.to_file().data.decode())


@pytest.fixture
def released(repo):
    """Two commits: the skill, and then one more rule."""
    repo.write(SKILL, FRONT + FIRST.format(more=""))
    record(repo, PNPM, reason="npm breaks the workspace links.")
    record(repo, "To release:", "procedure", gotcha="If the tag is refused, fetch first.")
    record(repo, "Never edit __init__.py.", "gotcha")
    repo.commit()
    repo.write(SKILL, FRONT + FIRST.format(more=f"3. {UTC}\n"))
    record(repo, UTC)
    repo.commit()
    return repo


def test_it_loses_no_item_and_no_evidence_and_is_offered_once(released):
    assert [each["kind"] for each in done("tidy", "--yes")["proposals"]] == ["reshape"]
    assert SkillDocument(released.read(SKILL)).body == RESHAPED
    assert released.git("show", "--name-only", "--format=") == SKILL
    assert all(done("why", text)["rules"][0]["evidence"] for text in (PNPM, UTC, "To release", "__init__.py"))
    assert "Nothing to tidy" in smb("tidy").stdout


def test_a_compile_leaves_the_old_items_as_they_are(released):
    before = released.read(SKILL)
    teach("Keep migrations reversible.")
    added = "## Rules\n- Keep migrations reversible.\n\n"
    assert released.read(SKILL).replace(added, "") == before.replace("1.1.0", "1.2.0")


def test_a_commit_from_before_can_still_be_reverted(released):
    done("tidy", "--yes")
    done("revert", "HEAD~1", "--yes")
    assert SkillDocument(released.read(SKILL)).body == RESHAPED.replace(f"- {UTC}\n", "")


def test_the_reshaping_can_be_reverted_after_a_later_lesson(released):
    before = rules(released)
    done("tidy", "--yes")
    teach("Keep migrations reversible.")
    done("revert", "HEAD~1", "--yes")
    assert sorted(rules(released)) == sorted([*before, "Keep migrations reversible."])
    assert released.read(SKILL).count("npm breaks the workspace links") == 1


def test_reverting_the_reshaping_does_not_bring_back_a_forgotten_rule(released):
    done("tidy", "--yes")
    done("forget", PNPM, "--yes")
    done("revert", "HEAD~1", "--yes")
    assert UTC in rules(released)
    assert not any(text in released.read(SKILL) for text in ("not npm", "workspace links"))


def test_what_a_person_added_to_the_old_shape_keeps_its_meaning(released):
    edit_by_hand(released, f"3. {UTC}\n", f"3. {UTC}\n4. Then restart.\n")
    edit_by_hand(released, PNPM, f"{PNPM} In `legacy/` use yarn.")
    assert f"{PNPM} In `legacy/` use yarn." in rules(released)
    assert "+1. Then restart." in done("tidy", "--dry-run")["changes"][0]["diff"]
    edit_by_hand(released, "## Procedure\n", "## Procedure\nOn the old cluster only:\n")
    done("tidy", "--yes")
    assert f"On the old cluster only:\n1. {PNPM} In" in released.read(SKILL)


def test_an_authors_own_procedure_stays_numbered(repo):
    repo.write(
        SKILL, f"---\nname: demo\ndescription: Ships. Use when releasing.\n---\n## Procedure\n1. Tag.\n2. {UTC}\n"
    )
    record(repo, UTC)
    repo.commit()
    assert "Nothing to tidy" in smb("tidy").stdout
