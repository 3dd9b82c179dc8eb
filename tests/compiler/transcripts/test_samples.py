"""One short session, written in every format. A sample's name starts with its format."""

import json
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillbank.compiler.transcripts.conversation import Compaction, Reply, ToolCall, Typed
from skillbank.compiler.transcripts.read import read_bytes, read_file
from skillbank.core.errors import InputError

SAMPLES = {path.name: path.read_bytes() for path in sorted(Path(__file__).with_name("samples").iterdir())}
JSON_SAMPLES = [name for name in SAMPLES if ".json" in name]
WITH_FAILURE = ["claude-code.jsonl", "claude-export.txt", "codex.jsonl", "copilot.json", "copilot.jsonl"]
WITH_FAILURE += ["gemini.json", "opencode.json", "specstory.md"]
WITH_FAILURE += ["cline.md", "copilot-cli.jsonl", "copilot-cli.md", "opencode.md", "pi.jsonl"]
WITH_EDIT = [*WITH_FAILURE, "aider.md", "cursor.jsonl", "cursor.txt", "windsurf.md"]
WITH_FAILURE += ["messages.json", "messages.cline.json"]
WITH_COMPACTION = ["claude-code.jsonl", "claude-export.txt", "codex.jsonl", "copilot.txt", "opencode.json"]
WITH_COMPACTION += ["copilot-cli.jsonl", "copilot-cli.md", "opencode.md", "pi.jsonl"]
WITH_DIRECTORY = ["claude-code.jsonl", "claude-export.txt", "codex.jsonl", "opencode.json"]
WITH_DIRECTORY += ["cline.md", "copilot-cli.jsonl", "pi.jsonl"]
UNDATED = ("claude-export", "copilot.txt", "cursor", "messages", "plain")
UNDATED += ("cline", "continue", "copilot-cli.md", "opencode.md", "windsurf")


def conversation(name):
    (only,) = read_bytes(SAMPLES[name], name).conversations
    return only


def events(name, kind):
    return [event for event in conversation(name).events if isinstance(event, kind)]


def values(name):
    return [json.loads(line) for line in (SAMPLES[name].splitlines() if "jsonl" in name else [SAMPLES[name]])]


@pytest.mark.parametrize("name", SAMPLES)
def test_only_what_was_typed_is_a_turn(name):
    assert conversation(name).format == name.partition(".")[0]
    assert [turn.text for turn in events(name, Typed)] == ["Add a café menu.", "No, use pnpm."]
    assert len(events(name, Compaction)) == (name in WITH_COMPACTION)
    assert events(name, Reply)[:1] == ([] if "history" in name else [Reply("Installing.")])


@pytest.mark.parametrize("name", SAMPLES)
def test_time_is_read_where_it_is_stored(name):
    expected = None if name.startswith(UNDATED) else datetime(2026, 3, 1, 9, tzinfo=UTC)
    assert events(name, Typed)[0].time == expected


@pytest.mark.parametrize("name", WITH_FAILURE)
def test_a_failed_command(name):
    call = events(name, ToolCall)[0]
    assert (call.command, call.edited, call.failed) == ("npm install", None, True)
    assert "lockfile mismatch" in call.output


@pytest.mark.parametrize("name", WITH_EDIT)
def test_a_command_and_an_edit(name):
    calls = events(name, ToolCall)
    assert [(call.command, call.edited) for call in calls] == [("npm install", None), (None, "menu.ts")]


@pytest.mark.parametrize("name", WITH_DIRECTORY)
def test_agent_and_directory(name):
    assert conversation(name).directory == "/shop"
    assert conversation(name).agent == name.partition(".")[0].replace("export", "code")


@pytest.mark.parametrize("name", SAMPLES)
def test_ids_tell_turns_apart(name):
    first, second = events(name, Typed)
    assert first.id != second.id or first.id is None


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_saved_on_windows(name, encoding, tmp_path):
    copy = tmp_path / "copy"
    copy.write_bytes(("\n" + SAMPLES[name].decode()).replace("\n", "\r\n").encode(encoding))
    assert read_file(copy, name) == read_bytes(SAMPLES[name], name)


@pytest.mark.parametrize("name", JSON_SAMPLES)
@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("preamble", ["", "Exporting session: ses_1\n"])
def test_json_laid_out_another_way(name, indent, preamble):
    text = preamble + "\n".join(json.dumps(value, indent=indent, sort_keys=True) for value in values(name))
    assert read_bytes(text.encode(), name) == read_bytes(SAMPLES[name], name)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def assert_sound(data):
    """Either a refusal, or events whose text can be saved."""
    with suppress(InputError):
        for conversation in read_bytes(data, "chat").conversations:
            for event in conversation.events:
                for field in ("text", "id", "name", "command", "edited", "output"):
                    assert isinstance((getattr(event, field, None) or "").encode(), bytes)


WRONG = [None, True, -1, 10**400, float("nan"), "", "x\ud83d", [], [None, 1, ["x"]], {}, {"type": {}}]


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_any_one_value_of_the_wrong_shape(name):
    records = values(name)
    for holder, key in list(places(records)):
        right = holder[key]
        for wrong in WRONG:
            holder[key] = wrong
            assert_sound("\n".join(map(json.dumps, records)).encode())
        holder[key] = right


@given(st.sampled_from(JSON_SAMPLES), st.randoms())
def test_many_values_lost_or_swapped(name, random):
    records = values(name)
    for _ in range(6):
        found = list(places(records)) or [([None], 0)]
        (holder, key), (donor, donor_key) = random.choice(found), random.choice(found)
        if random.random() < 0.5:
            holder[key] = deepcopy(donor[donor_key])
        else:
            del holder[key]
    assert_sound("\n".join(map(json.dumps, records)).encode())


@given(st.sampled_from(list(SAMPLES)), st.integers(0, 2000), st.integers(0, 200), st.binary(max_size=8))
def test_damaged_bytes(name, start, length, noise):
    data = SAMPLES[name]
    start %= len(data)
    assert_sound(data[:start] + noise + data[start + length :])
