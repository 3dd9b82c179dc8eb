"""Time `smb validate --no-cache` beside skillsaw and Cisco's skill scanner, on 1, 300 and 3,000 skills.

    unshare -rn python evals/gate_speed.py FOLDER... --smb PATH [--skillsaw PATH] [--cisco PATH]

Each FOLDER is searched for published skills, which are copied whole under new names in a fixed random order. A skill
is used again only once all have been, and `distinct` says how many a bank holds. Of the skills that have scripts, the
single one is that of median size. The tools take turns, and the least time of each counts.
Memory is the peak of all of a run's processes together, Semgrep included, with shared pages counted once.
It is sampled from /proc, so this needs Linux.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from threading import Thread
from typing import NamedTuple

SCRIPTS = {".py", ".sh", ".js", ".mjs", ".ts"}
RUNS = {1: 9, 300: 2, 3000: 1}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def distinct_skills(folders: list[Path]) -> list[Path]:
    files = sorted(file for folder in folders for file in folder.rglob("SKILL.md"))
    skills = list({file.read_bytes(): file.parent for file in files}.values())
    Random(0).shuffle(skills)
    return skills


def size_of(folder: Path, pattern: str = "*") -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file())


def build_bank(bank: Path, skills: list[Path], count: int) -> Path:
    """Returns the path to check: the skill if there is one, else the top of the bank."""
    for number, skill in enumerate(islice(cycle(skills), count)):
        copy = bank / ".agents/skills" / f"{skill.name[:50].rstrip('-')}-{number}"
        shutil.copytree(skill, copy)
        text = (copy / "SKILL.md").read_bytes()
        (copy / "SKILL.md").write_bytes(re.sub(rb"(?m)^name:.*", f"name: {copy.name}".encode(), text, count=1))
    return copy if count == 1 else bank


def resident_megabytes(pid: str) -> float:
    try:
        sizes = Path(f"/proc/{pid}/smaps_rollup").read_text().split()
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
    except OSError:  # it has just ended
        return 0
    own = int(sizes[sizes.index("Pss:") + 1]) * 1024 / 1e6 if sizes else 0
    return own + sum(map(resident_megabytes, children))


def measure(command: list[str], folder: Path) -> Cost:
    samples, started = [0.0], time.perf_counter()
    environment = {**os.environ, "HOME": str(folder.parent)}
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )

    def sample() -> None:
        while Path(f"/proc/{process.pid}").exists():
            samples.append(resident_megabytes(str(process.pid)))
            time.sleep(0.05)

    Thread(target=sample, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(command)} failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, max(samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    for tool in ("smb", "skillsaw", "cisco"):
        parser.add_argument(f"--{tool}", type=os.path.abspath, required=tool == "smb", help="its executable")
    parser.add_argument("--sizes", type=int, nargs="+", choices=RUNS, default=list(RUNS))
    args = parser.parse_args()
    skills = distinct_skills(args.folders)
    scripted = [skill for skill in skills if any(path.suffix in SCRIPTS for path in skill.rglob("*"))]
    median = sorted(scripted, key=size_of)[len(scripted) // 2]
    for count in args.sizes:
        commands = {"smb": [args.smb, "validate", "--no-cache"]}
        if args.skillsaw and count <= 300:
            commands["skillsaw"] = [args.skillsaw, "lint"]
        if args.cisco and count == 1:
            commands["cisco"] = [args.cisco, "scan"]
        with tempfile.TemporaryDirectory() as scratch:
            bank = Path(scratch, "bank")
            target = str(build_bank(bank, [median] if count == 1 else skills, count))
            sizes = {"skills": count, "distinct": min(count, len(skills))}
            sizes |= {"bytes": size_of(bank), "markdown_bytes": size_of(bank, "*.md")}
            if count <= 300:
                commands["smb, cached"] = [args.smb, "validate"]
            rounds = [[measure([*command, target], bank) for command in commands.values()] for _ in range(RUNS[count])]
        for tool, costs in zip(commands, zip(*rounds, strict=True), strict=True):
            least = {name: round(value, 2) for name, value in min(costs)._asdict().items()}
            print(json.dumps({**sizes, "tool": tool, **least}), flush=True)


if __name__ == "__main__":
    main()
