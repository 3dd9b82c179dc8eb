import shutil
import signal
import subprocess
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from skillbank.web.calls import Calls
from skillbank.web.server import Server
from support import SMB, allow_ctrl_c

expect.set_options(timeout=60_000)


@pytest.fixture
def address(repo):
    """What a running `smb ui` printed."""
    command = [SMB, "ui", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c) as process:
        yield process.stdout.readline().strip()
        process.send_signal(signal.SIGINT)


@pytest.fixture
def address_in_process(repo, monkeypatch):
    """Of a server in this process, which `quick_gate` can reach."""
    stopping, server = threading.Event(), Server(Calls(repo.root))

    class Stoppable(uvicorn.Server):
        async def on_tick(self, counter):
            return await super().on_tick(counter) or stopping.is_set()

    monkeypatch.setattr(uvicorn, "Server", Stoppable)
    (thread := threading.Thread(target=server.run)).start()
    yield server.address
    stopping.set()
    thread.join()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no Chromium is on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, request):
    """At phone width. It fails on a script's error, a breach of the content policy or a request to elsewhere."""
    address = request.getfixturevalue("address_in_process" if "quick_gate" in request.fixturenames else "address")
    page, faults = browser.new_page(viewport={"width": 360, "height": 800}), []

    def is_fault(message):
        is_refusal = "/api/" in message.location["url"] and "status of 500" not in message.text
        return message.type == "error" and not is_refusal

    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: is_fault(message) and faults.append(message.text))
    page.on("request", lambda sent: address.split("#")[0] in sent.url or faults.append(sent.url))
    page.goto(address, wait_until="networkidle")
    yield page
    page.close()
    assert not faults
