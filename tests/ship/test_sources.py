"""How a source is read, and known again."""

import json
import os
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import pytest
from governing import PNPM, UTC, done, refused

from skills import skill_text
from support import Repo, smb
from teaching import teach


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def zip_without_the_utf8_flag(path, encoding):
    """As `zip -r` writes it."""
    name = "指南.md".encode(encoding)
    stand_in = "x" * len(name)
    write_zip(path, {"demo/SKILL.md": skill_text("Read [it](指南.md).\n"), f"demo/{stand_in}": "Dates.\n"})
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))
    return path


def test_names_outside_ascii(repo, tmp_path):
    assert "not UTF-8" in refused("import", zip_without_the_utf8_flag(tmp_path / "gbk.zip", "gbk"), "--yes")
    done("import", zip_without_the_utf8_flag(tmp_path / "plain.zip", "utf-8"), "--yes")
    assert repo.read(".agents/skills/demo/指南.md") == "Dates.\n"


def test_accents_that_macos_took_apart(repo, tmp_path):
    files = {"demo/SKILL.md": skill_text("Read [it](caf\xe9.md).\n"), "demo/cafe\u0301.md": "Menu.\n"}
    done("import", write_zip(tmp_path / "mac.zip", files), "--yes")
    assert repo.read(".agents/skills/demo/caf\xe9.md") == "Menu.\n"


def test_a_link_stops_only_the_skill_that_has_it(repo, tmp_path):
    source = Repo(tmp_path / "source")
    for name in ("linked", "plain"):
        source.write(f"skills/{name}/SKILL.md", skill_text(name=name))
    (source.root / "skills/linked/docs").symlink_to("../..")
    assert "skills/linked/docs is a symbolic link" in refused("import", source.root, "--yes")
    assert [change["name"] for change in done("import", source.root, "plain", "--yes")["changes"]] == ["plain"]


@pytest.mark.parametrize("flags", [(), ("--quotes",)])
def test_a_banks_own_export_is_nothing_new_and_an_archived_skill_is_said_to_be(repo, tmp_path, flags):
    teach(PNPM)
    smb("export", *flags, "-o", tmp_path / "bank.zip")
    assert done("import", tmp_path / "bank.zip", "--yes")["unchanged"] == ["demo"]
    done("archive", "demo", "--yes")
    again = done("import", tmp_path / "bank.zip", "--yes")
    assert not again["changes"] and "demo is archived here" in again["notes"][0]


def test_an_export_is_known_by_its_bank_and_not_by_its_name(repo, tmp_path, monkeypatch):
    def export(bank, lesson, name):
        monkeypatch.chdir(bank.root)
        teach(lesson)
        smb("export", "-o", tmp_path / name)
        monkeypatch.chdir(repo.root)
        return json.loads(smb("import", tmp_path / name, "--yes", "--json").stdout)

    ours, strangers = Repo.create(tmp_path / "ours"), Repo.create(tmp_path / "strangers")
    export(ours, PNPM, "bank.zip")
    assert export(strangers, UTC, "bank.zip")["clashes"] == ["demo"]
    assert export(ours, "Keep logs short.", "bank (1).zip")["changes"][0]["commit"]


def test_another_zip_is_known_by_its_rules(repo, tmp_path):
    def download(*rules):
        body = "## Rules\n" + "".join(f"- {rule}\n" for rule in rules)
        file = write_zip(tmp_path / "bank.zip", {"demo/SKILL.md": skill_text(body)})
        return json.loads(smb("import", file, "--yes", "--json").stdout)

    download(PNPM)
    assert download(UTC)["clashes"] == ["demo"]
    assert download(PNPM, UTC)["changes"][0]["commit"]


def git_server(folder):
    """Git's own server program, on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            given = {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query}
            given |= {"CONTENT_TYPE": self.headers.get("Content-Type", ""), "PATH": os.environ["PATH"]}
            given |= {"GIT_PROJECT_ROOT": str(folder), "GIT_HTTP_EXPORT_ALL": "1"}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = subprocess.run(["git", "http-backend"], env=given, input=body, capture_output=True).stdout
            self.wfile.write(
                b"HTTP/1.0 %s\r\n%s" % (b"404 Gone" if answer.startswith(b"Status") else b"200 OK", answer)
            )

        def do_POST(self):
            self.do_GET()

    return serving(Handler)


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_a_git_url_on_a_server_of_plain_files(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    upstream = Repo.create(tmp_path / "skills")
    upstream.write("demo/SKILL.md", skill_text())
    upstream.commit()
    upstream.git("update-server-info")
    with serving(partial(SimpleHTTPRequestHandler, directory=upstream.root)) as address:
        assert done("import", f"{address}/.git", "--yes")["changes"][0]["commit"]


def test_a_git_url_over_http(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    upstream = Repo.create(tmp_path / "served/skills")
    upstream.write("demo/SKILL.md", skill_text())
    upstream.commit()
    with git_server(tmp_path / "served") as address:
        assert done("import", f"{address}/skills", "--yes")["changes"][0]["commit"]
        upstream.write("demo/SKILL.md", skill_text("Sign the release.\n"))
        upstream.commit()
        assert "+Sign the release." in done("import", f"{address}/skills#main", "--yes")["changes"][0]["diff"]
        assert "missing" in refused("import", f"{address}/missing", "--yes")
