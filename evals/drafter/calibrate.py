"""The second stage. It must see the first as that behaves on strangers, so each fold has its own."""

from collections import Counter
from typing import NamedTuple

from labelled import Labelled
from measure import report, tally
from sklearn.linear_model import LogisticRegression
from turns import grade_of, is_pasted, weight_of

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.drafters.local.scoring.models import FirstStage
from skillbank.compiler.drafters.local.scoring.scorer import Stages
from skillbank.compiler.drafters.local.scoring.signals import Signals, signals_of
from skillbank.core.settings import TriggerSettings

# Added to the fitted log-odds. Corrections are flagged below even odds, near the best F1. Lessons are sure only above
# them, because a wrong one costs more than a missed one, which is still a candidate.
SHIFTS = {"correction": 0.9, "rule": -0.4, "pasted": -0.5}
_WORTH = (1, 1, 1.5, 2)  # By grade: a plain rule matters more than a borderline one.


class Row(NamedTuple):
    signals: Signals
    target: bool
    weight: float = 1.0


class Fold(NamedTuple):
    """Some owners' transcripts, and a first stage that has not seen them."""

    data: list[Labelled]
    first: FirstStage


def calibrate(split: list[Fold]) -> dict[str, Signals]:
    """The coefficients. Prints the figures of the whole drafter, cross-validated."""
    tables, counts = [rows_of(fold) for fold in split], Counter()
    for at, fold in enumerate(split):
        stages = Stages(fold.first, fit(tables[:at] + tables[at + 1 :]))
        counts += tally(fold.data, LocalDrafter(TriggerSettings(), stages=stages))
    report(counts)
    return fit(tables)


def rows_of(fold: Fold) -> dict[str, list[Row]]:
    corrections, rules, pastes = [], {}, {}
    for labelled in fold.data:
        for dialogue in labelled.dialogues:
            for each in signals_of(dialogue, fold.first):
                kind = labelled.kinds.get(place := (dialogue.digest, each.turn.n))
                if each.correction and kind in ("correction", "none"):  # "Still broken" may go either way.
                    corrections.append(Row(each.correction, kind == "correction"))
                for sentence, signals in each.sentences.items() if kind else ():
                    grade = grade_of(sentence, each.turn, place, labelled)
                    weight = weight_of(len(each.sentences))
                    rules.setdefault(sentence, Row(signals, grade > 0, weight * _WORTH[grade]))
                    pastes.setdefault(sentence, Row(signals, is_pasted(sentence, each.turn, place, labelled), weight))
    return {"correction": corrections, "rule": list(rules.values()), "pasted": list(pastes.values())}


def fit(tables: list[dict[str, list[Row]]]) -> dict[str, Signals]:
    coefficients = {}
    for head, shift in SHIFTS.items():
        rows = [row for table in tables for row in table[head]]
        names = list(rows[0].signals)
        model = LogisticRegression(max_iter=1000).fit(
            [[row.signals[name] for name in names] for row in rows],
            [row.target for row in rows],
            [row.weight for row in rows],
        )
        fitted = dict(zip(names, model.coef_[0], strict=True)) | {"bias": model.intercept_[0] + shift}
        coefficients[head] = {name: round(float(value), 3) for name, value in fitted.items()}
    return coefficients
