"""Secrets that tell what they are: vendors' tokens and private keys."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from skillbank.core.places import cache_folder
from skillbank.core.secrets.values import Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# What Kingfisher misses without its context, or with a wrong checksum.
_SHAPES = re.compile(
    r"""-----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,6}-----(?=.{0,200}?(?:[A-Za-z0-9+/]{20}|-----END))
        .*?(?:-----END\ [A-Z ]{1,40}-----|\Z)
    | \b(?: (?:AKIA|ASIA)[0-9A-Z]{16}\b
          | (?:sk|rk|gh[pousr]|github_pat|glpat|xox[abeprs]|npm|hf)[-_](?=[\w-]{0,80}\d)[\w-]{20,}
          | eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*)""",
    re.X | re.S,
)
# Loading Kingfisher takes half a second, so it is skipped for text with nothing like a token in it.
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_=-]{16,}")
_TOKEN_LIKE = re.compile(r"\d|[A-Za-z]{24}")


def by_shape(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _SHAPES.finditer(text))
    if any(_TOKEN_LIKE.search(run) for run in _LONG_RUN.findall(text)):
        # One byte a character, so that Kingfisher's byte offsets are offsets into `text`.
        for finding in _kingfisher().scan(text.encode("ascii", errors="replace")):
            # Hidden findings are the context of another rule, such as an account's name.
            if finding.visible or re.search("secret|key|token|pass", finding.rule_id):
                yield finding.location["start_offset"], finding.location["end_offset"]


@cache
def _kingfisher() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=cache_folder() / "kingfisher"))
