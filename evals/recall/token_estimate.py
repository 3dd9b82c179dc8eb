"""The estimate of a recall's tokens divided by a real tokenizer's count, for each style.

    python evals/recall/token_estimate.py FOLDER TOKENIZER

FOLDER is as for retrieval.py. TOKENIZER is a model's tokenizer.json. Needs the `semantic` extra's `tokenizers`.
"""

import json
import os
import sys
from pathlib import Path
from statistics import quantiles

from benches import bank_of, read_lines
from tokenizers import Tokenizer

from skillbank.api.recall.queries import recall
from skillbank.router.styles import STYLES


def main(data: Path, tokenizer: Tokenizer) -> None:
    os.environ["SMB_SEMANTIC"] = "0"
    tasks = [query["query"] for query in read_lines(data / "queries.jsonl")[::10]]
    with bank_of(read_lines(data / "skills.jsonl")) as root:
        for style in STYLES:
            recalls = [found for task in tasks if (found := recall(root, task, style=style))["entries"]]
            cuts = quantiles([found["tokens"] / len(tokenizer.encode(found["text"])) for found in recalls], n=20)
            figures = {"5%": cuts[0], "median": cuts[9], "95%": cuts[18]}
            print(json.dumps({"style": style, **{name: round(ratio, 2) for name, ratio in figures.items()}}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Tokenizer.from_file(sys.argv[2]))
