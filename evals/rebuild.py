"""Rebuild every fitted file from the manifests, the invented data and local clones.

uv run --group train --extra semantic python evals/rebuild.py CLONES
"""

import argparse
import subprocess
import sys
from pathlib import Path

from clones import Clones, read_manifest

HERE = Path(__file__).parent
MANIFESTS = ("drafter/training.jsonl", "drafter/sealed.jsonl", "injections/published.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, metavar="CLONES", help="a folder with a clone at each OWNER/NAME")
    parser.add_argument("--missing", action="store_true", help="only print the commands that clone what is missing")
    args = parser.parse_args()
    if args.missing:
        rows = (row for name in MANIFESTS for row in read_manifest(HERE / name))
        sys.stdout.writelines(f"{command}\n" for command in Clones(args.clones).commands_for(rows))
        return
    for script, *more in (("injections", args.clones), ("drafter", args.clones), ("placement",)):
        if code := subprocess.run([sys.executable, HERE / script / "train.py", *more]).returncode:
            raise SystemExit(code)


if __name__ == "__main__":
    main()
