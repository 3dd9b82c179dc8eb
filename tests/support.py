"""What tests in several folders share."""

import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from skillbank.cli.main import smb as smb_group

PROJECT = Path(__file__).parent.parent
SMB = str(Path(sys.executable).with_name("smb"))


def smb(*args, stdin=None):
    """Run the command in this process, with no terminal."""
    return CliRunner().invoke(smb_group, list(map(str, args)), input=stdin, catch_exceptions=False)


def allow_ctrl_c():
    """A `preexec_fn`. A shell starts background jobs with SIGINT ignored, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@dataclass
class Repo:
    root: Path

    @classmethod
    def create(cls, root, *init_flags):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main", *init_flags)
        repo.git("config", "user.name", "Test")
        repo.git("config", "user.email", "test@example.com")
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *map(str, args)], cwd=self.root, capture_output=True, encoding="utf-8")
        assert not (check and done.returncode), done.stderr
        return done.stdout.rstrip("\n")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def commit(self, message="Add files"):
        self.git("add", "-A")
        self.git("commit", "-qm", message)
