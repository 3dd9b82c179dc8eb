"""Measure the local drafter on the sealed transcripts, and its speed. SMB_SEMANTIC=0 gives the base install.

python evals/drafter/measure.py CLONES
"""

import time
from collections import Counter
from collections.abc import Sequence

from labelled import BORDERLINE, Labelled, arguments, read_set

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.transcripts.conversation import Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.lesson import Lesson
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import load_encoder

SHORTLIST, LESSONS_PER_RULE, LONGEST_LESSON = 10, 2, 240


def rules_stated(labelled: Labelled, lesson: Lesson) -> list[int]:
    places = {(source.transcript, source.turn) for source in lesson.sources}
    is_short = len(lesson.text) <= LONGEST_LESSON
    return [at for at, rule in enumerate(labelled.rules) if is_short and rule.is_stated_by(lesson.text, places)]


def credits(labelled: Labelled, lessons: Sequence[Lesson]) -> tuple[int, int]:
    """How many of the lessons are right, and how many rules they state, borderline ones aside."""
    right, stated = 0, Counter()
    for lesson in lessons:
        rules = rules_stated(labelled, lesson)
        right += any(stated[at] < LESSONS_PER_RULE for at in rules)
        stated.update(rules)
    return right, sum(labelled.rules[at].grade > BORDERLINE for at in stated)


def tally(data: list[Labelled], drafter: LocalDrafter) -> Counter:
    n = Counter()
    for labelled in data:
        draft = drafter.draft(labelled.dialogues, {})
        # The labels cover what the person said, and not what the agent ran.
        sure, unsure = ([each for each in own if not each.is_observed] for own in (draft.lessons, draft.candidates))
        (right, found), (_, listed) = credits(labelled, sure), credits(labelled, [*sure, *unsure][:SHORTLIST])
        required = sum(rule.grade > BORDERLINE for rule in labelled.rules)
        n.update(lessons=len(sure), right=right, found=found, listed=listed, required=required)
        n.update(labelled.kinds.values())
        flagged = ((each.digest, turn) for each in labelled.dialogues for turn in drafter.corrections(each))
        kinds = list(map(labelled.kinds.get, flagged))
        n.update(flagged=len(kinds) - kinds.count("failure"), agreed=kinds.count("correction"))
    return n


def report(n: Counter) -> None:
    print(
        f"precision {n['right'] / n['lessons']:.2f} of {n['lessons']} lessons, "
        f"recall {n['found'] / n['required']:.2f} and shortlist recall {n['listed'] / n['required']:.2f} "
        f"of {n['required']} rules, correction F1 {2 * n['agreed'] / (n['flagged'] + n['correction']):.3f}"
    )


def growth(drafter: LocalDrafter) -> None:
    """The worst case: every other turn is a new rule."""
    for turns in (1000, 2000):
        texts = (f"Always run check{turns}x{n} first." if n % 2 else f"Add page {turns}x{n}." for n in range(turns))
        events = tuple(event for text in texts for event in (Typed(text), Reply("Done.")))
        dialogues, start = to_dialogues([Transcript("", (Conversation("plain", events),))]), time.process_time()
        drafter.triggers(dialogues)
        print(f"{turns} invented turns: {time.process_time() - start:.2f} s of CPU")


def main() -> None:
    data = read_set("sealed", arguments(__doc__).parse_args().clones)
    drafter, start = LocalDrafter(TriggerSettings(), load_encoder()), time.process_time()
    print(drafter.name)
    report(tally(data, drafter))
    print(f"{(time.process_time() - start) / len(data):.2f} s of CPU a transcript")
    growth(drafter)


if __name__ == "__main__":
    main()
