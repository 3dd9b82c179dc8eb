"""CPU time of `smb tidy` as a bank grows, and of `smb status` and an idle `smb mine` after many logs.

python evals/growth.py [--skills 625 2500 10000] [--logs 1000] [--keep FOLDER]
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from skillbank.core.evidence import Evidence, StoredSource

SMB = Path(sys.executable).with_name("smb")
VERBS = ("build", "test", "lint", "deploy", "format", "migrate", "cache", "log", "parse", "render")
NOUNS = ("handler", "module", "schema", "client", "router", "service", "table", "widget", "worker", "queue")
RULES = (
    "Always use {a} instead of {b} for the {noun}.",
    "Never edit the {a} {noun} by hand.",
    "Always run `{a} {verb}` before you change the {b} {noun}.",
    "Do not put {a} files in the {b} folder.",
)
REQUEST = "Please {verb} the {a} {noun} and show me the {b} output."
chance = random.Random(2)


def filled(template: str) -> str:
    a, b = ("".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3)) for _ in "ab")
    return template.format(a=a, b=b, noun=chance.choice(NOUNS), verb=chance.choice(VERBS))


def new_repository(root: Path) -> Path:
    subprocess.run(["git", "init", "-q", root], check=True)
    return root


def write_skill(root: Path) -> None:
    name, rules = filled("{a}-{noun}"), [filled(chance.choice(RULES)) for _ in range(4)]
    head = f"---\nname: {name}\ndescription: Rules for the {name}. Use when you {filled('{verb}')} it.\n---\n"
    files = {"SKILL.md": "\n".join([head, f"# {name}\n\n## Rules", *(f"- {rule}" for rule in rules), ""]).encode()}
    for rule in rules:
        record = Evidence(
            text=rule,
            kind="rule",
            sources=(StoredSource(quote=rule, turn=1, transcript="0"),),
            date="2026-01-01",
            drafter="local",
        )
        files[record.path] = record.to_file().data
    for path, data in files.items():
        (file := root / ".agents/skills" / name / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)


def write_log(file: Path, root: Path, number: int) -> None:
    """Ten turns. One log in four has a rule."""
    with file.open("w") as log:
        for at in range(20):
            role, is_rule = ("user", "assistant")[at % 2], at == 4 and number % 4 == 0
            text = "I changed it." if at % 2 else filled(f"No. {RULES[0]}" if is_rule else REQUEST)
            ids = {"uuid": f"{number}-{at}", "parentUuid": f"{number}-{at - 1}" if at else None, "sessionId": file.stem}
            when = f"2026-12-{1 + number % 20:02}T10:{at:02}:00Z"
            message = {"role": role, "content": text}
            print(json.dumps({"type": role, **ids, "cwd": str(root), "timestamp": when, "message": message}), file=log)


def cpu(root: Path, *arguments: str) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    done = subprocess.run([SMB, *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return used() - start


def median_cpu(root: Path, *arguments: str) -> float:
    return statistics.median(cpu(root, *arguments) for _ in range(9))


def measure(folder: Path, skills: list[int], logs: int) -> None:
    os.environ.clear()
    os.environ |= {"PATH": f"{SMB.parent}{os.pathsep}{os.defpath}", "HOME": str(folder / "home")}
    (folder / "home").mkdir(parents=True)
    (folder / "home/.gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n")
    for count in skills:
        root = new_repository(folder / f"bank-{count}")
        for _ in range(count):
            write_skill(root)
        print(f"tidy, {count:,} skills: {cpu(root, 'tidy'):.1f} s", flush=True)
    if logs:
        root, home = new_repository(folder / "mined"), folder / "home/.claude/projects/p"
        home.mkdir(parents=True)
        for number in range(logs):
            write_log(home / f"s{number}.jsonl", root, number)
        print(f"mine, {logs:,} new logs: {cpu(root, 'mine', '--dry-run'):.1f} s")
        print(f"status, with all their lessons waiting: {median_cpu(root, 'status'):.2f} s")
        print(f"mine --dry-run, which drafts those lessons again: {median_cpu(root, 'mine', '--dry-run'):.2f} s")
        cpu(root, "mine", "--yes")
        for command in ("status", "mine"):
            print(f"{command}, once they are committed: {median_cpu(root, command):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--skills", type=int, nargs="*", default=[625, 2500, 10000])
    parser.add_argument("--logs", type=int, default=1000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work in this new folder, and leave it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure((args.keep or Path(scratch)).resolve(), args.skills, args.logs)
