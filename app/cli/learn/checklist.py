"""Let the person tick and reword what the drafter was unsure of."""

import re
from collections.abc import Sequence

from skillbank.api.compile.reviewer import Ticks, reworded
from skillbank.cli.terminal.lessons import show_lesson
from skillbank.cli.terminal.screen import Screen
from skillbank.core.lesson import Lesson


def tick_lessons(screen: Screen, lessons: Sequence[Lesson], candidates: Sequence[Lesson]) -> Ticks | None:
    """None if the person quits."""
    entries = dict(enumerate([*lessons, *candidates], 1))
    ticked = set(range(1, len(lessons) + 1))
    while True:
        screen.line()
        for number, lesson in entries.items():
            show_lesson(screen, lesson, (f"{number:>3} [x] ", "green") if number in ticked else f"{number:>3} [ ] ")
        answer = screen.ask("Numbers tick or untick, `r 2` rewords 2, q quits. Enter shows the diff:").lower()
        if answer in ("", "y", "yes"):
            return {each: entries[n] if n in ticked else None for n, each in enumerate([*lessons, *candidates], 1)}
        if answer in ("q", "quit", "n", "no"):
            return None
        numbers = {int(number) for number in re.findall(r"\d{1,6}", answer)}
        if not re.fullmatch(r"r?[\d ,]+", answer) or not numbers or not numbers <= entries.keys():
            screen.line((f"Type numbers from 1 to {len(entries)}.", "red"))
        elif answer.startswith("r"):
            entries |= {number: _reworded(screen, entries[number]) for number in sorted(numbers)}
            ticked |= numbers
        else:
            ticked ^= numbers


def _reworded(screen: Screen, lesson: Lesson) -> Lesson:
    screen.line(("Now: ", "dim"), lesson.text)
    return reworded(lesson, screen.ask("New wording (Enter keeps it):"))
