"""Measure redaction on model-written secrets and ordinary commands, and an export's on published skills.

python evals/redaction/measure.py [--set tuning] [--verbose] [--skills FOLDER]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from skillbank.core.redaction import redact_document, without_secrets

HERE = Path(__file__).parent
LEAKED = 4
"""A secret is still there if this many of its characters in a row are."""


def cases(name: str) -> list[dict]:
    return [json.loads(line) for line in (HERE / f"{name}.jsonl").read_bytes().splitlines()]


def is_hidden(secret: str, text: str, redacted: str) -> bool:
    rest = text.replace(secret, "\0")
    parts = {secret[at : at + LEAKED] for at in range(max(len(secret) - LEAKED, 0) + 1)}
    return all(redacted.replace("[REDACTED]", "\0").count(part) <= rest.count(part) for part in parts)


def measure(name: str, verbose: bool) -> None:
    hidden, forms, readable = Counter(), Counter(), 0
    for case in cases(f"{name}-secrets"):
        redacted = without_secrets(case["text"])
        is_safe = all(is_hidden(secret, case["text"], redacted) for secret in case["secrets"])
        is_readable = all(kept in redacted for kept in case["keep"])
        forms[case["kind"]] += 1
        hidden[case["kind"]] += is_safe
        readable += is_readable
        if verbose and not (is_safe and is_readable):
            print("unreadable" if is_safe else "leaked", repr(redacted))
    ordinary = [case["text"] for case in cases(f"{name}-ordinary")]
    touched = [redacted for text in ordinary if (redacted := without_secrets(text)) != text]
    for text in touched * verbose:
        print("touched", repr(text))
    kinds = ", ".join(f"{kind} {hidden[kind]} of {count}" for kind, count in forms.items())
    print(f"redacted {hidden.total()} of {forms.total()} ({kinds}); {readable} keep their other words")
    print(f"touched {len(touched)} of {len(ordinary)} ordinary commands")


def measure_skills(folder: Path, verbose: bool) -> None:
    skills, changed = [file.parent for file in folder.rglob("SKILL.md")], set()
    for skill in skills:
        for file in filter(Path.is_file, skill.rglob("*")):
            text = file.read_text(errors="replace")
            if "\0" not in text and (redacted := redact_document(text)) != text:
                changed.add(skill)
                for line in sorted(set(redacted.splitlines()) - set(text.splitlines())) * verbose:
                    print(file.name, line.strip()[:200])
    print(f"an export changes {len(changed)} of {len(skills)} skills")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set", choices=("sealed", "tuning"), default="sealed")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--skills", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    if args.skills:
        measure_skills(args.skills, args.verbose)
    else:
        measure(args.set, args.verbose)
