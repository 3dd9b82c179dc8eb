"""Skill names."""

import re

from skillbank.core.errors import InputError

NAME_LENGTH = 64
# Stricter than the specification: some agents take ASCII only, and YAML must read the bare name as a string.
_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_RESERVED = {"true", "false", "yes", "no", "on", "off", "null", "synced"}


def is_skill_name(name: str) -> bool:
    return len(name) <= NAME_LENGTH and bool(_NAME.fullmatch(name)) and name not in _RESERVED


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:NAME_LENGTH].strip("-")


def require_skill_name(name: str) -> str:
    if not is_skill_name(name):
        example = slug(name) if is_skill_name(slug(name)) else "build-tooling"
        raise InputError(
            f"{name!r} cannot name a skill. Use up to {NAME_LENGTH} lower-case letters, digits and single hyphens, "
            f"starting with a letter, such as {example}."
        )
    return name


def title_of(name: str, context: str = "") -> str:
    """A word that `context` spells with inner capitals, such as MCP or TypeScript, keeps them."""
    spelled = {word.lower(): word for word in re.findall(r"\b[A-Za-z]+[A-Z]\w*", f"{context} API UI CI CLI SQL")}
    first, *rest = (spelled.get(word, word) for word in name.split("-"))
    return " ".join([first[:1].upper() + first[1:] if first.islower() else first, *rest])
