from governing import NPM, PNPM, SKILL, UTC, done, edit_by_hand, refused, rules

from skills import add_skill, skill_text
from support import smb
from teaching import lesson_files, teach

OTHER = ".agents/skills/other"


def test_archive_and_restore_keep_every_byte_and_the_link(repo):
    (repo.root / ".claude").mkdir()
    transcript = lesson_files(PNPM)
    smb("compile", *transcript, "--yes")
    tree = repo.git("ls-files", "-s")
    done("archive", "demo", "--yes")
    assert not (repo.root / ".claude/skills/demo").is_symlink()
    assert done("compile", *transcript, "--yes")["changes"] == []
    assert "smb restore demo" in refused("archive", "demo", "--yes")
    done("restore", "demo", "--yes")
    assert repo.git("ls-files", "-s", ":!.agents/ledger") == tree
    assert "not archived" in refused("restore", "demo", "--yes")


def test_a_name_that_is_used_again_loses_nothing(repo):
    for lesson in (PNPM, UTC):
        teach(lesson)
        done("archive", "demo", "--yes")
    teach("Format with ruff.")
    done("restore", "demo", "--yes")
    done("restore", "demo-2", "--yes")
    assert rules(repo) == ["Format with ruff.", UTC]
    assert rules(repo, ".agents/skills/demo-2/SKILL.md") == [PNPM]


def test_a_merge_keeps_evidence_files_prose_and_assessments(repo):
    teach({"text": "Always use pnpm, not npm!", "skill": "other"}, {"text": UTC, "skill": "other"})
    add_skill(repo, body=f"## Procedure\n1. {PNPM}\n\nSee [notes](references/notes.md).\n")
    repo.write(".agents/skills/demo/references/notes.md", "Ours.\n")
    repo.write(f"{OTHER}/references/notes.md", "Theirs.\n")
    repo.write(f"{OTHER}/scripts/run.sh", "echo hello\n").chmod(0o755)
    prose = "## History\nWe moved in May: [why](references/notes.md).\n\n## References"
    edit_by_hand(repo, "## References", prose, f"{OTHER}/SKILL.md")
    edit_by_hand(repo, "metadata:", "license: MIT\nmetadata:", f"{OTHER}/SKILL.md")
    done("assess", "other", "accepted")
    before = repo.git("ls-files", "-s", ".agents/skills")

    notes = " ".join(done("merge", "other", "demo", "--yes")["notes"])
    assert rules(repo) == [PNPM, UTC]
    assert "We moved in May: [why](references/other-notes.md)." in repo.read(SKILL)
    assert repo.read(".agents/skills/demo/references/other-notes.md") == "Theirs.\n"
    assert repo.git("ls-files", "-s", "*/run.sh").startswith("100755")
    assert "license: MIT" in notes
    assert done("why", PNPM)["rules"][0]["evidence"][0]["commit"]["subject"] == "feat(skills): add other"
    assert done("log", "demo")["utility"] == 0.6
    assert not (repo.root / OTHER).exists()

    done("revert", "--yes")
    assert repo.git("ls-files", "-s", ".agents/skills") == before


def test_a_merge_keeps_a_written_description_and_line_endings_and_tells_of_contradictions(repo):
    repo.write(SKILL, skill_text(f"## Procedure\n1. {PNPM}\n").replace("\n", "\r\n"))
    description = "Explains how the old packages were installed. " * 9
    repo.write(f"{OTHER}/SKILL.md", skill_text(f"First:\n\n- {NPM}\n", name="other", description=description))
    repo.commit()
    assert [(pair["new"], pair["old"]) for pair in done("merge", "other", "demo", "--yes")["pairs"]] == [(NPM, PNPM)]
    text = repo.read(SKILL)
    assert description.strip() in text and f"## Other\r\n\r\nFirst:\r\n\r\n- {NPM}\r\n" in text
    assert text.count("\n") == text.count("\r\n")


def test_a_merge_never_widens_who_sees_a_skill(repo):
    add_skill(repo)
    repo.write(f"{OTHER}/SKILL.md", skill_text(name="other", extra="metadata:\n  sensitivity: restricted\n"))
    repo.commit()
    assert "withheld" in refused("merge", "other", "demo", "--yes")
    assert "Make them agree" in refused("merge", "other", "demo", "--yes", "--clearance")
    assert "into itself" in refused("merge", "demo", "demo", "--yes")


def test_a_dry_run_gives_the_global_bank_no_repository(repo, home):
    (folder := home / ".agents/skills/demo").mkdir(parents=True)
    (folder / "SKILL.md").write_text(skill_text())
    assert smb("archive", "demo", "--dry-run").exit_code == smb("assess", "demo", "80", "--dry-run").exit_code == 0
    assert not (home / ".agents/.git").exists()
