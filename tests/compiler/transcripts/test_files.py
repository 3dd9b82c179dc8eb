import pytest

from skillbank.compiler.transcripts import read as files
from skillbank.compiler.transcripts.parsing import records
from skillbank.compiler.transcripts.read import read_bytes, read_file, transcript_files
from skillbank.core.errors import InputError

MESSAGE = b'{"role": "user", "content": "Use uv."}\n'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"\xef\xbb\xbf \r\n", "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\nUser: x", "it is a binary file"),
        (b"Some notes.", "no label says which words are the person's"),
        (b'{"name": "shop"}', "its JSON is of no known layout"),
        (b'\n{\n  "messages": [\n    {"role": "us', "its JSON is broken at line 4"),
        (b"[" * 100_000, "its JSON is nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_file_the_cause_and_the_formats(data, cause):
    with pytest.raises(InputError, match=f"Cannot read a.txt: {cause}. These formats are read: Claude Code.*User:"):
        read_bytes(data, "a.txt")


def test_a_missing_file_or_folder(tmp_path):
    with pytest.raises(InputError, match="Cannot read as given: No such file"):
        read_file(tmp_path / "missing", "as given")
    with pytest.raises(InputError, match="missing: No such file"):
        transcript_files(tmp_path / "missing")


@pytest.mark.parametrize("data", [b"User: " + b"x" * 99, MESSAGE + b"x" * 99, b"[\n" + MESSAGE * 3])
def test_too_much_to_hold_at_once(data, monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 50)
    assert len(read_bytes(MESSAGE * 3, "a").conversations[0].events) == 3
    with pytest.raises(InputError, match="a text, document or line is over"):
        read_bytes(data, "a")


def test_too_large_a_file(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 50)
    with pytest.raises(InputError, match="it is larger than"):
        read_bytes(MESSAGE * 2, "a")


def test_a_line_nested_too_deeply_costs_only_itself(read):
    chat = read(MESSAGE.decode() + '{"a":' * 100_000)
    assert (chat.typed, len(chat.warnings)) == (["Use uv."], 1)


def test_another_code_page_is_read_with_a_warning():
    (warning,) = read_bytes("User: Café first.".encode("cp1252"), "a").warnings
    assert "save it as UTF-8" in warning


def test_files_worth_trying(tmp_path):
    wanted = [".aider.chat.history.md", ".specstory/history/a.md", "B.TXT", "logs/c.jsonl"]
    for name in [*wanted, ".git/d.txt", "node_modules/e.md", "logs/subagents/f.jsonl", "g.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert transcript_files(tmp_path) == [tmp_path / name for name in wanted]
