"""Learn how each English word leans towards each subject, and write `compiler/subjects/leanings.json`.

    python evals/placement/train.py      # needs the semantic extra and the train group

A linear model is fitted to the sum of a rule's word vectors, from the invented, model-labelled rules in training.tsv.
Being linear, it folds into a weight for every word that the encoder knows, so placement needs no encoder.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from skillbank.compiler.subjects.choose import LEANING_UNIT, weighted_words
from skillbank.core.words import is_content, stem
from skillbank.models.encoder import MODEL, REVISION, OnnxEncoder

HERE = Path(__file__).parent
OUTPUT = HERE.parents[1] / "compiler/subjects/leanings.json"
COMMON_WORDS = 16_000
SUBJECTS_A_WORD = 5


def vocabulary(rules: list[str]) -> dict[str, str]:
    """The commonest word for each stem: first by the rules, then by the encoder's own list."""
    known = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)).get_vocab()
    used = Counter(word for rule in rules for word, _ in weighted_words(rule))
    found: dict[str, str] = {}
    for word in [*(word for word, _ in used.most_common()), *sorted(known, key=known.get)[:COMMON_WORDS]]:
        if word.isascii() and word.isalpha() and len(word) > 1 and is_content(word):
            found.setdefault(stem(word), word)
    return found


def main() -> None:
    rows = [line.split("\t") for line in (HERE / "training.tsv").read_text(encoding="utf-8").splitlines()]
    subjects, rules = [subject for subject, _ in rows], [rule for _, rule in rows]
    words = vocabulary(rules)
    vectors = dict(zip(words, OnnxEncoder().encode(list(words.values())), strict=True))
    used = {stem(word) for rule in rules for word, _ in weighted_words(rule)} & vectors.keys()
    centre = np.mean([vectors[each] for each in sorted(used)], axis=0)

    def summed(rule: str) -> np.ndarray:
        parts = [weight * (vectors[stem(word)] - centre) for word, weight in weighted_words(rule) if stem(word) in used]
        return np.sum(parts, axis=0) if parts else 0 * centre

    model = LogisticRegression(C=3, max_iter=1000).fit([summed(rule) for rule in rules], subjects)
    leanings = {}
    for each, vector in vectors.items():
        scores = model.coef_ @ (vector - centre)
        *best, rest = np.argsort(-scores)[: SUBJECTS_A_WORD + 1]
        weights = ((at, round((scores[at] - scores[rest]) / LEANING_UNIT)) for at in best)
        leanings[each] = " ".join(f"{at}:{weight}" for at, weight in weights if weight)
    prior = dict(zip(model.classes_, model.intercept_.round(2).tolist(), strict=True))
    OUTPUT.write_text(json.dumps({"prior": prior, "words": leanings}, separators=(",", ":"), sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
