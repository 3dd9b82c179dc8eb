"""Measure the local drafter's quality and speed on labelled real transcripts. SMB_SEMANTIC=0 gives the base install.

python evals/drafter/measure.py FOLDER...
"""

import statistics
import subprocess
import sys
import time
from collections import Counter

from labelled import Labelled, from_command_line

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.transcripts.conversation import Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.lesson import Lesson
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import load_encoder

SHORTLIST, LESSONS_PER_RULE = 10, 2
FIRST_DRAFT = """
import pathlib, sys, time
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.compiler.transcripts.read import read_file
from skillbank.core.settings import TriggerSettings
dialogues, start = to_dialogues([read_file(pathlib.Path(sys.argv[1]))]), time.process_time()
from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.models.encoder import load_encoder
LocalDrafter(TriggerSettings(), load_encoder()).triggers(dialogues)
print(time.process_time() - start)
"""


def credits(labelled: Labelled, lessons: list[Lesson]) -> tuple[int, int]:
    """How many of the lessons are right, and how many required rules they state."""
    right, stated = 0, Counter()
    for lesson in lessons:
        rules = {i for at in lesson.sources for i in labelled.rules_stated(lesson.text, at.transcript, at.turn)}
        right += any(stated[index] < LESSONS_PER_RULE for index in rules)
        stated.update(rules)
    return right, sum(not labelled.rules[index].get("optional") for index in stated)


def tally(data: list[Labelled], drafter: LocalDrafter) -> Counter:
    n = Counter()
    for labelled in data:
        draft = drafter.draft(labelled.dialogues, {})
        right, found = credits(labelled, list(draft.lessons))
        _, listed = credits(labelled, [*draft.lessons, *draft.candidates][:SHORTLIST])
        required = sum(not rule.get("optional") for rule in labelled.rules)
        n.update(lessons=len(draft.lessons), right=right, found=found, listed=listed, required=required)
        n.update(label["kind"] for label in labelled.turns.values())
        for dialogue in labelled.dialogues:
            kinds = [
                labelled.turns.get((dialogue.digest, turn), {}).get("kind") for turn in drafter.corrections(dialogue)
            ]
            n.update(flagged=len(kinds) - kinds.count("failure"), agreed=kinds.count("correction"))
    return n


def report(n: Counter) -> None:
    print(f"lesson precision  {n['right'] / n['lessons']:.2f} of {n['lessons']} lessons")
    print(f"lesson recall     {n['found'] / n['required']:.2f} of {n['required']} rules")
    print(f"shortlist recall  {n['listed'] / n['required']:.2f}")
    print(f"correction F1     {2 * n['agreed'] / (n['flagged'] + n['correction']):.2f}")


def speed(data: list[Labelled]) -> None:
    files = [labelled.dialogues[0].file for labelled in data[::6]]
    seconds = [float(subprocess.check_output([sys.executable, "-c", FIRST_DRAFT, file])) for file in files]
    print(f"loading and drafting in a new process: median {statistics.median(seconds):.2f} s of CPU")


def growth(drafter: LocalDrafter) -> None:
    """The worst case: every other turn is a new rule."""
    for turns in (1000, 2000):
        texts = (f"Always run check{turns}x{n} first." if n % 2 else f"Add page {turns}x{n}." for n in range(turns))
        events = tuple(event for text in texts for event in (Typed(text), Reply("Done.")))
        dialogues, start = to_dialogues([Transcript("", (Conversation("plain", events),))]), time.process_time()
        drafter.triggers(dialogues)
        print(f"{turns} turns: {time.process_time() - start:.2f} s of CPU")


def main() -> None:
    data = from_command_line(__doc__)
    drafter = LocalDrafter(TriggerSettings(), load_encoder())
    print(drafter.name)
    report(tally(data, drafter))
    speed(data)
    growth(drafter)


if __name__ == "__main__":
    main()
