import signal
import subprocess

import pytest

from support import SMB, allow_ctrl_c


@pytest.fixture
def address(repo):
    """What a running `smb ui` printed."""
    command = [SMB, "ui", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c) as process:
        yield process.stdout.readline().strip()
        process.send_signal(signal.SIGINT)
