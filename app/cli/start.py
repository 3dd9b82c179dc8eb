"""Where `smb` starts. `smb hook`, which an agent waits for, and `smb --help` do not wait for click to load."""

import sys
from contextlib import suppress


def main() -> None:
    if sys.argv[1:] == ["hook"]:
        run_hook()
    elif sys.argv[1:] in (["--help"], ["-h"]):
        from skillbank.cli.commands import overview

        with suppress(BrokenPipeError):
            print(overview(), flush=True)
    else:
        from skillbank.cli import main as commands

        commands.main()


def run_hook() -> None:
    # Any other exit code could block the agent's compaction. What is missed here, `smb mine` finds.
    with suppress(Exception, KeyboardInterrupt):
        from skillbank.bank.inbox_files import note_conversation
        from skillbank.models.guard import inside_drafter

        if not (inside_drafter() or sys.stdin.isatty()):
            note_conversation(sys.stdin.buffer.read(1_000_000))
