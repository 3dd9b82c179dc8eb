"""Command lines that were typed without backticks, and where each one ends."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillbank.compiler.text.english import VERBS, word_set
from skillbank.compiler.text.entities import listed
from skillbank.core.words import stop_words

_SUBCOMMANDS = word_set("""
    add apply audit build check checkout ci clean clippy commit compose deploy dev down exec fetch fmt format gen
    generate get init install lint merge migrate plan publish pull push rebase reset restart run stash start status
    sync tag test up upgrade""")
_WORD = re.compile(r"""`[^`]*`\S*|(?:"[^"]*"|(?<!\w)'[^']*'|\S)+""")
_CLOSING = re.compile(r"(?<=[^\s./,;:!?])[.,;:!?]+$|(?<=[./])[,;:!?]+$|(?<=\w/)\.$")
_FLAG = re.compile(r"--?[A-Za-z]")
_ARGUMENT = re.compile(r"--?[A-Za-z].*|--|\.{1,2}|&&|\|\|?|>>?|.*[/=_$~*@].*|.*\w[.:]\w.*|:\w.*|[\"'].*")
_PROGRAM = re.compile(r"[a-z][\w.+-]*|\.{0,2}/[\w./-]+")
_SETTING = re.compile(r"[A-Z][A-Z0-9_]*=\S+")
_ADVERB = re.compile(r"first|once|twice|afterwards?|beforehand|unless|until|except|next|last|today|\w{3,}ly")
_RUNS = word_set("run runs running rerun execute call do then")
_DETERMINERS = word_set("a an the my our your this that these those")
_MOST_WORDS = 40


class Command(NamedTuple):
    start: int
    end: int
    is_certain: bool
    """False if its last words may be English, as in "npm install breaks things". It is then left as typed."""


class _Word(NamedTuple):
    text: str
    start: int
    ends_clause: bool


def find_commands(sentence: str) -> Iterator[Command]:
    words = [_word(match) for match in _WORD.finditer(sentence)]
    at = 0
    while at < len(words):
        before = words[at - 1].text.lower() if at else ""
        command, length = _command(words[at : at + _MOST_WORDS], before)
        if command:
            yield command
        at += length


def _word(match: re.Match[str]) -> _Word:
    text = _CLOSING.sub("", match[0])
    if text.endswith(")") and "(" not in text:
        text = text[:-1]
    opens = text.startswith("(")
    return _Word(text[opens:], match.start() + opens, len(text) < len(match[0]))


def _command(words: Sequence[_Word], before: str) -> tuple[Command | None, int]:
    """The command that starts at the first word, and how many words to pass over."""
    first = next((at for at, word in enumerate(words) if not _SETTING.fullmatch(word.text) or word.ends_clause), 0)
    end = first + 1
    while end < len(words) and not words[end - 1].ends_clause and _continues(words, end, end - first):
        end += 1
    program, *arguments = (word.text for word in words[first:end])
    is_run = before in _RUNS or first > 0
    if before in _DETERMINERS or not _is_command(program, arguments, is_run, "run" in before):
        return None, 1
    # In "npm install breaks the links", the word before "the" is a verb.
    takes_object = end < len(words) and not words[end - 1].ends_clause and words[end].text.lower() in _DETERMINERS
    ends_in_code = not arguments or bool(_ARGUMENT.fullmatch(arguments[-1])) or arguments[-1] in _SUBCOMMANDS
    has_flag = any(map(_FLAG.match, arguments))
    ends_in_value = len(arguments) > 1 and bool(_FLAG.match(arguments[-2]))
    is_introduced = (
        is_run or (has_flag and before in ("use", "with", "via", "of", "not")) or (ends_in_value and not before)
    )
    is_certain = ends_in_code or (is_introduced and not takes_object) or (program == "make" and len(arguments) == 1)
    return Command(words[0].start, words[end - 1].start + len(words[end - 1].text), is_certain), end


def _continues(words: Sequence[_Word], at: int, position: int) -> bool:
    word, previous = words[at], words[at - 1]
    if not word.text.isascii() or "`" in word.text or word.text in ("", "-", "->", "=>") or word.text[0] == "[":
        return False
    if word.start > previous.start + len(previous.text) + 1:  # a bracket opens
        return False
    if word.text in _SUBCOMMANDS and (position <= 2 or word.text == "up"):
        return True
    if word.text == "all":  # an argument, unless a noun follows: "pytest all modules"
        following = "" if word.ends_clause or at + 1 == len(words) else words[at + 1].text
        return not following or bool(_FLAG.match(following)) or following in stop_words() - _DETERMINERS - {"of"}
    spoken = word.text.lower().replace("'", "")
    return spoken not in stop_words() and not _ADVERB.fullmatch(spoken)


def _is_command(program: str, arguments: Sequence[str], is_run: bool, follows_run: bool) -> bool:
    """`is_run` is also true after "then" or "do", which can lead to any order. `follows_run` is only after "run"."""
    if not _PROGRAM.fullmatch(program):
        return False
    if "/" in program:
        return is_run or any(map(_FLAG.match, arguments))
    if not arguments:
        return False
    has_flag, has_subcommand = any(map(_FLAG.match, arguments)), arguments[0] in _SUBCOMMANDS
    if "&&" in arguments and (is_run or program in ("cd", "export", "source") or program in listed("programs")):
        return True
    if program in ("make", "just", "go"):
        is_target = len(arguments) == 1 and bool(re.search(r"\w[-:_]\w", arguments[0])) and program == "make"
        return is_target or (is_run and arguments[0] != "sure") or (has_subcommand and has_flag)
    if program in listed("programs"):
        return has_subcommand or has_flag or (is_run and any(map(_ARGUMENT.fullmatch, arguments)))
    if program in stop_words():
        return False
    if follows_run:
        return any(map(_ARGUMENT.fullmatch, arguments))
    is_tool = program in listed("tools") or program.startswith("python")
    return program not in VERBS and bool(_FLAG.match(arguments[0])) and (is_run or is_tool or len(program) <= 2)
