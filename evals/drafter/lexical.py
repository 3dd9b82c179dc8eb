"""The base install's first stage: logistic regressions over n-grams."""

import math
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from messages import TRAINING, Example
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from skillbank.compiler.drafters.local.scoring.features import features
from skillbank.compiler.drafters.local.scoring.models import UNIT, Logits

# Character n-grams help with rules, and blur who says what to whom in corrections.
CHARACTER_SCALES = {"rule": 0.6, "correction": 0.5, "failure": 0.5, "foreign": 1.0, "pasted": 0.5, "concession": 0.5}
SMALLEST_WEIGHT = 0.2  # Leaving out smaller ones halves the time to load.
LEAST_OWNERS = 5
"""An n-gram of real text is kept only if so many owners typed it, so the weights hold nobody's names or phrases."""

cached_features = cache(features)


def lexical_model(data: list[Example]) -> dict:
    return _train([example for example in data if "concession" not in example.targets], Logits._fields)


def concession_model(data: list[Example]) -> dict:
    lines = (TRAINING / "replies.txt").read_text(encoding="utf-8").splitlines()
    invented = [Example(line[2:], {"concession": line[0] == "+"}, 3.0) for line in lines]
    return _train([*invented, *(example for example in data if "concession" in example.targets)], ("concession",))


def _vocabulary(data: list[Example]) -> list[str]:
    invented, owners = Counter(), defaultdict(set)
    for text, owner in {(example.text, example.owner) for example in data}:
        for name in set.union(*cached_features(text)):
            if owner:
                owners[name].add(owner)
            else:
                invented[name] += 1
    shared = {name for name in owners if len(owners[name]) >= LEAST_OWNERS}
    return sorted(shared | {name for name, count in invented.items() if count > 1})


def _train(data: list[Example], heads: tuple[str, ...]) -> dict:
    names = _vocabulary(data)
    vectorizer = DictVectorizer().fit([dict.fromkeys(names, 1)])
    matrix = vectorizer.transform(
        {name: 1 / math.sqrt(len(group) + 1) for group in cached_features(example.text) for name in sorted(group)}
        for example in data
    )
    counts = matrix.getnnz(axis=0)
    rarity = np.log(len(data) / counts)
    rarity /= np.average(rarity, weights=counts)
    columns, biases = [], []
    for head in heads:
        scale = rarity * [CHARACTER_SCALES[head] if name[0] == "#" else 1 for name in names]
        rows = [at for at, example in enumerate(data) if head in example.targets]
        model = LogisticRegression(solver="liblinear", dual=True, tol=0.01, max_iter=1000, random_state=0).fit(
            matrix[rows].multiply(scale).tocsr(),
            [data[at].targets[head] for at in rows],
            sample_weight=[data[at].weight for at in rows],
        )
        columns.append(model.coef_[0] * scale)
        biases.append(round(model.intercept_[0], 3))
    kept = {
        name: " ".join(str(round(weight / UNIT)) for weight in row)
        for name, row in zip(names, np.transpose(columns), strict=True)
        if max(abs(row)) >= SMALLEST_WEIGHT
    }
    return {"biases": biases, "features": kept}
