import shutil

from governing import MIGRATIONS, NPM, PNPM, SKILL, UTC, done, edit_by_hand, in_work_tree, refused, rules

from skillbank.core.document import SkillDocument
from support import smb
from teaching import lesson_files, teach

WITH_REASON = {"text": PNPM, "quote": "we use pnpm here", "reason": "npm breaks the workspace links."}


def test_forget_removes_all_that_came_with_a_rule_and_it_stays_away(repo):
    transcript = lesson_files(WITH_REASON, UTC)
    smb("compile", *transcript, "--yes")
    assert "not git's history" in smb("forget", "pnpm", "--yes").stdout
    assert rules(repo) == [UTC]
    assert not in_work_tree(repo, "npm")
    assert done("compile", *transcript, "--yes")["changes"] == []
    assert "rejected" in teach("Always use pnpm, not npm").stdout
    shutil.rmtree(repo.root / ".git/smb")  # as in another clone
    assert done("compile", *transcript, "--yes")["changes"] == []
    done("compile", *transcript, "--yes", "--force")
    assert rules(repo) == [UTC, PNPM]


def test_a_description_is_still_kept_in_step_after_forgetting(repo):
    teach(PNPM, UTC)
    done("forget", "pnpm", "--yes")
    teach("Format with ruff.")
    assert "(dates, ruff)" in SkillDocument(repo.read(SKILL)).description


def test_text_that_matches_several_rules_or_none_changes_nothing(repo):
    teach("Write dates in UTC.", "Write logs as JSON.")
    head = repo.git("rev-parse", "HEAD")
    assert "demo: Write dates in UTC.\n  demo: Write logs as JSON." in refused("forget", "write", "--yes")
    assert "No rule matches" in refused("forget", "?", "--yes")
    assert "Pass --yes" in refused("forget", "dates")
    assert repo.git("rev-parse", "HEAD") == head


def test_forgetting_the_last_rule_removes_the_skill_and_revert_brings_it_back(repo):
    (repo.root / ".claude").mkdir()
    teach(PNPM)
    tree = repo.git("ls-files", "-s")
    done("forget", PNPM, "--yes")
    assert not repo.git("ls-files", ".agents/skills", ".claude")
    done("revert", "--yes")
    assert repo.git("ls-files", "-s", ".agents/skills", ".claude") == tree
    assert done("compile", *lesson_files({"text": PNPM, "quote": "pnpm only, never npm"}), "--yes")["changes"]


def test_prose_outlives_the_last_rule(repo):
    teach(PNPM)
    edit_by_hand(repo, "# Demo\n", "# Demo\n\nAsk the platform team.\n")
    done("forget", "pnpm", "--yes")
    assert repo.git("ls-files", ".agents/skills") == SKILL
    assert "Ask the platform team." in repo.read(SKILL)


def test_forget_reaches_the_archive_and_replaced_rules(repo):
    teach({"text": NPM, "quote": "stick to good old npm"}, UTC)
    teach({"text": PNPM, "supersedes": NPM})
    done("archive", "demo", "--yes")
    done("forget", "good old", "--yes")
    assert not in_work_tree(repo, "good old")
    assert rules(repo, ".agents/archive/demo/SKILL.md") == [PNPM, UTC]


def test_each_revert_goes_one_step_further_back_byte_for_byte(repo):
    teach(UTC)
    first, transcript = repo.read(SKILL), lesson_files(WITH_REASON)
    smb("compile", *transcript, "--yes")
    done("revert", "--yes")
    assert repo.read(SKILL) == first
    assert done("compile", *transcript, "--yes")["changes"] == []
    done("revert", "--yes")
    assert not (repo.root / SKILL).exists()
    assert "no change left" in refused("revert", "--yes")


def test_reverting_an_older_commit_keeps_later_lessons_and_hand_edits(repo):
    teach(WITH_REASON, UTC, "Format with ruff.", "Squash commits before merging.")
    first = repo.git("rev-parse", "HEAD")
    teach(MIGRATIONS, {"text": "Format with ruff.", "quote": "ruff, I said"})
    edit_by_hand(repo, UTC, "Write dates in UTC, with a Z suffix.")
    notes = done("revert", first, "--yes")["notes"]
    assert rules(repo) == ["Write dates in UTC, with a Z suffix.", "Format with ruff.", MIGRATIONS]
    assert not in_work_tree(repo, "npm")
    assert "## References" in repo.read(SKILL)
    assert len(notes) == 3
    assert done("why", "suffix")["rules"][0]["evidence"][0]["text"] == UTC
    assert "reverted already" in refused("revert", first, "--yes")


def test_reverting_a_replacement_puts_the_old_rule_back_in_its_place(repo):
    teach(NPM, UTC)
    teach({"text": PNPM, "supersedes": NPM})
    teach(MIGRATIONS)
    done("revert", "HEAD~", "--yes")
    assert rules(repo) == [NPM, UTC, MIGRATIONS]


def test_reverted_evidence_stays_away_and_its_rule_stays(repo):
    teach(PNPM)
    transcript = lesson_files({"text": PNPM, "quote": "pnpm, I said"})
    smb("compile", *transcript, "--yes")
    done("revert", "demo", "--yes")
    assert done("compile", *transcript, "--yes")["changes"] == []
    assert rules(repo) == [PNPM]


def test_revert_says_what_it_cannot_undo(repo):
    assert "no change left" in refused("revert", "--yes")
    teach(UTC)
    done("archive", "demo", "--yes")
    assert "archived, merged or removed" in refused("revert", "HEAD~", "--yes")
    repo.write("app.py", "")
    repo.commit()
    assert "neither a skill nor a commit" in refused("revert", "HEAD", "--yes")
