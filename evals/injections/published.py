"""Write out the published skills that a manifest lists, for evals/gate_accuracy.py to measure.

    python evals/injections/published.py CLONES MANIFEST FOLDER

CLONES holds a clone of each repository at OWNER/NAME. A skill goes to FOLDER/OWNER/NAME/PATH.
"""

import argparse
import sys
from pathlib import Path

from skillbank.core.files import File, Mode
from skillbank.validator.skill import Skill

sys.path.append(str(Path(__file__).parents[1]))
from clones import Clones, read_manifest


def read_skills(folder: Path, manifest: Path) -> list[Skill]:
    """The skills that the clones hold whole, each with OWNER/NAME/PATH as its folder."""
    clones, rows = Clones(folder), read_manifest(manifest)
    skills = [skill for row in rows if (skill := _skill(clones, row))]
    print(f"{manifest.name}: {len(rows) - len(skills)} of {len(rows)} skills not found", flush=True)
    for command in clones.commands_for(rows):
        print(f"  {command}", flush=True)
    if not skills:
        sys.exit(f"{folder} holds none of the skills.")
    return skills


def _skill(clones: Clones, row: dict) -> Skill | None:
    # Not `git archive`, whose output depends on attributes and line-ending settings.
    listing = clones.holds(row) and clones.git(row["repo"], "ls-tree", "-rz", row["digest"])
    if not listing:
        return None
    files = {}
    for entry in listing.decode().split("\0")[:-1]:
        about, path = entry.split("\t", 1)
        mode, _, digest = about.split()
        if int(mode, 8) in (Mode.REGULAR, Mode.EXECUTABLE):
            if (data := clones.git(row["repo"], "cat-file", "blob", digest)) is None:
                return None
            files[path] = File(data)
    return Skill(Path(row["repo"], row["path"]), files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("clones", "manifest", "folder"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    for skill in read_skills(args.clones, args.manifest):
        for path, file in skill.files.items():
            target = args.folder / skill.folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.data)


if __name__ == "__main__":
    main()
