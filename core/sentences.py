"""Where sentences end."""

import re
from collections.abc import Iterator

_CLOSERS = "[)\"'”’*]{0,2}"
_TOKEN = re.compile(
    rf"""`[^`\n]{{1,200}}`
    | \b(?i:e\.g|i\.e|eg|ie|vs|z\.b|ex|cf|u\.s|incl|approx)\.
    | (?P<quotation>"[^"\s][^"\n]{{0,200}}" | “[^”\n]{{1,200}}” | (?<!\w)'[^'\s][^'\n]{{0,200}}(?<=[.!?])')
    | (?P<stop>(?<![.!?…])[.!?…]++{_CLOSERS}(?=\s))
    | (?P<wide>[。！？]+)""",
    re.VERBOSE,
)
_NEXT = re.compile(r"\s+(\S)")
# The end of a sentence that was typed as if it were another: "Never force-push. Unless it is your own branch."
_CONDITION = re.compile(r"[ \t]+\(?(?:unless|except|(?:but )?only (?:if|when|for|in|on)|other than)\b", re.IGNORECASE)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence of a paragraph. Together they cover it, white space included."""
    start = 0
    for token in _TOKEN.finditer(text):
        if _ends_sentence(token) and not _CONDITION.match(text, token.end()):
            yield start, token.end()
            start = token.end()
    yield start, len(text)


def split_sentences(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def _ends_sentence(token: re.Match[str]) -> bool:
    text, mark = token.string, token[0]
    if token["wide"]:
        return True
    if not (token["stop"] or token["quotation"]) or not (following := _NEXT.match(text, token.end())):
        return False
    if token["quotation"]:
        return mark[-2] in ".!?" and following[1].isupper()
    # People start sentences in lower case, so that alone decides nothing. It does after "git add .", "..." or "etc."
    before = text[max(0, token.start() - 4) : token.start()]
    is_doubtful = before[-1:].isspace() or mark.startswith(("..", "…")) or mark[-1] == ")" or before.endswith("etc")
    return not (is_doubtful and (following[1].islower() or following[1] in "&|-"))
