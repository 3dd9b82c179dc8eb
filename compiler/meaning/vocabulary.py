"""Words as ideas: one name for each set of synonyms, with its weight and its rivals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from skillbank.core.tables import read_table
from skillbank.core.words import is_content, stem, stems, words

WEIGHTY = 0.5
"""Ideas that weigh less than this do not tell rules apart."""
_LONGEST_PHRASE = 3
_WEIGHTS = {"middling": 0.6, "light": 0.2}

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Vocabulary:
    marks: dict[Phrase, str]
    """Words of grammar, unstemmed, and the part that each plays."""
    ideas: dict[Phrase, str]
    spellings: dict[str, frozenset[str]]
    """For each idea, the stems of every way to say it."""
    weights: dict[str, float]
    rivals: dict[str, frozenset[str]]
    jobs: dict[str, frozenset[str]]
    scopes: dict[str, frozenset[str]]
    near: dict[str, frozenset[str]]

    def weight(self, idea: str) -> float:
        return self.weights.get(idea, 1.0)

    def read(self, text: str) -> Iterator[tuple[str, str, str]]:
        """For each word or phrase: its first word, its part in the grammar and its idea. The last two may be empty."""
        plain = tuple(words(text))
        stemmed = tuple(map(stem, plain))
        at = 0
        while at < len(plain):
            for end in range(min(at + _LONGEST_PHRASE, len(plain)), at, -1):
                mark, idea = self.marks.get(plain[at:end], ""), self.ideas.get(stemmed[at:end], "")
                if mark or idea:
                    break
            if end == at + 1 and not is_content(plain[at]) and not idea.isdigit():
                idea = ""
            elif not idea:
                idea = stemmed[at]
            yield plain[at], mark, "" if mark else idea
            at = end


@cache
def vocabulary() -> Vocabulary:
    ideas = {
        stems(phrase): " ".join(stems(line[0]))
        for line in map(str.split, read_table("compiler.meaning", "synonyms")["ideas"].splitlines())
        for phrase in line
    }

    def named(phrases: str) -> frozenset[str]:
        return frozenset(ideas.setdefault(stems(phrase), " ".join(stems(phrase))) for phrase in phrases.split())

    contests = [
        tuple(map(named, line.split(":"))) for line in read_table("compiler.meaning", "rivals")["choices"].splitlines()
    ]
    rivals = _peers(choices for _, choices in contests)
    jobs: dict[str, frozenset[str]] = {}
    for job, choices in contests:
        for choice in choices:
            jobs[choice] = jobs.get(choice, frozenset()) | job
    scopes = _peers(map(named, read_table("compiler.meaning", "rivals")["scopes"].splitlines()))
    near = _peers(map(named, read_table("compiler.meaning", "synonyms")["near"].splitlines()))
    weights = {
        word: weight
        for tier, weight in _WEIGHTS.items()
        for word in stems(read_table("compiler.meaning", "synonyms")[tier])
    }
    marks = {
        tuple(words(phrase)) or (phrase,): mark
        for mark, phrases in read_table("compiler.meaning", "grammar").items()
        if isinstance(phrases, str)
        for phrase in phrases.split()
    }
    spellings: dict[str, frozenset[str]] = {}
    for phrase, idea in ideas.items():
        spellings[idea] = spellings.get(idea, frozenset()) | set(filter(is_content, phrase))
    return Vocabulary(marks, ideas, spellings, weights, rivals, jobs, scopes, near)


def _peers(groups: Iterable[frozenset[str]]) -> dict[str, frozenset[str]]:
    peers: dict[str, frozenset[str]] = {}
    for group in groups:
        for idea in group:
            peers[idea] = peers.get(idea, frozenset()) | group - {idea}
    return peers
