"""The sentences that a person wrote, apart from the logs, code and briefs that they pasted around them."""

import re
from collections.abc import Iterator

from skillbank.compiler.transcripts.dialogue import Turn
from skillbank.core.fences import fenced_blocks
from skillbank.core.sentences import sentence_spans, split_sentences

# People type before and after a paste, so of a long turn only the two ends are read.
_END_CHARS = 6_000
_END_SENTENCES = 30
_LONGEST_SENTENCE = 240
_SHORTEST_ECHO = 60  # Anything shorter may match the agent's words by chance.
_WRAPPED_WIDTH = 60

# What editors send in the person's name. The rest of such a turn is the editor's or the agent's too.
_CANNED = re.compile(
    r"^(?:Implement the (?:following plan:|plan as specified, it is attached)|@agent (?:Try Again|Continue)"
    r"|Verify th(?:is issue exists|ese issues exist) and fix"
    r"|For the code present, we get this error:|I have the following verification comments after)",
    re.MULTILINE,
)
_MARKER = re.compile(r"\s*(?:(?:[-*•+]+|\d{1,3}[.)]|\[[ xX]\])\s+)*")
_MACHINE_LINE = re.compile(
    r"""[>$|{}\]<│├└╭╰⎿⏺●✓✔✗✘❌✅⚠]|\#{1,6}\s|//|/\*|@@|PS\ \w:
    | \[(?!REDACTED|Image|Pasted)[^\]\n]{1,40}\](?!\()   # [INFO]
    | \d{2,4}[-/:]\d\d[-/:]\d\d                          # a timestamp
    | at\ \S+(?:\ \(|:\d) | File\ " | Traceback\ \(      # a stack frame
    | (?:Uncaught\ )?[\w.]{0,80}(?:Error|Exception|Warning)\b[^:\ ]{0,20}:
    | (?:error|warning|fatal|hint|npm\ (?:ERR!|error|warn|WARN))[:\ ]\s?(?:[A-Z]+\d+|(?<=[:!]\ )|(?<=:))
    | (?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS)\b(?!:\ (?i:never|always|do))
    | \S{1,200}[:(]\d+[:,]\d+\)?:                        # file:line:column:
    | [\w.-]{1,40}@[\w.-]{1,60}[:\ ]\S{0,200}\ ?[$%\#]\  # a shell prompt
    | "[^"\n]{1,80}":                                    # JSON
    """,
    re.VERBOSE,
)
_CODE_END = re.compile(r"(?:[{\[(]|[)\]}'\"\w];|=>|\):)$")
_QUOTED = re.compile(r"`[^`\n]{1,200}`")
_WORD = re.compile(r"""[("'“‘*_¿¡]{0,3}[^\W\d_]+(?:['’/-][^\W\d_]+)*[)"'”’*_.,:;!?…]*""")
_UNSPACED = re.compile(r"[\u0900-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_PAUSE = re.compile(r"[;；]\s*|\s[-–—]\s|[,，、]\s*")


def sentences(turn: Turn) -> list[str]:
    """Verbatim pieces of the turn's text, in order."""
    written = "\n".join([turn.reply[-_END_CHARS * 4 :], *(call.output[-_END_CHARS:] for call in turn.calls[-8:])])
    return [piece for piece in split(turn.text) if len(piece) < _SHORTEST_ECHO or piece not in written]


def split(text: str) -> list[str]:
    if canned := _CANNED.search(text):
        text = text[: canned.start()]
    found = [
        piece
        for passage in _passages(text)
        for sentence in split_sentences(passage)
        for piece in _clauses(sentence)
        if any(map(str.isalpha, piece))
    ]
    return found if len(found) <= 2 * _END_SENTENCES else found[:_END_SENTENCES] + found[-_END_SENTENCES:]


def whole_sentences(text: str, start: int, end: int) -> tuple[int, int]:
    """The span, widened to the ends of the sentences that it touches."""
    first, last = start, end
    while (first := text.rfind("\n", 0, first) + 1) and _wraps(text, first):
        first -= 1
    while (last := text.find("\n", last) + 1) and _wraps(text, last):
        pass
    first += len(_marker(text[first:start]))
    spans = [(first + a, first + b) for a, b in sentence_spans(text[first : last or None])]
    touched = [(a, b) for a, b in spans if a < end and b > start and text[max(a, start) : min(b, end)].strip()]
    first, last = (touched[0][0], touched[-1][1]) if touched else (start, end)
    words = text[first:last]
    return last - len(words.lstrip()), first + len(words.rstrip())


def lead_in(text: str, start: int) -> tuple[int, int] | None:
    """The line that introduces the list in which `start` lies, such as "Avoid these:" or a heading."""
    end = text.rfind("\n", 0, start) + 1
    is_listed, in_block = bool(_marker(text[end:start]).strip()), True
    for line in reversed(text[max(0, end - _END_CHARS) : end].splitlines(keepends=True)):
        words, end = line.strip(" \t\r\n*"), end - len(line)
        if words.endswith((":", "：")) or words.startswith("#") or (is_listed and words and not _is_item(line)):
            return (end, end + len(line.rstrip())) if in_block or is_listed else None
        in_block = in_block and bool(words)
    return None


def _is_item(line: str) -> bool:
    return bool(_marker(line).strip()) or line[:1].isspace()


def _wraps(text: str, line_start: int) -> bool:
    """Whether the line that starts here goes on with the one before, as where a terminal wrapped it."""
    before = text[text.rfind("\n", 0, line_start - 1) + 1 : line_start - 1]
    opening = text[line_start : line_start + _WRAPPED_WIDTH].lstrip(" \t")
    is_cut = _WRAPPED_WIDTH <= len(before) <= 2 * _WRAPPED_WIDTH and re.search(r"[^\W_]\s*$|,\s*$", before)
    return bool(is_cut) and opening[:1].islower() and not _MACHINE_LINE.match(opening)


def _marker(line: str) -> str:
    return line[: len(line) - len(_MARKER.sub("", line, count=1))]


def _passages(text: str) -> Iterator[str]:
    """The lines of prose. Those that a terminal or an editor wrapped are one passage."""
    spans: list[tuple[int, int]] = []
    follows_prose = False
    for start, end in _unfenced_lines(text):
        line = text[start:end]
        body = _MARKER.sub("", line, count=1).rstrip()
        if follows_prose and line and _wraps(text, start):
            spans[-1] = (spans[-1][0], end)
        elif _is_prose(body):
            spans.append((start + line.index(body), end))
        follows_prose = bool(spans) and spans[-1][1] == end
    return (text[start:end] for start, end in spans)


def _unfenced_lines(text: str) -> Iterator[tuple[int, int]]:
    """Where each line near an end of the text lies. A line of fenced code is given as empty."""
    ends = [(0, _END_CHARS), (len(text) - _END_CHARS, len(text))] if len(text) > 2 * _END_CHARS else [(0, len(text))]
    blocks, start = fenced_blocks(text, typed=True), 0
    block = next(blocks, None)
    for line in text.split("\n"):
        if block and block.end < start:
            block = next(blocks, None)
        stop = max(start, min(start + len(line), block.start if block else len(text)))
        yield from ((max(start, first), min(stop, last)) for first, last in ends if start < last and stop >= first)
        start += len(line) + 1


def _is_prose(line: str) -> bool:
    if not line or _MACHINE_LINE.match(line):
        return False
    if len(_UNSPACED.findall(line)) >= 2:
        return True
    tokens = _QUOTED.sub("code", line).split()
    words = sum(bool(_WORD.fullmatch(token)) for token in tokens)
    if _CODE_END.search(line):
        return words >= 6 and words >= 0.7 * len(tokens)
    return words >= 10 or words >= 0.5 * len(tokens) or (words >= 2 and words >= 0.4 * len(tokens))


def _clauses(sentence: str) -> Iterator[str]:
    """A run-on sentence, cut at its pauses into pieces short enough to be a lesson."""
    start = 0
    while len(sentence) - start > _LONGEST_SENTENCE:
        limit = start + _LONGEST_SENTENCE
        pauses = [match.end() for match in _PAUSE.finditer(sentence, start + _LONGEST_SENTENCE // 4, limit)]
        end = pauses[-1] if pauses else sentence.rfind(" ", start, limit) + 1 or limit
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()
