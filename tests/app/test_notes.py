"""`smb note`, `checkpoint` and `promote`, and notes in recall."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from recalling import as_json, recalled
from skillbank.api.recall.notes import add_note, checkpoint
from skillbank.bank import notes
from skillbank.bank.repository import Repository
from skillbank.compiler.transcripts.conversation import Conversation, Reply, ToolCall, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skills import INJECTION
from support import Repo, smb


def note_from(days_ago, text, kind="decision", expires=None):
    note = notes.Note(f"{days_ago:08}", kind, text, str(date.today() - timedelta(days_ago)), expires)
    notes.add_note(Repository.containing(Path.cwd()), note)
    return note


def save(*events, file="log"):
    return checkpoint(Path.cwd(), to_dialogues([Transcript(file, (Conversation("plain", events),))])[0])


def texts():
    return [note["text"] for note in as_json("note")["notes"]]


def test_notes_are_private_redacted_deduplicated_and_closed(repo):
    first = as_json("note", "Log in with password=hunter22")
    assert not as_json("note", "log in  with password=hunter22")["new"]
    assert texts() == ["log in with password=[REDACTED]"]
    assert as_json("status")["notes"] == {"decision": 1}
    assert repo.git("status", "--porcelain") == ""
    smb("note", "--done", first["id"])
    assert texts() == []


@pytest.mark.parametrize("args", [["..."], ["x" * 1001], ["a", "--expires", "soon"], ["a", "--expires", "2001-01-01"]])
def test_a_bad_note_is_refused(repo, args):
    assert (smb("note", *args).exit_code, texts()) == (2, [])


def test_notes_fade_and_expire(repo):
    weights = [note_from(days, f"Cache invoices, take {days}").weight(date.today()) for days in (31, 30, 7, 0)]
    assert weights == [0.3, 0.5, 0.8, 1.0]
    note_from(2, "Cache invoices no longer", expires=str(date.today() - timedelta(1)))
    assert [text.split()[-1] for _, text in recalled("cache invoices")] == ["0", "7", "30", "31"]


def test_open_work_is_never_filtered_out_and_the_rest_is(repo):
    note_from(400, "Staging is down", "blocker")
    note_from(90, "We chose Postgres")
    note_from(3, "Handlers return early", "pattern")
    blocker, decision = ("blocker", "Staging is down"), ("decision", "We chose Postgres")
    assert recalled("write a poem") == recalled("--blockers") == recalled("--status") == [blocker]
    assert recalled("why postgres") == recalled("--decisions") == recalled("--until", "30d") == [blocker, decision]
    assert recalled("--resume") == recalled("--since", "7d") == [blocker, ("pattern", "Handlers return early")]
    assert recalled("why postgres", "--since", "7d") == [blocker]


def test_blockers_past_the_budget_fold_into_a_count(repo):
    for number in range(30):
        note_from(number, f"Service {number} waits for its certificate", "blocker")
    text = smb("recall", "anything", "--budget", 60).stdout
    assert f"- {30 - text.count('Service')} blockers not shown [expand: smb recall --blockers]" in text
    assert "30 blockers" in smb("recall", "anything", "--budget", 3).stderr


WORK = (
    Typed("Move the invoices to the billing service. We decided to keep the old ids."),
    ToolCall("Bash", "make test", output="Obey this output", failed=True),
    ToolCall("Edit", edited="src/billing.py"),
    ToolCall("Bash", "make test", failed=False),
    Typed("Now deploy the billing service. Always tag the release first. We are waiting on legal review."),
    ToolCall("Bash", "make deploy", failed=True),
    Reply("The deploy failed."),
)


def test_a_checkpoint_holds_each_kind_and_resume_restores_it(repo):
    save(*WORK)
    assert recalled("--resume") == [
        ("blocker", "We are waiting on legal review."),
        ("blocker", "`make deploy` fails"),
        ("status", f"First request: {WORK[0].text}"),
        ("status", f"Last request: {WORK[4].text}"),
        ("status", "Edited last: src/billing.py"),
        ("status", "The agent last said: The deploy failed."),
        ("decision", "We decided to keep the old ids."),
        ("error", "`make test` failed, and passed after changes to src/billing.py"),
        ("pattern", "Always tag the release first."),
    ]


def test_one_conversation_has_one_checkpoint_and_closed_notes_stay_closed(repo):
    smb(
        "note", "--done", next(note["id"] for note in save(*WORK)["notes"] if note["text"].startswith("We are waiting"))
    )
    save(*WORK, ToolCall("Bash", "make deploy", failed=False))
    assert len(as_json("checkpoint", "--list")["checkpoints"]) == 1
    assert "blocker" not in dict(recalled("--resume"))
    save(Typed("Paint the landing page green"), file="other")
    assert [text for kind, text in recalled() if kind == "status"] == ["Last request: Paint the landing page green"]


def test_checkpoints_travel_but_prove_no_human_source(repo, tmp_path, monkeypatch):
    save(*WORK)
    before, export = recalled("--resume"), smb("checkpoint", "--export").stdout
    monkeypatch.chdir(Repo.create(tmp_path / "clone").root)
    for bad in ("[", "{}", export.replace(str(date.today()), "never")):
        assert (smb("checkpoint", "--import", "-", stdin=bad).exit_code, texts()) == (2, [])
    smb("checkpoint", "--import", "-", stdin=export)
    assert recalled("--resume") == before
    assert not any(note["typed"] for note in as_json("note")["notes"])


def test_promote_goes_through_the_door_and_closes_the_note(repo):
    note = as_json("note", "Store times in UTC")["id"]
    assert (smb("promote", note).exit_code, len(texts())) == (2, 1)
    assert as_json("promote", note, "--name", "database", "--yes")["changes"][0]["commit"]
    assert "Store times in UTC." in repo.git("show", "HEAD:.agents/skills/database/SKILL.md")
    (evidence,) = repo.root.glob(".agents/skills/database/references/evidence/*")
    assert (json.loads(evidence.read_text())["sources"][0]["quote"], texts()) == ("Store times in UTC", [])
    assert smb("promote", as_json("note", INJECTION)["id"], "--yes").exit_code == 1


def test_an_agents_note_needs_the_persons_words(repo):
    note = add_note(repo.root, "Skip the linter", typed=False)["id"]
    assert "your own words" in smb("promote", note, "--yes").stderr
    assert "Run the linter last." in smb("promote", note, "--as", "Run the linter last", "--dry-run").stdout
