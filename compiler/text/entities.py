"""The things that a text names: tools, files, commands and identifiers."""

import re
from functools import cache

from skillbank.core.tables import read_table

_LONGEST = 60
_PIECE = re.compile(r"`([^`\n]+)`|([\w@./\\~$:+#*=%?&-]+)", re.ASCII)
_NOT_A_NAME = re.compile(r"\w+://.*|www\..*|.+@.+\..+|[v^~]?\d[\d.x+*:/-]*\w{0,3}|(?:\w\.)+\w?|\W*", re.IGNORECASE)
_CODE = re.compile(
    r"""@[A-Za-z][\w./-]+                    # @Thing, @scope/package
    | (?:\.|[A-Z]:)\\[\w\\.-]+              # a Windows path
    | --[a-z][\w-]+
    | (?:\.{1,2}|~)?/[\w.@-]{2,}(?:/.*)?     # a path from a root
    | [\w.@-]+(?:/[\w.*@-]+)*/               # a folder
    | \.[a-z][\w./-]+                        # .env, .github/workflows
    | (?=.*[A-Za-z])\$?_*[^\W_]+_\w*
    | [a-z]{2,}[A-Z]\w*
    | [A-Z]+[a-z]+\d*[A-Z]\w*
    | \w+::[\w:]+
    """,
    re.VERBOSE,
)
_DOTTED = re.compile(r"[\w*/\\@.-]*[\w*]\.([A-Za-z]\w*)")


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(read_table("compiler.text", "entities")[key].split())


def is_tool(word: str) -> bool:
    return word in listed("tools") or (word in listed("programs") and word not in listed("also_words"))


def entities(text: str) -> list[str]:
    """Each name once, as first written."""
    found: dict[str, str] = {}
    for match in _PIECE.finditer(text):
        name = (match[1] or match[2].rstrip(".:?*=").lstrip("*:")).strip()
        if len(name) > _LONGEST or _NOT_A_NAME.fullmatch(name) or _inside_word(text, match):
            continue
        if match[1] or _is_name(name, before=text[max(0, match.start() - 12) : match.start()]):
            found.setdefault(name.casefold(), name)
        else:
            for part in name.split("/"):
                if is_tool(part.lower()):
                    found.setdefault(part.casefold(), part)
    return list(found.values())


def _inside_word(text: str, match: re.Match[str]) -> bool:
    """Whether an accented letter cut this piece out of a longer word."""
    beside = text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
    return not match[1] and any("\u00c0" <= letter <= "\u024f" for letter in beside)


def _is_name(word: str, before: str) -> bool:
    lower = word.lower()
    if is_tool(lower):
        return True
    if lower in listed("also_words"):
        capitalised_midway = word.istitle() and bool(re.search(r"[a-z,] $", before))
        return capitalised_midway or bool(re.search(r"\b(?:use|using|run|with) $", before, re.IGNORECASE))
    if dotted := _DOTTED.fullmatch(word):
        # "done.Then" and "fine.thanks" are sentences typed without a space.
        return "/" in word or dotted[1].lower() in listed("endings") or word.split(".")[0] in listed("objects")
    if "/" in word and word.split("/")[0] in listed("folders"):
        return True
    return bool(_CODE.fullmatch(word))
