"""Pass 2: the frontmatter and data files against their JSON Schemas, and each agent's own limits."""

import json
import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from jsonschema import ValidationError

from skillbank.core.files import SENSITIVITIES, SKILL_FILE
from skillbank.core.finding import Edit, Finding
from skillbank.core.schemas import schema_problem, schema_validator
from skillbank.core.text import shorten, squash
from skillbank.validator.catalogue import finding
from skillbank.validator.passes.fields import Fields, quoted
from skillbank.validator.passes.parse import Document
from skillbank.validator.skill import Skill

_RULE_OF_FIELD = {"name": "name-invalid", "description": "description-invalid", "argument-hint": "hint-not-text"}
_KINDS = {"string": "text", "array": "a list", "object": "a map", "number": "a number", "boolean": "true or false"}
_SCHEMA_OF_FILE = {
    "evals": re.compile(r"(evals/)?evals\.json"),
    "evidence": re.compile(r"references/evidence/.+\.json"),
}


def check_frontmatter(skill: Skill, document: Document) -> Iterator[Finding]:
    if not (fields := document.fields):
        return
    validator = schema_validator("skill")
    for error in validator.iter_errors(fields.values):
        if error.path:
            yield _field_finding(document, fields, error)
    schema: Any = validator.schema
    for key in schema["required"]:
        if key not in fields.values:
            yield finding(_RULE_OF_FIELD[key], f"The frontmatter has no {key}.")
    yield from _keys(document, fields, schema["properties"])
    yield from _name(skill, document)
    yield from _sensitivity(document, fields)
    yield from _claude_ai(skill, document)
    yield from _claude_code(document)


def check_data_files(skill: Skill) -> Iterator[Finding]:
    for path in skill.files:
        for schema, pattern in _SCHEMA_OF_FILE.items():
            if pattern.fullmatch(path) and (text := skill.text(path)):
                yield from _data_file(path, text, schema)


def _data_file(path: str, text: str, schema: str) -> Iterator[Finding]:
    try:
        problem, at = schema_problem(schema, json.loads(text)), (1, 1)
    except json.JSONDecodeError as error:
        problem, at = error.msg, (error.lineno, error.colno)
    except (RecursionError, ValueError):
        problem, at = "it nests too deeply, or holds a number that is too long", (1, 1)
    if problem:
        yield finding(
            "data-file-invalid", f"This is not a valid {schema} file: {shorten(problem, 200)}.", at, file=path
        )


def _field_finding(document: Document, fields: Fields, error: ValidationError) -> Finding:
    path, span = tuple(error.path), fields.spans[tuple(error.path)]
    rule = _RULE_OF_FIELD.get(str(path[0]), "field-type")
    if path == ("compatibility",) and error.validator != "type":
        rule = "compatibility-invalid"
    written = document.source.text[span.start : span.end]
    # Quotes mend what was typed as text and read as something else, but not a real list or map.
    meant_as_text = span.plain or (path in (("argument-hint",), ("description",)) and written.startswith("["))
    fixable = error.validator_value == "string" and meant_as_text and error.instance is not None
    fix = Edit(span.start, span.end, quoted(written)) if fixable and not written.startswith(("&", "!")) else None
    message = f"The field {'.'.join(map(str, path))} {_complaint(error)}."
    return finding(rule, message, document.source.position(span.start), fix=fix)


def _complaint(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    schema: Any = error.schema
    match error.validator:
        case _ if error.instance is None:
            return "has no value"
        case "type":
            actual = next(kind for kind in _KINDS if schema_validator("skill").is_type(error.instance, kind))
            kinds = [wanted] if isinstance(wanted, str) else wanted
            read_as = "a number or date" if actual == "number" else _KINDS[actual]
            return f"is read as {read_as}, but must be {' or '.join(_KINDS[kind] for kind in kinds)}"
        case "maxLength":
            return f"has {len(str(error.instance)):,} characters, and the limit is {wanted:,}"
        case "enum":
            return f"must be one of {', '.join(wanted)}"
        case _:
            return f"must be {schema['description']}"


def _keys(document: Document, fields: Fields, known: dict[str, Any]) -> Iterator[Finding]:
    spellings = {squash(key): key for key in known}
    for key, value in fields.values.items():
        at = document.source.position(fields.spans[(key,)].key)
        if key in known:
            if agents := known[key].get("x-agents"):
                yield finding("non-spec-field", f"The key {key} is an extension of {agents}.", at)
            elif key == "allowed-tools" and isinstance(value, list):
                yield finding("non-spec-field", "The specification wants allowed-tools as one string.", at)
        elif close := get_close_matches(squash(key), spellings, n=1, cutoff=0.75 if len(key) < 6 else 0.85):
            yield finding("unknown-key", f"No agent reads the key {key}. Did you mean {spellings[close[0]]}?", at)
        else:
            yield finding("non-spec-field", f"The key {key} is not in the specification.", at)


def _name(skill: Skill, document: Document) -> Iterator[Finding]:
    name, at = document.text_of("name"), document.position_of("name")
    # macOS stores a folder's name with its accents taken apart.
    if name and unicodedata.normalize("NFKC", name) != unicodedata.normalize("NFKC", skill.folder.name):
        yield finding("name-mismatch", f"The name is {shorten(name, 80)}, but the folder is {skill.folder.name}.", at)
    if not name.isascii():
        if name != name.lower():
            yield finding("name-invalid", "The field name must be in lower case.", at)
        yield finding("name-not-ascii", "The name is not ASCII, so Copilot and OpenCode do not load the skill.", at)


def _sensitivity(document: Document, fields: Fields) -> Iterator[Finding]:
    metadata = fields.values.get("metadata")
    given = str(metadata.get("sensitivity") or "").strip().lower() if isinstance(metadata, dict) else ""
    if given and given not in SENSITIVITIES:
        guess = "".join(f" Did you mean {close}?" for close in get_close_matches(given, SENSITIVITIES, n=1))
        span = fields.spans.get(("metadata", "sensitivity")) or fields.spans[("metadata",)]
        message = f"The sensitivity {shorten(given, 40)} is not public, internal or restricted.{guess}"
        yield finding("sensitivity-unknown", message, document.source.position(span.start))


def _claude_ai(skill: Skill, document: Document) -> Iterator[Finding]:
    for key, pattern in (("name", "claude|anthropic"), ("description", "[<>]")):
        if refused := re.search(pattern, document.text_of(key)):
            yield finding("upload-refused", f'claude.ai refuses "{refused[0]}" in a {key}.', document.position_of(key))
    for path in skill.files:
        if path.endswith(f"/{SKILL_FILE}") or path == ".claude-plugin/plugin.json":
            yield finding("upload-refused", "claude.ai refuses a skill that holds this file.", file=path)
    if len(skill.files) > 200:
        yield finding("upload-refused", "claude.ai takes at most 200 files.")


def _claude_code(document: Document) -> Iterator[Finding]:
    if document.get("name") == "synced":
        yield finding("claude-code-limit", "Claude Code reserves the name synced.", document.position_of("name"))
    if (length := len(document.text_of("description") + document.text_of("when_to_use"))) > 1536:
        message = f"description and when_to_use have {length:,} characters, and Claude Code shows 1,536."
        yield finding("claude-code-limit", message, document.position_of("when_to_use"))
