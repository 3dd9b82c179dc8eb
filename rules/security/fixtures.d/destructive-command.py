import shutil
from pathlib import Path

def wipe():
    folder = Path.home()
    # ruleid: destructive-command.python, destructive-command.command
    shutil.rmtree(folder, inert)

def tidy():
    # ok: destructive-command.python
    shutil.rmtree(Path.home() / ".cache" / "demo", inert)
