"""How the block is written. Agents read it on every request, so nothing in it may act as an import or a mark.

Its order is that of the alphabet, and each skill starts with a line that never changes. So git merges changes to
different skills by itself, and a merged block is the one that the merged bank gives.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from skillbank.bank.block.marks import BEGIN, END, PINNED_LABEL
from skillbank.core.document import SkillDocument
from skillbank.core.fences import fenced_blocks
from skillbank.core.files import SKILL_FILE, SKILLS_FOLDER
from skillbank.core.markdown import code, inline
from skillbank.core.sentences import split_sentences
from skillbank.core.standalone import Standalone
from skillbank.core.text import one_line

_OPENING = (
    "## Rules and skills",
    f"Follow these rules. When a task fits a skill, also read `{SKILLS_FOLDER}/NAME/{SKILL_FILE}`.",
)
_LONGEST_WHEN = 120
_USE = re.compile(r"Use (?:this (?:skill )?|it )?(?=when|for|on|before|after)")
_EXAMPLES = re.compile(r" \((?:such as|e\.g\.|for example|like|including)[ ,][^()]*\)")
_IN_PROSE = re.compile(
    r"(?P<code>(?<![`\\])(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`))|(?P<tick>\\?`)|(?P<comment>\\?<!--)"
    r"|\\?(?<![^\W_])(?P<path>@[^\s`]*[^\s`*_.,;:!?)\"'])"
)


@dataclass
class Group:
    """One skill's lines."""

    name: str
    when: str = ""
    rules: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        rules = sorted(self.rules, key=lambda rule: (not rule.startswith(f"- {PINNED_LABEL}"), rule.casefold(), rule))
        return "\n\n".join(filter(None, [f"### {self.name}", self.when, "\n".join(rules)]))


def block_of(groups: Iterable[Group]) -> str:
    return "\n\n".join([BEGIN, *_OPENING, *(group.text for group in sorted(groups, key=lambda g: g.name)), END])


def groups_in(block: str) -> list[Group]:
    """The inverse of `block_of`."""
    groups = []
    for text in block.removesuffix(END).split("\n### ")[1:]:
        head, *rules = text.split("\n- ")
        name, _, when = head.partition("\n")
        groups.append(Group(name.strip(), when.strip(), [f"- {rule.rstrip()}" for rule in rules]))
    return groups


def when_line(folder: str, skill: SkillDocument) -> str:
    """The description's sentence on when to use the skill, or else its first."""
    sentences = split_sentences(one_line(skill.description)) or [""]
    when = _USE.sub("Use ", next((each for each in sentences if _USE.match(each)), sentences[0]), count=1)
    if len(when) > _LONGEST_WHEN:
        when = _EXAMPLES.sub("", when)
    if len(when) > _LONGEST_WHEN:
        when = f"{when[:_LONGEST_WHEN].rsplit(' ', 1)[0].rstrip(',;:')}…"
    home = folder.rpartition("/")[0]
    return inert(inline(when)) + f" It is in {code(f'{home}/')}." * (home != SKILLS_FOLDER)


def rule_line(rule: Standalone) -> str:
    label = PINNED_LABEL * (rule.is_pinned and not rule.paths)
    return f"- {label}" + re.sub(r"\n(?=.)", "\n  ", inert(rule.markdown))


def inert(markdown: str) -> str:
    """Claude Code and Gemini CLI take `@path` for an import unless it is code, and drop what follows `<!--`."""
    pieces, position = [], 0
    for fence in fenced_blocks(markdown):
        if fence.is_closed and markdown[fence.start : fence.end].endswith("```"):  # Gemini knows no other kind.
            pieces += [_IN_PROSE.sub(_defused, markdown[position : fence.start]), markdown[fence.start : fence.end]]
            position = fence.end
    pieces.append(_IN_PROSE.sub(_defused, markdown[position:]))
    return re.sub(r"smb:(?=begin|end)", "smb: ", "".join(pieces))


def _defused(found: re.Match[str]) -> str:
    if found["path"]:  # Two spans that touch would read as other ones.
        before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1]
        return " " * (before == "`") + f"`{found['path']}`" + " " * (after == "`")
    # A lone backtick would pair with one in a later rule, and turn its code into prose.
    return "&#96;" if found["tick"] else "&lt;!--" if found["comment"] else found[0]
