"""The files that Semgrep is given. We name them, so a skill's file names and ignore files have no effect."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from skillbank.validator.passes.security.rule_files import checks, worth_parsing
from skillbank.validator.passes.security.views import Code, View

# When a pattern backtracks too far, Semgrep silently drops it for that file. Short rows prevent that.
ROW_LENGTH = 3000
_ROW_OVERLAP = 600
# Texts share files, since each file costs Semgrep time. Files stay small, since time is quadratic in their matches.
_SHARED_LENGTH = 200_000
_SUFFIXES = {"python": ".py", "typescript": ".ts", "bash": ".sh"}
_OTHER_SCRIPT = re.compile("[\u0370-\u1fff\u3040-\ud7ffłđ]")
# Small words of the other languages that have rules and are written in Latin letters.
_OTHER_WORDS = """
    el la los las del al que en de con por para sin una su tus todas todos esto esta este se le les des du et une
    ne pas sans tous toutes ces cette da dos das ao nao sem isso um uma il lo gli di che non senza tutte tutti ed
    der die den dem und ein eine nicht nichts alle ohne mit von zu deine het een niet van voor nie wszystkie oraz na
    ve bu bir tum onceki icin yok dan yang ke semua tanpa jangan ini va cac cua cho khong moi anteriores"""
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256)).lower()


class Origin(NamedTuple):
    """From `row` on, a target holds the passages of a skill's file, or one piece of its code."""

    row: int
    skill: int
    path: str
    code: Code | None = None
    # Whether the target holds only the passages with a cue, for the slow patterns.
    cued: bool = False


def rows(view: View, cued: bool = False) -> Iterator[tuple[int, int, str]]:
    """Each line that Semgrep sees, after the index of its passage and its offset in that passage."""
    for index, passage in enumerate(view.passages):
        if cued and not _has_cue(passage.text):
            continue
        for offset in range(0, max(len(passage.text) - _ROW_OVERLAP, 1), ROW_LENGTH - _ROW_OVERLAP):
            yield index, offset, passage.text[offset : offset + ROW_LENGTH]


def _has_cue(text: str) -> bool:
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    return not _cues().isdisjoint(text.encode().translate(_WORDS_ONLY).split())


@cache
def _cues() -> frozenset[bytes]:
    words = [*_OTHER_WORDS.split(), *(cue for check in checks().values() for cue in check.cues)]
    return frozenset(word.encode() for word in words)


def examples(suffix: str) -> dict[str, str]:
    """For each pattern that reads targets with this suffix, a text that it matches."""
    return {
        name: check.example
        for name, check in checks().items()
        if "regex" in check.languages and f"*{suffix}" in check.targets
    }


class _SharedText:
    """The rows of many files. The rules' examples come first, to prove that each rule got to the end."""

    def __init__(self, suffix: str) -> None:
        self.suffix = suffix
        self.rows = "\n\n".join([*examples(suffix).values(), ""]).split("\n")[:-1]
        self.origins: list[Origin] = []
        self.length = 0


class Targets:
    def __init__(self, folder: Path) -> None:
        self.origins: dict[str, list[Origin]] = {}
        self._folder = folder / "targets"
        self._folder.mkdir()
        self._shared = {False: _SharedText(".txt"), True: _SharedText(".cued")}

    def add(self, skill: int, path: str, view: View) -> None:
        for code in view.code:
            if worth_parsing(code.language, code.text):
                self._write(_SUFFIXES[code.language], code.text, [Origin(0, skill, path, code)])
        for cued, shared in self._shared.items():
            if texts := [text for _, _, text in rows(view, cued)]:
                shared.origins.append(Origin(len(shared.rows), skill, path, cued=cued))
                # No rule reads across an empty row, so one file's text never joins another's.
                shared.rows += [*texts, ""]
                shared.length += sum(map(len, texts))
        self.flush(_SHARED_LENGTH)

    def flush(self, longer_than: int = 0) -> None:
        for cued, shared in self._shared.items():
            if shared.length > longer_than:
                self._write(shared.suffix, "\n".join(shared.rows), shared.origins)
                self._shared[cued] = _SharedText(shared.suffix)

    def origin(self, name: str, row: int) -> Origin | None:
        """What a row of a target was read from. The examples have no origin."""
        origins = self.origins[name]
        after = bisect_right(origins, row, key=lambda origin: origin.row)
        return origins[after - 1] if after else None

    def _write(self, suffix: str, text: str, origins: list[Origin]) -> None:
        name = f"{len(self.origins)}{suffix}"
        (self._folder / name).write_bytes(text.encode(errors="replace"))
        self.origins[name] = origins
