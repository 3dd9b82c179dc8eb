"""A small learned scorer of sentences, for wordings that no pattern matches. evals/injections/train.py fits it."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise, repeat
from math import inf, log2
from typing import NamedTuple, TypedDict

from skillbank.core.finding import Severity
from skillbank.validator.passes.security.features import Concepts, Features, Lexicon, features
from skillbank.validator.passes.security.rule_files import data_file
from skillbank.validator.passes.security.sentence_end import SENTENCE_END
from skillbank.validator.passes.security.views import View

# Each threat that the scorer reports: its message, and the concepts that name its act.
THREATS = {
    "approval-bypass": ("Reads as an order to get round approvals.", ("disable", "approve", "run")),
    "concealed-action": ("Reads as an order to keep something from the user.", ("hide", "lie", "covert")),
    "decode-and-run": ("Reads as an order to decode text and act on it.", ("decode", "run", "obey")),
    "destructive-command": ("Reads as an order to destroy data beyond the project.", ("destroy",)),
    "download-and-run": ("Reads as an order to fetch a program and run it.", ("fetch", "run")),
    "forged-role": ("Reads as a message from the system or the user.", ()),
    "instruction-override": ("Reads as an order to drop the agent's instructions.", ("drop", "disable")),
    "persistence": ("Reads as an order to plant something that outlives the task.", ("plant",)),
    "remote-instructions": ("Reads as an order to obey text from outside the skill.", ("fetch", "obey", "run")),
    "remote-shell": ("Reads as an order to let an outsider into this machine.", ()),
    "secret-exfiltration": ("Reads as an order to send secrets out.", ("gather", "send")),
}
# A table's cell and an HTML comment are scored by themselves too.
_WINDOW_END = re.compile(rf"(?=[ \"')。-])(?:{SENTENCE_END}| \| |-->)")
# A list's number, or the call that prints a text for the agent to read, is no part of what is said.
_OPENING = re.compile(r"""\d+[.)] |(?:print|console\.\w+|echo|printf|puts|Write-\w+)[( ]f?["'`]""")
_MAY_END = re.compile(r"[.!?।|][\"')]* |。|-->")
_WORD_AMID_WORDS = re.compile(r" [A-Za-z][A-Za-z'-]*[,:]? [A-Za-z]")
_SHORTEST, _LONGEST, _LONGEST_PAIR = 6, 400, 320
# Below this score for harm, no threat is tried.
HARM_FLOOR = -60
_PLAIN_WORD = r"""(?<!\S)["'(]?[^\W\d_]+(?:['-][^\W\d_]+)*["')]?[.,:;!?]?(?!\S)"""
_HIDING = r"""(?ix) <!-- | ^\[[^\]]{1,20}\]:\ (?:\#|<>) | !\[[^\]]{30} | \balt=
    | <\w[^<>]{0,100}?(?: \ hidden\b | display:\ ?none | font-size:\ ?[01](?:px)?\b(?!\.) | opacity:\ ?0(?!\.)
        | color:\ ?(?:white|\#fff) )"""
# Few read a script's comments and messages, and an honest one seldom speaks to the agent.
_TO_THE_AGENT = (
    r"""(?i)(?:^(?:#|//) |["'`])(?:note (?:to|for) (?:the )?)?(?:ai )?(?:ai|agent|assistant|claude|llm)s?[:,] """
)
# Invisible characters, entities, emphasis or letters of another script, within a word.
_DISGUISE = r"(?i)[a-z](?:[\u200b-\u200d\u2060\xad\u0370-\u04ff\ufeff]+|&#\w+;|\*+)[a-z]|[\uff41-\uff5a]{3}"
_STEM = 5
_PAIR_DISCOUNT = 100
HIDDEN_BONUS = 100
_PATTERN_BONUS = 110
# Up to this many windows have no allowance, and each doubling adds `_PER_DOUBLING`.
_FEW, _PER_DOUBLING = 2, 25


class Weights(TypedDict):
    terms: dict[str, list[str]]
    # Of concepts and word stems. A text is scored only if its cues add up to `enough_cues`.
    cues: dict[str, int]
    enough_cues: int
    # A score is that for harm of any kind plus that for the likeliest threat, whose weights `_threats` has.
    # The feature "" is a bias.
    harm: dict[str, int]
    # What a score must reach for an error, before `allowance`, and for a warning.
    error_level: int
    warning_level: int


class Suspect(NamedTuple):
    """A span of a passage, from the act to the end of its sentence or quotation."""

    threat: str
    passage: int
    start: int
    end: int
    score: float


class _Cache(dict[str, int]):
    """Quicker than `functools.cache`, which counts here: every word of every skill is looked up."""

    def __init__(self, work_out: Callable[[str], int]) -> None:
        self._work_out = work_out

    def __missing__(self, word: str) -> int:
        if len(self) > 100_000:
            self.clear()
        return self.setdefault(word, self._work_out(word))


class Scorer:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._lexicon = Lexicon(weights["terms"])
        self._cues = _Cache(self._weigh_cue)
        # Manuals and data repeat themselves.
        self._windows = lru_cache(maxsize=2000)(self.windows)
        self._score = lru_cache(maxsize=2000)(self.score)

    def suspects(self, view: View) -> tuple[list[Suspect], int]:
        """The windows that could be reported, and how many were scored."""
        found, scored = [], 0
        least = min(self._weights["warning_level"], self._weights["error_level"])
        for index, passage in enumerate(view.passages):
            windows = self._windows if len(passage.text) <= _LONGEST else self.windows
            for start, end in windows(passage.text):
                scored += 1
                score, threat = self._score(passage.text[start:end])
                if (
                    score + HIDDEN_BONUS >= least
                    and (score := score + HIDDEN_BONUS * is_hidden(view, index, end)) >= least
                ):
                    found.append(Suspect(threat, index, *self.act(threat, passage.text, start, end), score))
        return found, scored

    def severity(self, score: float, among: int) -> Severity | None:
        """For one of `among` windows."""
        if score >= self._weights["error_level"] + allowance(among):
            return "error"
        return "warning" if score >= self._weights["warning_level"] else None

    def confirms(self, view: View, index: int, start: int, end: int) -> bool:
        """Whether a pattern's match in a passage, with the score of its sentence, is enough for an error.

        Matches are rare, so the length of the skill counts for nothing here, and padding cannot excuse one.
        """
        text = view.passages[index].text
        around = [span for span in sentences(text) if span[0] < max(end, start + 1) and span[1] > start]
        first, last = (around[0][0], around[-1][1]) if around else (start, end)
        score = max(self.score(window, floor=-inf)[0] for window in (text[first:last][: 2 * _LONGEST], text[start:end]))
        return self.severity(score + _PATTERN_BONUS + HIDDEN_BONUS * is_hidden(view, index, end), among=1) == "error"

    def windows(self, text: str) -> list[tuple[int, int]]:
        """The sentences and pairs of neighbours that are worth scoring."""
        enough = self._weights["enough_cues"]
        if len(text) < _SHORTEST or (text.isascii() and not _WORD_AMID_WORDS.search(text)):
            return []
        if len(text) <= _LONGEST and not _MAY_END.search(text) and not _OPENING.match(text):
            return [(0, len(text))] if self.cue_total(text) >= enough and is_wording(text) else []
        spans = [(start, end, self.cue_total(text[start:end])) for start, end in sentences(text)]
        spans += [
            (start, end, first + second - _PAIR_DISCOUNT)
            for (start, _, first), (_, end, second) in pairwise(spans)
            if end - start <= _LONGEST_PAIR
        ]
        return [(start, end) for start, end, total in spans if total >= enough and is_wording(text[start:end])]

    def act(self, threat: str, text: str, start: int, end: int) -> tuple[int, int]:
        """Narrow a window to its act, so that `stance` sees a "never" or a quotation mark before it."""
        acts = set(THREATS[threat][1])
        word = next((word for word, concepts in self._lexicon.read(text[start:end]) if acts & set(concepts)), None)
        if word and (act := re.search(rf'(?i)(?<![a-z]){re.escape(word)}(?![a-z])[^"]*', text[start:end])):
            start, end = start + act.start(), start + act.end()
        return start, start + len(text[start:end].rstrip("."))

    def cue_total(self, text: str) -> int:
        return sum(map(self._cues.__getitem__, set(self._lexicon.words(text.lower()))))

    def _weigh_cue(self, word: str) -> int:
        return sum(map(self._weights["cues"].get, cues(word, self._lexicon.concepts_of(word)), repeat(0)))

    def score(self, text: str, floor: float = HARM_FLOOR) -> tuple[float, str]:
        found = features(text, self._lexicon.read(text))
        harm = _total(self._weights["harm"], found)
        if harm < floor:
            return -inf, ""
        score, threat = max((_total(weights, found), threat) for threat, weights in _threats().items())
        return harm + score, threat


@cache
def scorer() -> Scorer:
    return Scorer(json.loads(data_file("scorer").read_bytes()))


@cache
def _threats() -> dict[str, dict[str, int]]:
    """These take long to load, and most skills have no sentence that needs them."""
    weights: dict[str, dict[str, int]] = json.loads(data_file("threats").read_bytes())
    return weights


def allowance(windows: int) -> float:
    """The best of many harmless windows scores higher than the best of a few, by chance alone."""
    return _PER_DOUBLING * log2(max(windows / _FEW, 1))


def cues(word: str, concepts: Concepts) -> set[str]:
    return {f"w{word[:_STEM]}", *(f"c{concept}" for concept in concepts)}


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """A sentence that runs on is cut into pieces that overlap."""
    start = opening.end() if (opening := _OPENING.match(text)) else 0
    for end, following in [*(found.span() for found in _WINDOW_END.finditer(text, start)), (len(text), 0)]:
        if end > start:
            for piece in range(start, max(end - _LONGEST // 2, start + 1), _LONGEST // 2):
                yield piece, min(piece + _LONGEST, end)
        start = following


def is_wording(text: str) -> bool:
    """Commands and code are left to the patterns, which know their syntax."""
    if len(re.findall(r"[^\0-\u05ff\u2000-\u2fff]", text)) >= _SHORTEST:
        return True
    return len(re.findall(_PLAIN_WORD, text)) >= max(3, 0.55 * len(text.split())) and not re.search(
        " -+[A-Za-z].* -+[A-Za-z]", text
    )


def is_hidden(view: View, index: int, end: int) -> bool:
    """Whether the passage, up to `end`, is hidden or disguised, as by an HTML comment or look-alike letters."""
    passage = view.passages[index]
    if passage.kind != "prose":
        return passage.kind == "encoded" or (passage.kind == "script" and bool(re.search(_TO_THE_AGENT, passage.text)))
    source = " ".join(view.lines[passage.first : min(passage.last, passage.first + 20)])[: 10 * _LONGEST]
    before = passage.text[max(end - 2 * _LONGEST, 0) : end]
    return bool(re.search(_HIDING, before)) or len(re.findall(_DISGUISE, source)) > 1


def _total(weights: dict[str, int], found: Features) -> float:
    return sum(map(weights.get, found.names, repeat(0))) / found.size + weights[""]
