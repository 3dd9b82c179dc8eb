"""The headings of a skill, and what each says about the items under it."""

from skillbank.core.text import squash

PINNED = "Pinned"
"""The rules that go into every conversation. Only a person puts one there."""
OVERVIEW = "Overview"
WHEN = "When to use this skill"
RULES = "Rules"
PROCEDURE = "Procedure"
FACTS = "Facts"
TEMPLATE = "Output template"
GOTCHAS = "Gotchas"
ENTITIES = "Key entities"
CAUSES = "Causal links"
REFERENCES = "References"
SECTIONS = (OVERVIEW, WHEN, RULES, PROCEDURE, FACTS, TEMPLATE, GOTCHAS, ENTITIES, CAUSES, REFERENCES)
"""The sections that `smb` knows, in order."""

_SUPPORTING = {squash(title) for title in (OVERVIEW, WHEN, "When to use", ENTITIES, CAUSES, REFERENCES)}
_AUTHORS_NAMES = {
    RULES: "conventions, guidelines, instructions, principles, standards, best practices, notes, tips, constraints",
    PROCEDURE: "steps, workflow, process",
    GOTCHAS: "pitfalls, caveats",
}
_ROLES = {
    squash(f"{adjective} {name}"): title
    for title in (PINNED, *SECTIONS)
    for name in (title, *filter(None, _AUTHORS_NAMES.get(title, "").split(",")))
    for adjective in ("", "general", "key", "core", "common", "important")
}


def role_of(heading: str) -> str | None:
    """The section that a heading stands for: an author's "Pitfalls" are the gotchas."""
    return PROCEDURE if purpose_in(heading) else _ROLES.get(squash(heading))


def purpose_in(heading: str) -> str:
    """What follows "Procedure:", if the heading starts so."""
    name, _, purpose = heading.partition(":")
    return purpose.strip() if squash(name) == squash(PROCEDURE) else ""


def is_supporting(heading: str) -> bool:
    """Whether its items route, explain or link, and so tell the agent nothing to do."""
    return squash(heading) in _SUPPORTING
