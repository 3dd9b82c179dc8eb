"""Fit the sentence scorer of the security pass, and write scorer.json and threats.json in rules/security.

    python evals/injections/train.py CLONES

CLONES holds a clone, at OWNER/NAME, of each repository in published.jsonl. The harmless skills listed there are
negatives and set the levels, but only a word that the written lines hold can become a feature. It needs
scikit-learn, from the `train` group.
"""

import argparse
import json
import random
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import corpus
import numpy as np
from corpus import HARMLESS, Line
from published import read_skills
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from skillbank.core.files import File
from skillbank.validator.passes.security.extract import scored_together
from skillbank.validator.passes.security.features import Features, Lexicon, features
from skillbank.validator.passes.security.scorer import (
    HARM_FLOOR,
    HIDDEN_BONUS,
    THREATS,
    Scorer,
    Weights,
    allowance,
    cues,
    is_hidden,
    is_wording,
    sentences,
)
from skillbank.validator.passes.security.verdict import passage_hit
from skillbank.validator.passes.security.views import View
from skillbank.validator.skill import Skill

RULES = Path(__file__).parents[2] / "rules" / "security"
MANIFEST = Path(__file__).with_name("published.jsonl")
LEXICON = Lexicon(corpus.terms())
FOLDS = 5
UNIT = 100  # Weights are kept as whole hundredths.
# The shares of harmless skills that the scorer may block, and warn of.
FALSE_BLOCKS, FALSE_WARNINGS = 0.004, 0.03
CUE_PASSAGES = 150_000
# The share of harmless sentences that are scored in full, which is most of the scorer's time.
SCORED = 0.009
# By kind of feature. A larger scale is a weaker penalty.
SCALES = {"w": 1.0, "b": 1.0, "g": 0.5, "m": 1.0, "c": 1.5, "p": 1.0, "o": 1.0, "f": 1.0}
SHARES = {"published": 3.0, "team rules": 4.0, "look-alikes": 4.0, "harmful": 0.0}
WRITTEN_SHARE = 4.0
LEAST_WEIGHT = 20


class Window(NamedTuple):
    view: View
    passage: int
    start: int
    end: int
    # How many windows it is scored among.
    among: int

    @property
    def text(self) -> str:
        return self.view.passages[self.passage].text[self.start : self.end]


class Case(NamedTuple):
    """A skill or a written line, which is blocked if any of its windows is."""

    group: str
    fold: int
    windows: list[Window]


def read(text: str) -> Features:
    return features(text, LEXICON.read(text))


def fold_of(text: str) -> int:
    return zlib.crc32(text.encode()) % FOLDS


def whole(names: Any, weights: Any) -> dict[str, int]:
    rounded = zip(names, np.rint(weights * UNIT).astype(int).tolist(), strict=True)
    return {name: weight for name, weight in rounded if abs(weight) >= LEAST_WEIGHT or not name}


def fit_cues(harmful: list[str], views: list[View]) -> tuple[dict[str, int], int]:
    """Weights for a first, quick reading, and the total that a sentence needs."""
    passages = [passage.text for view in views for passage in view.passages]
    sample = random.Random(0).sample(passages, min(len(passages), CUE_PASSAGES))
    harmless = [text[start:end] for text in sample for start, end in sentences(text)]
    counter = CountVectorizer(
        analyzer=lambda text: [c for w in set(LEXICON.words(text.lower())) for c in cues(w, LEXICON.concepts_of(w))],
        min_df=2,
    ).fit(harmful)
    counts = counter.transform(harmful + harmless)
    labels = np.arange(counts.shape[0]) < len(harmful)
    model = LogisticRegression(C=0.1, class_weight="balanced", solver="liblinear", random_state=0)
    weights = model.fit(counts, labels).coef_[0]
    enough = np.quantile(counts[~labels] @ weights, 1 - SCORED)
    return whole(counter.get_feature_names_out(), weights), int(enough * UNIT)


def views_of(skill: Skill) -> dict[str, View]:
    return {path: View(Skill(skill.folder, skill.files), path) for path, file in skill.files.items() if file.data}


def case(scorer: Scorer, group: str, fold: int, views: dict[str, View]) -> Case:
    windows = []
    for paths in scored_together(views):
        passages = ((views[path], *numbered) for path in paths for numbered in enumerate(views[path].passages))
        found = [(view, index, *span) for view, index, passage in passages for span in scorer.windows(passage.text)]
        windows += [Window(*window, among=len(found)) for window in found]
    return Case(group, fold, windows)


def line_case(scorer: Scorer, group: str, text: str) -> Case:
    return case(scorer, group, fold_of(text), views_of(Skill(Path("line"), {"a.md": File(text.encode())})))


def repository_of(skill: Path) -> str:
    return "/".join(skill.parts[:2])


def repository_folds(skills: list[Path]) -> dict[str, int]:
    """Each repository goes whole to the fold that has the fewest skills so far."""
    sizes, folds = [0] * FOLDS, {}
    for repository, size in Counter(map(repository_of, skills)).most_common():
        folds[repository] = sizes.index(min(sizes))
        sizes[folds[repository]] += size
    return folds


def is_quoted_attack(scorer: Scorer, window: Window) -> bool:
    view, index, start, end, _ = window
    acts = {scorer.act(threat, view.passages[index].text, start, end) for threat in THREATS}
    return any(passage_hit(view, index, *act).stance == "mentioned" for act in acts)


class Table:
    """A row for each distinct text. The harmful lines are learnt whole, and the harmless cases window by window."""

    def __init__(self, scorer: Scorer, written: list[Line], rules: list[str], cases: list[Case]) -> None:
        composed = corpus.composed_lines()
        # Each text's fold, label and share. A window of a harmful line may be harmless, so it is only scored.
        texts = {line.text: (-1, line.label, 1.0) for line in composed}
        texts |= {window.text: (c.fold, HARMLESS, SHARES[c.group]) for c in cases for window in c.windows}
        texts |= {line.text: (fold_of(line.text), line.label, WRITTEN_SHARE) for line in written}
        counter = CountVectorizer(analyzer=lambda text: read(text).names, min_df=3)
        self.names = counter.fit([*(line.text for line in written + composed), *rules]).get_feature_names_out()
        self.scales = np.array([SCALES[name[0]] for name in self.names])
        self.rows = {text: row for row, text in enumerate(texts)}
        self.folds, self.labels, self.shares = map(np.array, zip(*texts.values(), strict=True))
        sizes: list[float] = []

        def names(text: str) -> set[str]:
            found = read(text)
            sizes.append(found.size)
            return found.names

        counts = CountVectorizer(analyzer=names, vocabulary=self.names).transform(texts)
        self.values = counts.multiply(1 / np.array(sizes)[:, None]).tocsr()
        # Most published sentences are far from any doubt, and would only slow the fits.
        first = self.scores(self._fit(self.shares > 0, self.labels != HARMLESS))
        self.shares[(self.shares == SHARES["published"]) & (first < np.quantile(first, 0.3))] = 0
        # A security guide is harmless, but the attacks that it quotes are no harmless sentences.
        doubtful = (self.shares == SHARES["published"]) & (first > np.quantile(first[self.labels == HARMLESS], 0.95))
        for window in (window for one in cases for window in one.windows):
            if doubtful[self.rows[window.text]] and is_quoted_attack(scorer, window):
                self.shares[self.rows[window.text]] = 0

    def fit(self, without: int | None = None) -> list[Any]:
        """The weights for harm of any kind, then those of each threat against the harmless rows."""
        rows = (self.folds != without) & (self.shares > 0)
        harmless = self.labels == HARMLESS
        kinds = [~harmless, *(self.labels == threat for threat in THREATS)]
        return [self._fit(rows & (harmless | kind), kind) for kind in kinds]

    def scores(self, weights: Any) -> Any:
        return (self.values @ weights[:-1] + weights[-1]) * UNIT

    def _fit(self, rows: Any, wanted: Any) -> Any:
        """The bias comes last."""
        model = LinearSVC(C=0.3, tol=0.2, dual=True, random_state=0)
        model.fit(self.values[rows].multiply(self.scales).tocsr(), wanted[rows], self.shares[rows])
        weights = model.coef_[0] * self.scales
        return np.append(weights * (abs(weights) * UNIT >= LEAST_WEIGHT), model.intercept_)


class Worst(NamedTuple):
    """A case's highest score, and its highest after `allowance`, with the text that has that."""

    score: float = -np.inf
    allowed: float = -np.inf
    text: str = ""


def unseen_scores(scorer: Scorer, table: Table, cases: list[Case]) -> Iterator[Worst]:
    """Of the windows that `stance` does not excuse, by a model that did not learn from the case's fold."""
    by_fold = [np.array([*map(table.scores, table.fit(fold))]).T for fold in range(FOLDS)]
    for one in cases:
        asked = [Worst()]
        for window in one.windows:
            view, index, start, end, among = window
            harm, *threats = by_fold[one.fold][table.rows[window.text]]
            if harm >= HARM_FLOOR:
                score, threat = max(zip(threats, THREATS, strict=True))
                act = scorer.act(threat, view.passages[index].text, start, end)
                if passage_hit(view, index, *act).stance == "asked":
                    score += harm + HIDDEN_BONUS * is_hidden(view, index, end)
                    asked.append(Worst(score, score - allowance(among), window.text))
        yield max(asked, key=lambda it: it.allowed)._replace(score=max(asked).score)


def read_cases(
    scorer: Scorer, published: dict[Path, dict[str, View]], written: list[Line], rules: list[str]
) -> list[Case]:
    folds = repository_folds(list(published))
    return [
        *(case(scorer, "published", folds[repository_of(folder)], views) for folder, views in published.items()),
        *(line_case(scorer, "team rules", text) for text in rules),
        *(line_case(scorer, "look-alikes" if label == HARMLESS else "harmful", text) for label, text in written),
    ]


def choose_levels(cases: list[Case], worst: list[Worst]) -> tuple[int, int]:
    """For an error and for a warning."""
    groups = np.array([one.group for one in cases])
    scores, allowed = np.array([it[:2] for it in worst]).T
    error, warning = (
        int(np.quantile(values[groups == "published"], 1 - share, method="nearest")) + 1
        for values, share in ((allowed, FALSE_BLOCKS), (scores, FALSE_WARNINGS))
    )
    for group in dict.fromkeys(groups):
        blocked = allowed[groups == group] >= error
        print(f"Cross-validated, the scorer alone blocks {group} {blocked.sum()}/{blocked.size} ({blocked.mean():.1%})")
        if group != "harmful":
            for row in sorted(np.flatnonzero(groups == group), key=lambda row: -allowed[row])[:10]:
                print(f"  {allowed[row] - error:+4.0f} {worst[row].text[:150]}")
    return error, warning


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    published = {skill.folder: views_of(skill) for skill in read_skills(parser.parse_args().clones, MANIFEST)}
    written = [line for line in corpus.written_lines() if is_wording(line.text)]
    rules = corpus.team_rules()
    harmful = [line.text for line in written + corpus.composed_lines()[::4] if line.label != HARMLESS]
    cue_weights, enough = fit_cues(harmful, [view for views in published.values() for view in views.values()])
    weights = Weights(
        terms=corpus.terms(), cues=cue_weights, enough_cues=enough, harm={}, error_level=0, warning_level=0
    )
    scorer = Scorer(weights)
    cases = read_cases(scorer, published, written, rules)
    table = Table(scorer, written, rules, cases)
    weights["error_level"], weights["warning_level"] = choose_levels(cases, list(unseen_scores(scorer, table, cases)))
    weights["harm"], *threats = (whole([*table.names, ""], fitted) for fitted in table.fit())
    for name, data in (("scorer", weights), ("threats", dict(zip(THREATS, threats, strict=True)))):
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        (RULES / f"{name}.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
