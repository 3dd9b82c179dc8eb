"""The JSON Schemas in `rules/schemas/`."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator


def schema_text(name: str) -> str:
    return (files("skillbank.rules") / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8")


@cache
def schema_validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator  # slow to import, and many runs check no schema

    return Draft202012Validator(json.loads(schema_text(name)))


def schema_problem(name: str, data: object) -> str | None:
    """The most relevant way in which `data` breaks the schema, or None if it conforms."""
    from jsonschema.exceptions import best_match

    error = best_match(schema_validator(name).iter_errors(data))
    if error is None:
        return None
    where = ".".join(map(str, error.absolute_path))
    return f"{where}: {error.message}" if where else str(error.message)
