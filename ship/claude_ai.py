"""claude.ai takes the specification's six frontmatter keys and no other."""

import json
from dataclasses import replace

import yaml

from skillbank.core.document import SkillDocument
from skillbank.core.files import SKILL_FILE, Files

_SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")


def uploadable(files: Files) -> tuple[Files, list[str]]:
    """The skill with each agent's own keys moved under `metadata`, and those keys."""
    document = SkillDocument.among(files)
    fields = {key: value for key, value in document.fields.items() if key in _SPEC_KEYS}
    moved = {key: value for key, value in document.fields.items() if key not in _SPEC_KEYS}
    if isinstance(tools := fields.get("allowed-tools"), list):
        fields["allowed-tools"] = " ".join(map(str, tools))
    if fields == document.fields:
        return files, []
    own = fields.get("metadata")
    metadata = {**moved, **(own if isinstance(own, dict) else {})}
    fields["metadata"] = {key: it if isinstance(it, str) else json.dumps(it) for key, it in metadata.items()}
    frontmatter = yaml.safe_dump(
        {k: v for k, v in fields.items() if v}, sort_keys=False, allow_unicode=True, width=10**6
    )
    data = SkillDocument(f"---\n{frontmatter}---\n{document.body}").data
    return {**files, SKILL_FILE: replace(files[SKILL_FILE], data=data)}, list(moved)
