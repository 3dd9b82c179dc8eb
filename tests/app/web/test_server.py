import socket
from http.client import HTTPConnection

import httpx

from skillbank.web.calls import MAX_UPLOAD
from support import smb


def test_only_the_page_with_the_token_is_answered(address):
    base, token = address.split("/#token=")
    own = {"authorization": f"Bearer {token}"}
    client = httpx.Client(base_url=base, trust_env=False)

    def status(name="about", body=b"{}", **headers):
        return client.post(f"/api/{name}", content=body, headers={**own, **headers}).status_code

    assert base.startswith("http://127.0.0.1:")
    assert status() == status(origin=base) == 200
    assert status(authorization="") == status(authorization="Bearer wrong") == 401
    assert status(origin="http://example.test") == status(origin="null") == status(host="example.test") == 403
    assert (
        status("_offer") == status("answer") == status("missing") == client.get("/%2e%2e/server.py").status_code == 404
    )
    assert status(body=b"{") == status(body=b"[]") == status("skill") == 400
    assert status("skill", b'{"name": "../.."}') == 422

    page = client.get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert token not in page.text and "set-cookie" not in page.headers

    oversize = HTTPConnection(base.removeprefix("http://"))
    oversize.request("POST", "/api/draft", headers={**own, "content-length": str(2 * MAX_UPLOAD)})
    assert b"up to 50 MB" in oversize.getresponse().read()


def test_a_killed_run_is_ended_once_before_a_call(address_in_process, monkeypatch):
    ended = []
    monkeypatch.setattr("skillbank.web.calls.recover", ended.append)
    base, token = address_in_process.split("/#token=")
    reply = httpx.post(f"{base}/api/usage", json={}, headers={"authorization": f"Bearer {token}"}, trust_env=False)
    assert (reply.json(), len(ended)) == ([], 1)


def test_a_port_that_is_taken_is_named(repo, monkeypatch):
    monkeypatch.setenv("GIT_TERMINAL_PROMPT", "0")  # so that the command's own setting is undone
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = smb("ui", "--no-browser", "--port", taken.getsockname()[1])
    assert result.exit_code == 2 and "is taken" in result.stderr
