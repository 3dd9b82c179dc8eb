"""Word lists and other tables that ship as TOML beside the code that uses them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def read_table(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(f"skillbank.{package}").joinpath(f"{name}.toml").read_text(encoding="utf-8"))
