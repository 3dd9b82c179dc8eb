"""Set up a scratch repository, bank the example conversation, and show what the agent gets."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    folder = Path(tempfile.mkdtemp(prefix="smb-demo-"), "parcel-api")
    folder.mkdir()
    for name in ("conversation.jsonl", "answer.json"):
        shutil.copy(Path(__file__).with_name(name), folder.parent)

    def git(*arguments: str) -> None:
        subprocess.run(["git", "--no-pager", *arguments], cwd=folder, check=True)

    def smb(*arguments: str, quiet: bool = False) -> None:
        print(f"\n$ smb {shlex.join(arguments)}", flush=True)
        output = subprocess.DEVNULL if quiet else None
        subprocess.run([sys.executable, "-m", "skillbank", *arguments], cwd=folder, check=True, stdout=output)

    git("init", "--quiet", "--initial-branch=main")
    for key, value in {"user.name": "Demo", "user.email": "demo@example.com", "commit.gpgsign": "false"}.items():
        git("config", key, value)
    smb("init", "--agent", "claude", "--yes", quiet=True)
    git("add", "--all")
    git("commit", "--quiet", "--message", "Set up smb")

    print('\nTold "bank this", an agent writes down the lessons. answer.json is a recorded answer of that kind.')
    smb("compile", "../conversation.jsonl", "--answer", "../answer.json", "--yes")
    print("\n$ cat AGENTS.md\n" + (folder / "AGENTS.md").read_text(encoding="utf-8"), end="")
    smb("recall", "run the tests")
    print("\n$ git log --oneline", flush=True)
    git("log", "--oneline")
    print(f"\nThe repository is in {folder}. Without --yes, `smb compile` asks before it commits.")


if __name__ == "__main__":
    main()
