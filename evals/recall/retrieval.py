"""How often search ranks the right skill first, and how often recall gives an unrelated task nothing.

    python evals/recall/retrieval.py FOLDER

FOLDER holds skills.jsonl ({name, description, body}) and queries.jsonl ({query, relevant: [name]}).
Set SMB_SEMANTIC=0 to measure the base install.
"""

import json
import sys
import tomllib
import zlib
from pathlib import Path
from statistics import mean, median

from benches import Json, bank_of, read_lines

from skillbank.api.recall.queries import search_each
from skillbank.router.matching import LOW

HERE = Path(__file__).parent


def measure(root: Path, queries: list[Json]) -> Json:
    """`recalled` is the share of queries whose skill is in the first five and above noise."""
    unrelated = (HERE / "unrelated.txt").read_text(encoding="utf-8").splitlines()[1:]
    ranks, scores = [], []
    for query, found in zip(queries, search_each(root, (q["query"] for q in queries), limit=5), strict=True):
        right = [(rank, hit["score"]) for rank, hit in enumerate(found["hits"], 1) if hit["name"] in query["relevant"]]
        rank, score = right[0] if right else (0, 0)
        ranks.append(rank)
        scores.append(score)
    halves = [zlib.crc32(query["relevant"][0].encode()) % 2 for query in queries]
    figures = {
        "hit_at_1": mean(rank == 1 for rank in ranks),
        **{
            f"half_{n}": mean(rank == 1 for rank, half in zip(ranks, halves, strict=True) if half == n)
            for n in {*halves}
        },
        "hit_at_5": mean(map(bool, ranks)),
        "recalled": mean(score >= LOW for score in scores),
        "median_relevance": median(scores),
        "unrelated_get_nothing": mean(all(h["score"] < LOW for h in f["hits"]) for f in search_each(root, unrelated)),
    }
    return {name: round(value, 3) for name, value in figures.items()}


def main(data: Path) -> None:
    skills, queries = read_lines(data / "skills.jsonl"), read_lines(data / "queries.jsonl")
    lessons = tomllib.loads((HERE / "lessons.toml").read_text(encoding="utf-8"))
    short = [{**skill, "name": name, "body": "\n".join(skill["rules"])} for name, skill in lessons.items()]
    tasks = [{"query": task, "relevant": [skill["name"]]} for skill in short for task in skill["tasks"]]
    for bank, asked in ((short[:2], tasks), (short, tasks), (skills[::20], queries), (skills, queries)):
        names = {skill["name"] for skill in bank}
        with bank_of(bank) as root:
            figures = measure(root, [query for query in asked if names.intersection(query["relevant"])])
        print(json.dumps({"skills": len(bank), **figures}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
