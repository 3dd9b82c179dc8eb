"""Fit the encoder's rule head and the second stage to labelled real transcripts. Run it after retraining either model.

    uv run --group train --extra semantic python evals/drafter/calibrate.py FOLDER...

The second stage must see the first as it behaves on strangers, so each owner's turns are scored by first stages
trained without that owner. The figures that it prints are for the whole drafter, cross-validated in the same way.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from labelled import Labelled, folds, from_command_line, real_examples
from measure import report, tally
from messages import Example, save_weights
from sklearn.linear_model import LogisticRegression
from train_lexical import lexical_model

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.drafters.local.scoring.models import Model, Semantic, lexical, logits_of, weights
from skillbank.compiler.drafters.local.scoring.scorer import Stages
from skillbank.compiler.drafters.local.scoring.signals import HOPELESS, Signals, signals_of
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import OnnxEncoder

# Added to the fitted log-odds. Corrections are flagged below even odds, near the best F1. Lessons are sure only at
# about even odds, because a wrong one costs more than a missed one, which is still a candidate.
SHIFTS = {"correction": 1.15, "rule": 0.05}


class Row(NamedTuple):
    signals: Signals
    target: bool


class Fold(NamedTuple):
    """Some owners' transcripts, and first stages that have not seen them."""

    data: list[Labelled]
    lexical: Model
    semantic: Model | None


def rule_head(real: list[Example], semantic: Semantic) -> dict:
    """A head over the encoder's vector and over what the head that learned from invented messages makes of it."""
    scored = ((example, lexical(example.text)) for example in real if "rule" in example.targets)
    asked = [example for example, logits in scored if logits.rule > HOPELESS and logits.foreign <= 0]
    vectors = np.array([semantic.vector(example.text) for example in asked])
    head, bias = np.array(weights("semantic")["heads"]["rule"]), weights("semantic")["biases"]["rule"]
    model = LogisticRegression(max_iter=1000).fit(
        np.column_stack([vectors, vectors @ head + bias]),
        [example.targets["rule"] for example in asked],
        sample_weight=[example.weight for example in asked],
    )
    own, trust = model.coef_[0][:-1], model.coef_[0][-1]
    return {"head": (own + trust * head).round(3).tolist(), "bias": round(model.intercept_[0] + trust * bias, 3)}


def rows_of(fold: Fold) -> dict[str, list[Row]]:
    corrections, rules = [], {}
    for labelled in fold.data:
        for dialogue in labelled.dialogues:
            for each in signals_of(dialogue, fold.lexical, fold.semantic):
                if not (label := labelled.turns.get((dialogue.digest, each.turn.n))):
                    continue
                if each.correction and label["kind"] != "failure":  # "Still broken" may go either way.
                    corrections.append(Row(each.correction, label["kind"] == "correction"))
                for sentence, signals in each.sentences.items():
                    stated = labelled.rules_stated(sentence, dialogue.digest, each.turn.n)
                    rules.setdefault(sentence, Row(signals, bool(stated)))
    return {"correction": corrections, "rule": list(rules.values())}


def fit(tables: list[dict[str, list[Row]]]) -> dict[str, Signals]:
    coefficients = {}
    for head, shift in SHIFTS.items():
        rows = [row for table in tables for row in table[head]]
        names = list(rows[0].signals)
        model = LogisticRegression(max_iter=1000).fit(
            [[row.signals[name] for name in names] for row in rows], [row.target for row in rows]
        )
        fitted = dict(zip(names, model.coef_[0], strict=True)) | {"bias": model.intercept_[0] + shift}
        coefficients[head] = {name: round(float(value), 3) for name, value in fitted.items()}
    return coefficients


def calibrate(split: list[Fold]) -> dict[str, Signals]:
    tables, counts = [rows_of(fold) for fold in split], Counter()
    for at, fold in enumerate(split):
        stages = Stages(fold.lexical, fold.semantic, fit(tables[:at] + tables[at + 1 :]))
        counts += tally(fold.data, LocalDrafter(TriggerSettings(), stages=stages))
    report(counts)
    return fit(tables)


def split_by_owner(data: list[Labelled], real: list[Example], semantic: Semantic) -> Iterator[Fold]:
    for owners in folds(data):
        others = [example for example in real if example.owner not in owners]
        plain = cache(partial(logits_of, lexical_model(others)))
        meant = partial(semantic.logits, plain, rule_head(others, semantic))
        yield Fold([labelled for labelled in data if labelled.owner in owners], plain, meant)


def main() -> None:
    data = from_command_line(__doc__)
    real, semantic = real_examples(data), Semantic(OnnxEncoder())
    split = list(split_by_owner(data, real, semantic))
    print("base")
    base = calibrate([fold._replace(semantic=None) for fold in split])
    print("semantic")
    save_weights("context", {"base": base, "semantic": calibrate(split)})
    save_weights("rule-head", rule_head(real, semantic))


if __name__ == "__main__":
    main()
