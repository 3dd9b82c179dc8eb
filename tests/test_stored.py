"""What version 1 of each format stored must open in every later smb. Never regenerate `stored/`: add beside it."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from skillbank.bank.repository import Repository
from skillbank.bank.state import rejected_lessons
from support import PROJECT, smb

STORED = PROJECT / "tests/stored"
SECRETS = ["TailPart42", "Qu1etHarb0r", "N0tePassw0rd", "Rej3ctedPw", "Inb0xPassw0rd"]


@pytest.fixture
def bank(repo):
    shutil.copytree(STORED / "agents", repo.root / ".agents")
    shutil.copytree(STORED / "inbox", repo.root / ".git/smb/inbox")
    with closing(sqlite3.connect(repo.root / ".git/smb/state.sqlite")) as database:
        database.executescript((STORED / "state.sql").read_text())
    repo.commit()
    return repo


def test_skills_evidence_ledger_and_archive(bank):
    assert smb("validate", "--strict").exit_code == 0
    assert "we use pnpm here" in smb("why", "pnpm").stdout
    assert "accepted" in smb("log", "build-tooling").stdout
    assert smb("restore", "dates", "--yes").exit_code == 0
    assert "UTC" in smb("show", "dates").stdout


def test_one_persons_state(bank):
    assert "We keep the old invoice ids" in smb("note").stdout
    assert "e285fb6b" in smb("checkpoint", "--list").stdout
    assert "openapi.yaml" in rejected_lessons(Repository.containing(bank.root))[0]
    assert smb("review", "--dry-run").exit_code == 0


def test_an_export_and_exported_checkpoints(repo):
    (change,) = json.loads(smb("import", STORED / "export", "--yes", "--json").stdout)["changes"]
    assert change["commit"]
    smb("checkpoint", "--import", STORED / "checkpoints.json")
    assert "e285fb6b" in smb("checkpoint", "--list").stdout


def test_the_banks_own_export_is_known_again(bank):
    assert "dates is archived here" in smb("import", STORED / "export", "--yes").stderr


def test_what_waits_opens_whole_and_loses_its_secrets(repo):
    shutil.copytree(STORED / "agents", repo.root / ".agents")
    state = repo.root / ".git/smb"
    shutil.copytree(STORED / "waiting/inbox", state / "inbox")
    with closing(sqlite3.connect(state / "state.sqlite")) as database:
        database.executescript((STORED / "waiting/state.sql").read_text())
    repo.commit()

    def secrets():
        stored = b"".join(file.read_bytes() for file in state.rglob("*") if file.is_file())
        return [each for each in SECRETS if each.encode() in stored]

    assert secrets() == SECRETS
    counts = json.loads(smb("status", "--json").stdout)
    assert secrets() == []
    assert [counts[key] for key in ("proposed", "handed_in", "lessons")] == [1, 1, 1]
    assert "curl -u ci:[REDACTED] on Fridays" in smb("note").stdout
    assert rejected_lessons(Repository.containing(repo.root)) == [
        "Always log in with `docker login -u ci -p [REDACTED]`."
    ]
    shown = smb("review", "--dry-run").stdout
    assert all(part in shown for part in ("flake8", "tox", "build-tooling"))
