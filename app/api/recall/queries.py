"""List, show, search, pulse and recall, as plain data. All of it has passed the scope gate.

`clearance` is the person's to give: never take it from an agent.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from skillbank.api.recall.library import Reader
from skillbank.api.shapes import Json
from skillbank.core.errors import InputError
from skillbank.core.tokens import estimate_tokens
from skillbank.router.card import Card
from skillbank.router.compress import Compress, compress, procedure
from skillbank.router.library import Library
from skillbank.router.matching import level
from skillbank.router.recall import Request, assemble
from skillbank.router.scope import Withheld
from skillbank.router.styles import Entry


def list_skills(folder: Path, *, bank: str | None = None, clearance: bool = False) -> list[Json]:
    """A denied skill is `{"name", "withheld": reason}` and no more."""
    return Reader(folder, clearance).ask(lambda library: [_skill_json(library, s) for s in library.skills(bank)])


def show_skill(folder: Path, name: str, *, clearance: bool = False) -> Json:
    """As in `list_skills`, and with the `body`, the `procedure` (the body less routing and links) and the `folder`."""

    def work(library: Library) -> Json:
        skill = library.skill(name)
        if skill is None:
            near = get_close_matches(name.lower(), [known.name for known in library.skills()], 1)
            hint = (
                f"Did you mean {near[0]}?"
                if near
                else "`smb list` shows the names, and `smb restore` brings back an archived skill."
            )
            raise InputError(f"There is no skill named {name!r}. {hint}")
        if isinstance(skill, Withheld):
            return _skill_json(library, skill)
        body = library.body(skill)
        details = {"folder": str(library.folder(skill)), "entities": skill.entities, "pinned": skill.pinned}
        return {**_skill_json(library, skill), **details, "body": body, "procedure": procedure(body)}

    return Reader(folder, clearance).ask(work)


def search(folder: Path, query: str, *, limit: int = 10, tags: Sequence[str] = (), clearance: bool = False) -> Json:
    """`{"query", "hits", "withheld"}`. Hits that recall would leave out are listed too, with the level `noise`."""
    return next(search_each(folder, [query], limit=limit, tags=tags, clearance=clearance))


def search_each(
    folder: Path, queries: Iterable[str], *, limit: int = 10, tags: Sequence[str] = (), clearance: bool = False
) -> Iterator[Json]:
    """Like `search`, but looks at the banks once for all of the queries."""

    def work(query: str, library: Library) -> Json:
        hits, withheld = library.search(query, limit, tags)
        found = [{**_scored(hit.card, hit.score), "level": level(hit.score), "why": hit.why} for hit in hits]
        return {"query": query, "hits": found, "withheld": list(map(asdict, withheld))}

    reader = Reader(folder, clearance)
    return (reader.ask(partial(work, query)) for query in queries)


def pulse(folder: Path, query: str, *, hops: int = 2, limit: int = 10, clearance: bool = False) -> Json:
    """`{"query", "paths", "withheld"}`. A path ends at the skill that it names; its `steps` are `{edge, via, to}`."""
    from skillbank.router.pulse import walk

    paths, withheld = Reader(folder, clearance).ask(lambda library: walk(library, query, hops, limit))
    found = [{**_scored(path.card, path.score), "steps": list(map(asdict, path.steps))} for path in paths]
    return {"query": query, "paths": found, "withheld": list(map(asdict, withheld))}


def recall(
    folder: Path,
    task: str = "",
    *,
    clearance: bool = False,
    shorten: Compress = compress,
    preview: bool = False,
    **options: Any,
) -> Json:
    """`text` is what goes into a context; the rest tells where its tokens went. A `preview` counts as no use.

    `options` are those of `Request`: budget, style, tags, compression, resume, kinds, since and until.
    """
    request = Request(task, **options)

    def work(library: Library) -> Json:
        recalled = assemble(library, request, shorten)
        text, shown = recalled.bundle.text, recalled.bundle.shown
        if not preview:
            library.record_use(shown)
        by_name = {hit.card.name: hit.why for hit in recalled.hits}
        scored = (entry for entry in (*shown, *recalled.left_out) if entry.relevance is not None)
        why = {entry: recalled.why.get(entry) or by_name.get(entry.name or "", []) for entry in scored}
        return {
            "text": text,
            "tokens": estimate_tokens(text),
            "budget": request.budget,
            "entries": [_entry_json(entry, why) for entry in shown],
            "left_out": [_entry_json(entry, why) for entry in recalled.left_out],
        }

    return Reader(folder, clearance).ask(work)


def _entry_json(entry: Entry, why: dict[Entry, Sequence[str]]) -> Json:
    return {**entry.fields(), "tokens": estimate_tokens(entry.text), "why": why.get(entry, [])}


def _scored(card: Card, score: float) -> Json:
    return {"name": card.name, "score": round(score, 3), "bank": card.bank, "abstract": card.abstract}


def _skill_json(library: Library, skill: Card | Withheld) -> Json:
    if isinstance(skill, Withheld):
        return {"name": skill.name, "withheld": skill.reason}
    fields = ("name", "bank", "description", "abstract", "project", "domain", "sensitivity", "tags", "tokens")
    return {**{field: getattr(skill, field) for field in fields}, "utility": round(library.utility(skill), 3)}
