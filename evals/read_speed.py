"""Time the transcript readers against a bare `json.loads` pass, and measure their memory.

    python evals/read_speed.py [FOLDER] [--megabytes 100]

The transcript is a generated Claude Code session or, given a folder of real ones, their records over
and over under new ids. Each run is a process of its own; the least CPU time of three counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

BARE = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"
READ = "import pathlib, sys, skillbank.compiler.transcripts.read as r\nr.read_file(pathlib.Path(sys.argv[1]))"
RUNS = 3

Record = dict[str, Any]


def message(role: str, *content: Record) -> Record:
    envelope = {"sessionId": "s", "cwd": "/project", "timestamp": "2026-01-01T00:00:00Z", "version": "2.1.0"}
    return {"type": role, **envelope, "message": {"role": role, "content": content}}


def generated() -> Iterator[Record]:
    yield message("user", {"type": "text", "text": "Run the tests again, and keep the lock file as it is."})
    for lines in (2, 5, 10, 20, 40, 200):
        output = "   12→ assert total(order) == 3  # passed\n" * lines
        yield message("assistant", {"type": "text", "text": "I will run the tests of the next module. " * 4})
        yield message("assistant", {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}})
        yield message("user", {"type": "tool_result", "tool_use_id": "t", "content": output})


def real(folder: Path) -> Iterator[Record]:
    for file in sorted(folder.rglob("*.jsonl")):
        with file.open("rb") as lines:
            yield from map(json.loads, lines)


def write(path: Path, records: Iterable[Record], megabytes: int) -> None:
    with path.open("wb") as file:
        for number, record in enumerate(cycle(records)):
            file.write(json.dumps({**record, "uuid": str(number)}, ensure_ascii=False).encode() + b"\n")
            if file.tell() >= megabytes * 10**6:
                return


def run(code: str, path: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one process."""
    process = subprocess.Popen([sys.executable, "-c", code, path])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Reading {path} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (10**6 if sys.platform == "darwin" else 10**3)


def compare(title: str, path: Path) -> None:
    runs = [(run(BARE, path), run(READ, path)) for _ in range(RUNS)]
    (bare, _), (seconds, memory) = map(min, zip(*runs, strict=True))
    print(f"{title:>14}: {seconds:.2f} s, {seconds / bare:.1f}× json.loads ({bare:.2f} s), {memory:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--megabytes", type=int, default=100)
    args = parser.parse_args()
    records = list(real(args.folder) if args.folder else generated())
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "session.jsonl")
        for megabytes in (args.megabytes // 10, args.megabytes):
            write(path, records, megabytes)
            compare(f"{megabytes} MB", path)
        write(path, [message("user", {"type": "image", "source": {"data": "A" * 20 * 10**6}})], 20)
        compare("one 20 MB line", path)


if __name__ == "__main__":
    main()
