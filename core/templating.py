"""Fill in the files of `templates/`."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from skillbank.core.document import yaml_string

if TYPE_CHECKING:
    from jinja2 import Environment


def template_text(name: str) -> str:
    return (files("skillbank.templates") / name).read_text(encoding="utf-8")


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(template_text),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = yaml_string
    return environment
