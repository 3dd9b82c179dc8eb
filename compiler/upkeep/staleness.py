"""Does a rule name a path or a script that the project no longer has?"""

import re
from functools import cached_property
from pathlib import Path, PurePosixPath

from skillbank.bank.git import ask_git
from skillbank.compiler.text.english import NEGATION
from skillbank.compiler.text.entities import entities
from skillbank.compiler.upkeep.rules import Rule

_PATH = re.compile(r"(?:\./)?([\w.][\w./-]*)")
_FILE_IN_FOLDER = re.compile(r".+/.+\.[a-z]\w{0,7}")
_NEED_NOT_EXIST = re.compile(rf"{NEGATION.pattern}|\b(?:create|such as|like|e\.g)\b", re.IGNORECASE)
_SCRIPT = re.compile(r"\b(npm|pnpm|yarn|bun|make|just)( run)? ([a-z][\w:-]*\w)")
_MANIFESTS = {"make": ("Makefile", "makefile", "GNUmakefile"), "just": ("justfile", "Justfile")}


class Project:
    """A word may only look like a path or a script. So one is missing if git once had it, or if there is no doubt."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._scripts: dict[tuple[str, str, bool], bool] = {}

    def missing(self, rule: Rule) -> list[str]:
        text = rule.skill.document.source(rule.item).replace("\\_", "_") if rule.item else ""
        # What a rule forbids, or asks to be made, need not be there. Nor need the examples in a published skill.
        demands = bool(rule.evidence) and not _NEED_NOT_EXIST.search(text)
        words = (word for name in entities(text) for word in name.split())
        paths = [match[1].rstrip("/") for word in words if set(word) & set("./") and (match := _PATH.fullmatch(word))]
        gone = [path for path in paths if self._lacks_path(path, rule, demands)]
        gone += [m[0] for m in _SCRIPT.finditer(text) if self._lacks_script(m[1], m[3], demands and bool(m[2]))]
        return list(dict.fromkeys(gone))

    def _lacks_path(self, path: str, rule: Rule, demanded: bool) -> bool:
        if path in self._present:
            return False
        if path not in self._deleted and not (demanded and _FILE_IN_FOLDER.fullmatch(path)):
            return False
        exists = any((top / path).exists() for top in (self._root, rule.skill.path))
        return not exists and ask_git(self._root, "check-ignore", "--", path) is None

    def _lacks_script(self, tool: str, name: str, demanded: bool) -> bool:
        if (key := (tool, name, demanded)) not in self._scripts:
            kinds = _MANIFESTS.get(tool, ("package.json",))
            entry = f"^@?{name}( [^:=]*)?:" if tool in _MANIFESTS else f'"{name}" *:'
            manifests = [f":(glob)**/{kind}" for kind in kinds]
            self._scripts[key] = not ask_git(self._root, "grep", "--untracked", "-lE", entry, "--", *manifests) and (
                (demanded and not self._present.isdisjoint(kinds))
                or bool(ask_git(self._root, "log", "-1", "--format=%H", f"-G{entry}", "--", *manifests))
            )
        return self._scripts[key]

    @cached_property
    def _present(self) -> set[str]:
        listed = self._paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return _names(listed - self._paths("ls-files", "-z", "--deleted"))

    @cached_property
    def _deleted(self) -> set[str]:
        committed = self._paths("log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=D")
        return _names(
            {p for p in committed | self._paths("ls-files", "-z", "--deleted") if not p.startswith(".agents/")}
        )

    def _paths(self, *arguments: str) -> set[str]:
        return set(filter(None, (ask_git(self._root, *arguments) or "").split("\0")))


def _names(paths: set[str]) -> set[str]:
    """Every way to name these files and their folders: people leave off the start of a path."""
    places = {PurePosixPath(path).parts for path in paths}
    places |= {parts[:end] for parts in places for end in range(1, len(parts))}
    return {"/".join(parts[start:]) for parts in places for start in range(len(parts))}
