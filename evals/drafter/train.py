"""Fit all the weights of the local drafter, and print its figures, cross-validated by owner.

python evals/drafter/train.py CLONES      # needs the semantic extra and the train group
"""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

from calibrate import Fold, calibrate
from labelled import Labelled, arguments, folds, read_set
from lexical import concession_model, lexical_model
from messages import Example, examples, read_messages, save_weights
from tune_encoder import semantic_model
from turns import real_examples

from skillbank.compiler.drafters.local.scoring.models import FirstStage, Semantic, concession, logits_of
from skillbank.models.encoder import OnnxEncoder

FOLDS, PROCESSES = 3, 2


def first_stage_weights(data: list[Example]) -> dict[str, dict]:
    lexical = lexical_model(data)
    return {"lexical": lexical, "concession": concession_model(data), "semantic": semantic_model(data, lexical)}


def first_stage(weights: dict[str, dict], *, semantic: bool) -> FirstStage:
    lexical = cache(partial(logits_of, weights["lexical"]))
    tuned = Semantic(OnnxEncoder(), weights["semantic"], lexical) if semantic else None
    return FirstStage(lexical, partial(concession, model=weights["concession"]), tuned)


def fit_first_stages(data: list[Labelled], groups: list[set[str]]) -> list[dict[str, dict]]:
    """One without each group of owners, and last the one that learns from all."""
    every = examples(read_messages()) + real_examples(data)
    parts = ([example for example in every if example.owner not in owners] for owners in [*groups, set()])
    with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as pool:
        return list(pool.map(first_stage_weights, parts))


def main() -> None:
    data = read_set("training", arguments(__doc__).parse_args().clones)
    groups = folds(data, FOLDS)
    *unseen, final = fit_first_stages(data, groups)
    parts = [[labelled for labelled in data if labelled.owner in owners] for owners in groups]
    context = {}
    for install in ("base", "semantic"):
        print(install, end=": ", flush=True)
        stages = (first_stage(weights, semantic=install == "semantic") for weights in unseen)
        context[install] = calibrate(list(map(Fold, parts, stages)))
    for name, weights in (final | {"context": context}).items():
        save_weights(name, weights)


if __name__ == "__main__":
    main()
