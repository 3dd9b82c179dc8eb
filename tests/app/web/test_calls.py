import json
from base64 import b64encode

import pytest
from fake_servers import FakeOpenAI

from recalling import PNPM, put
from skillbank.api.compile import inbox
from skillbank.api.govern import actions
from skillbank.api.skill_lookup import Banks
from skillbank.bank import inbox_files
from skillbank.bank.store import Store
from skillbank.core.errors import InputError, RepositoryError
from skillbank.core.files import File
from skillbank.models.choice import ModelChoice, save_choice
from skillbank.ship.archive import zipped
from skillbank.web.calls import ROUTES, Calls
from skills import INJECTION, skill_text
from support import PROJECT, smb

SESSION = PROJECT / "examples/session.txt"
FILES = {"session.txt": b64encode(SESSION.read_bytes()).decode()}


@pytest.fixture
def calls(repo):
    return Calls(repo.root)


def planned(calls, draft):
    sure = [number for number, lesson in enumerate(draft["lessons"]) if lesson["sure"]]
    (change,) = calls.plan(draft["draft"], sure)["changes"]
    return change


def test_an_approval_holds_only_for_what_was_shown(repo, calls):
    first = planned(calls, calls.draft(FILES))
    blocked = calls.edit(first["digest"], first["text"] + INJECTION)
    with pytest.raises(InputError, match="no longer on offer"):
        calls.approve(first["digest"])
    with pytest.raises(InputError, match="gate blocks"):
        calls.approve(blocked["digest"])

    mended = calls.edit(blocked["digest"], first["text"])
    put(repo.root, mended["name"], PNPM)
    repo.commit("A teammate was quicker")
    with pytest.raises(RepositoryError, match="changed after the diff"):
        calls.approve(mended["digest"])
    assert repo.git("log", "--format=%s") == "A teammate was quicker"


def test_an_edit_keeps_line_endings_and_refuses_a_skill_that_moved(repo, calls):
    file = put(repo.root, "packages", PNPM)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    repo.commit()
    was = calls.skill("packages")["text"]
    typed = was.replace("\r\n", "\n").replace("Do it", "Use pnpm")
    calls.approve(calls.edit_skill("packages", was, typed)["changes"][0]["digest"])
    assert file.read_bytes().decode() == was.replace("Do it", "Use pnpm")
    with pytest.raises(InputError, match="has changed since"):
        calls.edit_skill("packages", was, typed)


def test_a_denied_skill_is_a_name_and_a_reason(repo, calls):
    put(repo.root, "build-tooling", f"Zebra. {PNPM}", "## Procedure\n1. Use npm, not pnpm.\n", sensitivity="restricted")
    repo.commit("Add the zebra rule")
    assert smb("assess", "build-tooling", "corrected", "--note", "zebra").exit_code == 0
    change, withheld = planned(calls, calls.draft(FILES)), {"name": "build-tooling", "withheld": "it is restricted"}
    assert change == calls.skill("build-tooling") == calls.cards("pnpm", 0)["cards"][0] == withheld
    assert [commit["skills"] for commit in calls.log(20)] == [[withheld], [withheld]]
    rest = json.dumps([calls.pulse("@pnpm"), calls.log(20), calls.utility(), calls.repeated()]).lower()
    assert "zebra" not in rest and "corrected" not in rest
    assert "Zebra" in Calls(repo.root, True).skill("build-tooling")["description"]


def test_a_skill_that_became_restricted_since_the_draft_is_withheld(repo, calls):
    draft = calls.draft(FILES)
    planned(calls, draft)
    put(repo.root, "build-tooling", f"Zebra. {PNPM}", sensitivity="restricted")
    repo.commit()
    assert planned(calls, draft) == {"name": "build-tooling", "withheld": "it is restricted"}


@pytest.mark.parametrize(
    ("rules", "followed"),
    [("Install through the workspace tool.", 1), ("Install through the workspace tool.\n- Be brief.", 0)],
)
def test_evidence_follows_a_rewritten_rule_only_where_that_is_clear(calls, rules, followed):
    first = planned(calls, calls.draft(FILES))
    edited = calls.edit(
        first["digest"], first["text"].replace("We use pnpm here: npm breaks the workspace links.", rules)
    )
    assert (len(edited["evidence"]), edited["blocked"]) == (followed, False)


def test_a_lesson_cannot_move_to_a_bad_name_or_a_withheld_skill(repo, calls):
    put(repo.root, "vault", "Secrets. Use when rotating keys.", "- Rotate monthly.\n", sensitivity="restricted")
    repo.commit()
    draft = calls.draft(FILES)["draft"]
    assert calls.plan(draft, [0])["skills"] == []
    for skill, cause in (("../up", "cannot name a skill"), ("vault", "vault is withheld")):
        with pytest.raises(InputError, match=cause):
            calls.plan(draft, [0], adjustments={"0": {"skill": skill}})


def test_a_model_gets_nothing_until_the_person_sends_it(calls):
    answer = {"lessons": [{"text": "Install with pnpm.", "turns": [2], "quote": "we use pnpm here"}]}
    with FakeOpenAI(json.dumps(answer)) as server:
        save_choice(ModelChoice("openai", "small", server.url))
        draft = calls.draft(FILES)
        assert server.url in draft["model"]["destination"] and not server.prompts
        assert calls.draft_by_model(draft["draft"])["lessons"][0]["text"] == "Install with pnpm."


def test_an_entry_leaves_the_inbox_once_it_is_answered(repo, calls):
    put(repo.root, "releases", "Ships a build. Use when releasing.")
    repo.commit()
    store = Store.open(repo.root)
    proposal = inbox.propose(store, actions.archive(Banks(repo.root), "releases").change, "An agent")
    handed_in = inbox.hand_in(store, "An agent", SESSION.read_text())
    inbox_files.put(repo.root, "conversation", path=str(SESSION))

    calls.approve(calls.open_entry(proposal)["changes"][0]["digest"])
    assert [skill["name"] for skill in calls.archived()] == ["releases"]
    noted = calls.open_noted()
    assert "We use pnpm here." in [lesson["text"] for lesson in noted["lessons"]]
    calls.dismiss(noted["draft"])
    change = planned(calls, calls.open_entry(handed_in))
    assert [entry["id"] for entry in calls.inbox()["entries"]] == [handed_in]
    calls.reject(change["digest"])
    assert calls.inbox() == {"noted": 0, "lessons": 0, "entries": []}
    assert not any(lesson["sure"] for lesson in calls.draft(FILES)["lessons"])


def test_the_routes_of_the_first_release_stay():
    first = (
        "about cards names skill pulse log utility repeated economy archived draft draft_by_model plan dismiss inbox "
        "open_noted open_entry drop_entry assess archive restore merge edit_skill import_source import_zip export edit "
        "approve reject"
    )
    assert set(first.split()) <= ROUTES and "answer" not in ROUTES


def test_a_second_approval_gets_the_same_commit(repo, calls, quick_gate):
    digest = planned(calls, calls.draft(FILES))["digest"]
    assert calls.approve(digest) == calls.approve(digest) == {"commit": repo.git("log", "--format=%H"), "notes": ()}


def test_search_finds_the_start_of_a_word_and_counts_every_match(repo, calls):
    for number in range(60):
        put(repo.root, f"s{number}", "Docker rules. Use when building images.", "- Run pnpm.\n")
    totals = {query: calls.cards(query, 0)["total"] for query in ("docker", "dock", "pnp", "dock pnp", "ocker")}
    assert totals == {"docker": 60, "dock": 60, "pnp": 60, "dock pnp": 60, "ocker": 0}


@pytest.mark.parametrize("others", [{}, {"dates": "- Use UTC.\n"}])
def test_a_zip_is_known_by_its_skills_and_not_by_its_name(calls, quick_gate, others):
    def upload(**bodies):
        files = {
            f"{name}/SKILL.md": File(skill_text(body, name=name).encode())
            for name, body in {**bodies, "pdf": "- Both teams have this.\n"}.items()
        }
        return calls.import_zip("bank.zip", b64encode(zipped(files)).decode(), "keep")

    first = upload(deploys="- Use helm.\n", **others)
    calls.approve_imports([change["digest"] for change in first["changes"]])
    second = upload(deploys="- Use rsync.\n")
    assert (second["changes"], second["notes"]) == ([], ["Kept your own deploys.", "Nothing new in pdf."])
    newer = upload(deploys="- Use helm.\n- Wait for it.\n", dates="- Write ISO 8601.\n")
    actions = {each["name"]: each["action"] for each in newer["changes"]}
    assert actions == {"dates": "update" if others else "create", "deploys": "update"}


def test_skills_are_not_linked_by_folders_of_their_own(repo, calls):
    for name, subject in (("pdf", "Reading forms"), ("slides", "Making decks")):
        body = "Run `scripts/run.py` from `scripts/`, see `examples/`, then run `scripts/release.sh`.\n"
        repo.write(put(repo.root, name, f"{subject}.", body).with_name("scripts") / "run.py", "")
    assert [path["steps"][-1]["via"] for path in calls.pulse("@pdf")["paths"]][1:] == ["scripts/release.sh"]


def test_a_rule_that_the_hook_gave_counts_as_a_recall(repo, calls):
    put(repo.root, "dates", "Dates. Use when storing dates.", "## Pinned\n- Write dates in UTC.\n")
    calls.pulse("dates")
    assert calls.usage()[0]["recalled"] is None
    assert "UTC" in smb("recall", "--hook", stdin=json.dumps({"cwd": str(repo.root), "prompt": "hello"})).stdout
    assert calls.usage()[0]["recalled"]
