"""Train the base install's models, logistic regressions over n-grams, on invented messages and real turns.

uv run --group train python evals/drafter/train_lexical.py FOLDER...
"""

import math
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from labelled import from_command_line, real_examples
from messages import TRAINING, Example, examples, read_messages, save_weights
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from skillbank.compiler.drafters.local.scoring.features import features
from skillbank.compiler.drafters.local.scoring.models import UNIT, Logits

# Of word and of character n-grams. The second help with rules, and blur who says what to whom in corrections.
GROUP_SCALES = {"rule": (1.0, 0.5), "correction": (1.0, 0.3), "failure": (1.0, 0.3), "foreign": (1.0, 1.0)}
PENALTY, REPLY_PENALTY = 1 / 3, 1 / 5
SMALLEST_WEIGHT = 0.22  # Leaving out smaller ones halves the time to load.
LEAST_OWNERS = 5
"""An n-gram of real text is kept only if so many owners typed it, so the weights hold nobody's names or phrases."""

cached_features = cache(features)


def vocabulary(data: list[Example], least_count: int) -> list[str]:
    invented, owners = Counter(), defaultdict(set)
    for example in data:
        for name in set.union(*cached_features(example.text)):
            if example.owner:
                owners[name].add(example.owner)
            else:
                invented[name] += 1
    shared = {name for name in owners if len(owners[name]) >= LEAST_OWNERS}
    return sorted(shared | {name for name, count in invented.items() if count >= least_count})


def train(data: list[Example], scales: dict[str, tuple[float, float]], penalty: float, least_count: int) -> dict:
    groups = [cached_features(example.text) for example in data]
    counts = Counter(name for pair in groups for group in pair for name in group)
    names = vocabulary(data, least_count)
    rarity = {name: math.log(len(data) / counts[name]) for name in names}
    typical = np.average(list(rarity.values()), weights=[counts[name] for name in rarity])
    vectorizer = DictVectorizer().fit([dict.fromkeys(names, 1)])
    matrix = vectorizer.transform(
        {name: 1 / math.sqrt(len(group) + 1) for group in pair for name in group} for pair in groups
    )
    columns, biases = [], []
    for head, (word_scale, character_scale) in scales.items():
        scale = np.array([rarity[n] / typical * (character_scale if n[0] == "#" else word_scale) for n in names])
        rows = [i for i, example in enumerate(data) if head in example.targets]
        model = LogisticRegression(C=1 / penalty, max_iter=500).fit(
            matrix[rows].multiply(scale).tocsr(),
            [data[i].targets[head] for i in rows],
            sample_weight=[data[i].weight for i in rows],
        )
        columns.append(model.coef_[0] * scale)
        biases.append(round(model.intercept_[0], 3))
    kept = {
        name: " ".join(str(round(weight / UNIT)) for weight in row)
        for name, row in zip(names, np.transpose(columns), strict=True)
        if max(abs(row)) >= SMALLEST_WEIGHT
    }
    return {"biases": biases, "features": kept}


@cache
def invented_examples() -> list[Example]:
    messages = read_messages("drills.toml")
    data = examples(messages)
    # From whole messages this model would learn that long text is a rule.
    several = {" ".join(message.sentences) for message in messages if len(message.sentences) > 1}
    for example in data:
        if example.text in several:
            del example.targets["rule"]
    return data


def lexical_model(real: list[Example]) -> dict:
    return train(invented_examples() + real, {head: GROUP_SCALES[head] for head in Logits._fields}, PENALTY, 2)


def main() -> None:
    save_weights("lexical", lexical_model(real_examples(from_command_line(__doc__))))
    lines = (TRAINING / "replies.txt").read_text(encoding="utf-8").splitlines()
    replies = [Example(line[2:], {"concession": line[0] == "+"}, 10.0) for line in lines]
    save_weights("concession", train(replies, {"concession": (1.0, 0.5)}, REPLY_PENALTY, 1))


if __name__ == "__main__":
    main()
