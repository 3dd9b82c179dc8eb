"""Text in which labels such as `User:` or `## Assistant` name the speakers."""

import re
from collections import Counter
from collections.abc import Iterator

from skillbank.compiler.transcripts.conversation import Conversation
from skillbank.compiler.transcripts.parsing.builder import Log
from skillbank.compiler.transcripts.parsing.injected import trim
from skillbank.compiler.transcripts.parsing.labels import code_spans, line_of, open_fence_warning, outside, sections
from skillbank.compiler.transcripts.parsing.shapes import moment
from skillbank.core.fences import fenced_blocks
from skillbank.core.text import plural

_STAMP = r"""(?: [\[(] [^\])\n]{0,30} \d[:/-]\d\d [^\])\n]{0,30} [\])]
               | \d{1,4}[:/.-]\d [\d:/.,TZ+\ -]{0,30}+ (?:[ap]m|utc)? )"""
# Whatever follows the agent's name and a separator in a heading. `## User - stories` would not be the person.
_TITLE = r"(?(heading) (?(person) (?!) | (?(question) (?!) | (?(answer) (?!) | \ [(\[<`·•|/@–—-] .* ))) | (?!) )"
# In order: a bullet or indent, a heading mark, a time, an emoji, the speaker, a number, a time or note, the end.
_LABEL = re.compile(
    rf"""^(?P<nested> [ \t]{{0,8}} (?:[-*>]|\d{{1,3}}[.)]) \  | [ \t]{{2,8}} | \t )?? \ ?
    (?P<heading> \#{{1,6}} \ * | [-=]{{2,40}} \ * )? [*_]{{0,3}}
    (?: (?P<before> {_STAMP} ) [ |*_–-]{{0,5}} )?
    (?: [^\x00-\x7f\w]{{1,5}} \ ? )? [*_]{{0,3}} (?P<bracket> \[ )?
    (?: (?P<person> user | human | me | you )
      | (?P<agent> (?:ai\ )?assistant | ai | agent | bot | claude(?:\ code)? | chatgpt | gpt(?:-[\w.]{{1,8}})?
                 | gemini | (?:github\ )?copilot | cursor | codex | grok | deepseek | llm
                 | aider | antigravity | cascade | cline | kimi | kiro | opencode | qwen | windsurf )
      | (?P<machine> system | (?:tool|function)[ _](?:call|use|result|output|response)s? | tool
                   | (?(heading) (?:reasoning | thinking) | (?!) ) )
      | (?P<question> q | question | prompt ) | (?P<answer> a | answer | response | model ) )
    (?: \ said | \ message | (?(agent) \ (?:response|reply) | (?!) ) )? (?: \ \#?\d{{1,4}} )? [*_]{{0,3}}
    (?: [ ·|–—-]{{0,3}} [*_]? (?P<after> {_STAMP} | \( (?: [^()\n]++ | \([^()\n]*+\) )++ \) | \[ [^\]\n]++ \] ) )?
    (?(bracket) \] [*_]{{0,3}} (?: [:：][*_]{{0,3}} | (?=\s|\Z) )
      | [*_]{{0,3}} (?: \ ?(?P<colon> [:：] ) (?: [*_]{{1,3}}(?=\s|\Z) )? | [ =-]{{0,40}} $ | {_TITLE} ) )""",
    re.I | re.M | re.X,
)
# What converters leave under the person's label, because APIs send a tool's output in that role.
_TOOL_OUTPUT = re.compile(
    r"""^(?: \[\w{1,60}(?:\ for\ .{1,500})?\]\ Result: | \[ERROR\]\ You\ did\ not\ use\ a\ tool
    | [^\w\n]{0,8} (?i: tool[ _-]?(?:result|output) | function_results ) (?: [\]>:*] | \ ?\( | $ )
    | (?P<json> [ \[{]{0,12} " ) (?: tool_use_id": | type":\ ?"tool_result" ) )""",
    re.M | re.X,
)
_INLINE_NAME = re.compile(r"^[*_]{0,2}([A-Z][\w .-]{0,30}?)[*_]{0,2}[:：][*_]{0,2}(?=\s)", re.M)
_HEADING = re.compile(r"^(#{1,6}) ++[^\w\n]*+(\w++)", re.M)
_Labels = list[re.Match[str]]


def recognises(text: str) -> bool:
    return bool(_labels(text)[0])


def read(text: str) -> Iterator[Conversation]:
    log = Log("plain")
    labels, warnings = _labels(text)
    log.warnings += warnings
    ends = _doubtful_parts(labels, text)
    if ends:
        start, cause = next(iter(ends.values()))
        log.warnings.append(
            f"left out {plural(len(ends), 'passage')} under your label: line {line_of(start, text)} {cause}"
        )
    elif not _is_dialogue(labels) and any(_has_structure(body) for _, body in sections(labels, text)):
        log.warnings.append("no label names the agent, so other words may be counted as yours")
    for label, body in sections(labels, text):
        if _is_person(label):
            typed = text[label.end() : ends[label][0]] if label in ends else body
            log.user(trim(typed), time=moment((label["before"] or label["after"] or "").strip("[]() -")))
        elif label["agent"] or label["answer"]:
            log.reply(trim(body))
    yield log.conversation()


def _doubtful_parts(labels: _Labels, text: str) -> dict[re.Match[str], tuple[int, str]]:
    """For each of the person's sections that runs on into other words: where those start, and how that shows."""
    turns = [(label, body) for label, body in sections(labels, text) if _is_person(label)]
    names = [_names(label, body) for label, body in turns]
    counts = Counter(name for found in names for name in found)
    is_answered = _is_dialogue(labels)
    ends = {}
    for (label, body), found in zip(turns, names, strict=True):
        # An unknown speaker comes back turn after turn. In a chat with no other, one heading is enough.
        is_lone = bool(label["heading"]) and not is_answered
        doubts = [
            (start, "may name another speaker")
            for name, start in found.items()
            if is_lone or (counts[name] > max(1, len(turns) / 2) and (label["heading"] or not is_answered))
        ]
        if output := _TOOL_OUTPUT.search(body):
            doubts.append((0 if output["json"] else output.start(), "looks like a tool's output"))
        if doubts:
            start, cause = min(doubts)
            ends[label] = label.end() + start, cause
    return ends


def _has_structure(body: str) -> bool:
    later_lines = body.lstrip().partition("\n")[2]
    return bool(_HEADING.search(later_lines) or _INLINE_NAME.search(later_lines))


def _names(label: re.Match[str], body: str) -> dict[str, int]:
    """Where a section first has each line that is written like its label."""
    level = (label["heading"] or "").strip()
    code = [(block.start, block.end) for block in fenced_blocks(body) if block.is_closed]
    if level:
        found = [(it[2], it.start()) for it in outside(code, _HEADING, body) if it[1] == level]
    else:
        found = [(it[1], it.start()) for it in outside(code, _INLINE_NAME, body)]
    opening = len(body) - len(body.lstrip())
    return {name: start for name, start in reversed(found) if start > opening}


def _labels(text: str) -> tuple[_Labels, list[str]]:
    """The labels that name a speaker, and what is doubtful about them."""
    speakers = [label for label in _of_own_style(list(_LABEL.finditer(text))) if not label["machine"]]
    code, mistaken = code_spans(speakers, _is_person, text)
    labels = _of_own_style(outside(code, _LABEL, text))
    return labels, open_fence_warning(labels, mistaken, text)


def _of_own_style(found: _Labels) -> _Labels:
    """Labels of another style are part of a message, such as a quoted dialogue."""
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
    if _is_dialogue(headings) and flush[0] is headings[0] and flush[0]["heading"]:
        return headings  # However long a dialogue one of its messages quotes.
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
