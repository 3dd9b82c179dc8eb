"""Text in which labels such as `User:` or `## Assistant` name the speakers."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.injected import trim
from skillbank.compiler.transcripts.parsing.labels import code_blocks, outside, sections
from skillbank.compiler.transcripts.parsing.shapes import moment

_STAMP = r"""(?: [\[(] [^\])\n]{0,30} \d[:/-]\d\d [^\])\n]{0,30} [\])]
               | \d{1,4}[:/.-]\d [\d:/.,TZ+\ -]{0,30}+ (?:[ap]m|utc)? )"""
# In order: a bullet or indent, a heading mark, a time, an emoji, the speaker, a number, a time or note, the end.
_LABEL = re.compile(
    rf"""^(?P<nested> [ \t]{{0,8}} (?:[-*>]|\d{{1,3}}[.)]) \  | [ \t]{{2,8}} | \t )?? \ ?
    (?P<heading> \#{{1,6}} \ * | [-=]{{2,40}} \ * )? [*_]{{0,3}}
    (?: (?P<before> {_STAMP} ) [ |*_–-]{{0,5}} )?
    (?: [^\x00-\x7f\w]{{1,5}} \ ? )? [*_]{{0,3}} (?P<bracket> \[ )?
    (?: (?P<person> user | human | me | you )
      | (?P<agent> (?:ai\ )?assistant | ai | agent | bot | claude(?:\ code)? | chatgpt | gpt(?:-[\w.]{{1,8}})?
                 | gemini | (?:github\ )?copilot | cursor | codex | grok | deepseek | llm )
      | (?P<machine> system | tool(?:[ _](?:call|use|result|output))? )
      | (?P<question> q | question | prompt ) | (?P<answer> a | answer | response | model ) )
    (?: \ said | \ message )? (?: \ \#?\d{{1,4}} )? [*_]{{0,3}}
    (?: [ ·|–—-]{{0,3}} (?P<after> {_STAMP} | \([^)\n]{{1,40}}\) ) )?
    (?(bracket) \] [*_]{{0,3}} (?: [:：][*_]{{0,3}} | (?=\s|\Z) )
      | [*_]{{0,3}} (?: \ ?(?P<colon> [:：] ) (?: [*_]{{1,3}}(?=\s|\Z) )? | [ =-]{{0,40}} $ ) )""",
    re.I | re.M | re.X,
)
_Labels = list[re.Match[str]]


def recognises(text: str) -> bool:
    return bool(_labels(text))


def read(text: str) -> Iterator[Conversation]:
    log = Log("plain")
    for label, body in sections(_labels(text), text):
        if label["person"] or label["question"]:
            log.user(trim(body), time=moment((label["before"] or label["after"] or "").strip("[]() -")))
        elif not label["machine"]:
            log.reply(trim(body))
    yield log.conversation()


def _labels(text: str) -> _Labels:
    """The labels of the file's own style. Others are part of a message, such as a quoted dialogue."""
    found = outside(code_blocks(text), _LABEL, text)
    if any(label["person"] for label in found):
        has_agent = any(label["agent"] for label in found)
        found = [label for label in found if not (label["question"] or (has_agent and label["answer"]))]
    else:  # `Q:` and `Prompt:` are common in other documents, so they count only as a flush dialogue.
        found = [label for label in found if label["nested"] is None]
        if not _is_dialogue(found):
            return []
    flush = [label for label in found if label["nested"] is None]
    inline = [label for label in flush if _is_inline(label)]
    headings = [label for label in flush if not _is_inline(label)]
    if dialogues := list(filter(_is_dialogue, (headings, inline))):
        return max(dialogues, key=lambda style: sum(map(_is_person, style)))
    marked = [label for label in flush if _is_inline(label) or label["heading"] or "**" in label[0]]
    return marked if any(map(_is_person, marked)) else found if _is_dialogue(found) else []


def _is_inline(label: re.Match[str]) -> bool:
    return bool(label["colon"] or label["bracket"]) and not label["heading"]


def _is_person(label: re.Match[str]) -> bool:
    return bool(label["person"] or label["question"])


def _is_dialogue(labels: _Labels) -> bool:
    return any(map(_is_person, labels)) and any(label["agent"] or label["answer"] for label in labels)
