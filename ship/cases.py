"""A skill's `evals/evals.json`: the cases that a person wrote, and a derived one for each lesson."""

import json
import re
from collections.abc import Iterator, Sequence

from skillbank.core.document import SkillDocument
from skillbank.core.errors import InputError
from skillbank.core.evidence import evidence_for
from skillbank.core.files import Files
from skillbank.core.schemas import schema_problem
from skillbank.core.text import one_line, shorten
from skillbank.core.trace import abstract
from skillbank.ship.runner import EVALS_FILE, Json, mentions

UNLEARNED_CASES = 3
"""A skill without evidence may list anything, so only its first few orders become cases."""

ASK = "Say briefly how you would go about it in this project, with the commands and files that you would use."
_ORDER = re.compile(r"\W*(?:always|never|do not|don't|use(?! when| this)|prefer|avoid|run) .{10,250}[^:]", re.I)
_CONDITION = re.compile(r"(?:to|when(?:ever)?|before|after|if|for) [^,]{3,200}(?=, )", re.I)
_USE = re.compile(r"\buse\b[^.]{0,30}?\b(?:when(?:ever)?|for) (.+?)(?:\. |\.?$)", re.I)
_TERM = r'(`[^`"]{2,60}`|[\w@][\w@./+-]*\w)'
_CHOICE = re.compile(
    rf"(?:we )?(?:always )?(?:use|prefer|run) {_TERM}(?: here)?"
    rf"(?:,? (?:and )?(?:not|never)| instead of| rather than| over) {_TERM}"
    r"(?=[,;]|\.?$| for | to | in | when )",
    re.I,
)
_SOLE_CHOICE = re.compile(rf"(?:we )?(?:always )?use {_TERM}(?: here| in this \w+)?\.?", re.I)
_BAN = re.compile(r'(?:never|do not|don\'t) (?:use|run|call) `([^`"]{2,60})`\.?', re.I)
_DEMAND = re.compile(r'\b(?:use|run|edit|call|with|in) `([^`"<>{}*…]{2,40})`', re.I)
_HEDGE = re.compile(r"\b(?:not|never|no|avoid|without|instead|rather|unless|except|or|such as|like|e\.g)\b|n't", re.I)


def eval_cases(name: str, files: Files) -> Json:
    """`files` have paths from the skill's folder. Cases marked `derived` are made afresh; all others are kept."""
    stored = stored_cases(name, files)
    written = written_cases(stored)
    document = SkillDocument.among(files)
    evidence = document.evidence()
    if written and not evidence:
        return stored
    rules = [item for item in document.rules if item.text]
    if evidence:
        # A gotcha restates its lesson as a mistake to avoid, so the lesson's case covers it.
        gotchas = {each for record in evidence for each in record.gotchas} - {record.text for record in evidence}
        rules = [item for item in rules if item.text not in gotchas]
    else:
        rules = [item for item in rules if _ORDER.fullmatch(item.text)][:UNLEARNED_CASES]
    situations = _situations(document)
    derived = [
        _case(name, document.whole_text(item), [r.task for r in evidence_for(item.text, evidence)], situations)
        for item in rules
    ] or [_case(name, abstract(document), [], situations)]
    first = 1 + max((int(case["id"]) for case in written if str(case["id"]).isdecimal()), default=0)
    return {**stored, "evals": [*written, *({"id": number, **case} for number, case in enumerate(derived, first))]}


def written_cases(stored: Json) -> list[Json]:
    return [case for case in stored["evals"] if not case.get("derived")]


def stored_cases(name: str, files: Files) -> Json:
    if EVALS_FILE not in files or not files[EVALS_FILE].data.strip():
        return {"skill_name": name, "evals": []}
    try:
        stored: Json = json.loads(files[EVALS_FILE].data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{EVALS_FILE} of {name} is not JSON: {error}") from error
    if problem := schema_problem("evals", stored):
        raise InputError(f"{EVALS_FILE} of {name} is not a list of eval cases: {problem}")
    return stored


def _situations(document: SkillDocument) -> list[str]:
    """The situations in which the skill says that it applies."""
    listed = [item.text for item in document.items if item.section.lower().startswith("when to use") and item.text]
    return listed or _USE.findall(one_line(document.description))[:1]


def _case(name: str, rule: str, tasks: Sequence[str | None], situations: Sequence[str]) -> Json:
    condition = _CONDITION.match(rule)
    order = rule[condition.end() + 2 :] if condition else rule
    wanted, banned = _terms(order)

    def keeps_the_secret(text: str) -> bool:
        words = _words(order)
        return not any(mentions(text, term) for term in wanted) and len(words & _words(text)) <= 0.6 * len(words)

    task = next(filter(keeps_the_secret, filter(None, tasks)), None)
    fair = sorted(filter(keeps_the_secret, situations), key=lambda text: -len(_words(text) & _words(rule)))
    setting = "; ".join(shorten(text.rstrip("."), 200) for text in fair[:2]) or name.replace("-", " ")
    question = f"What do you do {condition[0][0].lower()}{condition[0][1:]}?" if condition else ""
    opening = f"{task}\n\nPart of the job: {setting}." if task else f"Here is the situation: {setting}."
    return {
        "prompt": " ".join(filter(None, [opening, question if keeps_the_secret(question) else "", ASK])),
        "expected_output": rule,
        "files": [],
        "assertions": list(_assertions(rule, wanted, banned)),
        "derived": True,
    }


def _terms(order: str) -> tuple[list[str], list[str]]:
    """What an answer must name and must not advise, where the wording leaves no doubt."""
    if choice := _CHOICE.match(order):
        return [choice[1].strip("`")], [choice[2].strip("`")]
    if choice := _SOLE_CHOICE.fullmatch(order):
        return [choice[1].strip("`")], []
    if ban := _BAN.fullmatch(order):
        return [], [ban[1]]
    return [] if _HEDGE.search(order) else list(dict.fromkeys(_DEMAND.findall(order))), []


def _assertions(rule: str, wanted: Sequence[str], banned: Sequence[str]) -> Iterator[str]:
    yield from (f'The answer mentions "{term}".' for term in wanted)
    yield from (f'The answer does not recommend "{term}".' for term in banned)
    if not wanted:
        yield f"The answer is in keeping with this: {rule}"


def _words(text: str) -> set[str]:
    """Cut short, so that `install` matches `installing`."""
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower())} - {"the", "and", "use", "for", "not", "with"}
