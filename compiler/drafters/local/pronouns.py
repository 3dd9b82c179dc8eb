"""What "it" and "that" point at, and which tool a rule turns down: filled in only where there is one answer."""

import re
from pathlib import PurePath

from skillbank.compiler.drafters.local.procedures.commands import action
from skillbank.compiler.text.code import MARK, Spans, paths_in, ticked
from skillbank.compiler.text.english import FUNCTION_WORDS, VERBS, base_form, word_set, words_of
from skillbank.compiler.transcripts.dialogue import Dialogue, Turn
from skillbank.core.redaction import redact

_WHOLE = (
    r"project|repo|repository|codebase|code ?base|app|application|site|website|team|machine|box|server|service|library|"
    r"package|crate|gem|tool|game|product|workspace|monorepo|company|lab|group|laptop|cluster|api|system|firmware|board"
)
_PRONOUN = re.compile(
    rf"""\b(?:
      (?<!keep\ )it(?!(?:'s|\ is)\ (?:important|better|best|fine|ok|okay)\ (?:to|that|if)\b)
    | they | them | these | those
    | this(?!\ (?:\w+\ )?(?:{_WHOLE})\b|\ is\ (?:an?|macos|linux|windows)\b)
    | (?<!sure\ )(?<!check\ )(?<!ensure\ )(?<!verify\ )(?<!assume\ )(?<!confirm\ )(?<!thing\ )that
    )\b""",
    re.I | re.X,
)
_POINTER = re.compile(
    r"\b(?:(?:this|that|these|those) (?:ones?|files?|folder|function|method|line|approach|pattern|stuff|thing|"
    r"command|page|button)|like (?:this|that)\W*$|, again\W*$|(?:the|as|see) above|the following|"
    r"^(?:the )?same (?:goes|for|with|thing|here)|^(?:which|because|otherwise|or|instead)\b)",
    re.I,
)

_THE_FILE = re.compile(
    r"\b(?:that|this) file\b|(?:(?<=edit )|(?<=touch )|(?<=modify )|(?<=overwrite ))(?:it|that|this)"
    r"(?=[,;.]|$| (?:by hand|again|directly|manually))"
    r"|^(?:it|that|this)(?=(?:'s| is) (?:auto-?)?(?:generated|compiled|vendored|read-only|build output))",
    re.I,
)
_THE_COMMAND = re.compile(
    r"\b(?:that|this) command\b|(?<=run )(?:it|that|this)(?=[,;.]|$| (?:again|without|yourself))", re.I
)
_THE_DEED = re.compile(r"^(never|do not) do (?:that|this|it)(?: again)?(?=[,;.]|$| without| unless)", re.I)
_ACCUSATION = re.compile(r"\byou(?:'ve)? (?:just )?(\w+)((?: (?!and\b|again\b)[^\s,;.?]+){1,7})(?: again)?[.?]?$", re.I)

# Programs of which a project uses one, so that choosing it turns the others down.
_RIVALS = tuple(
    map(word_set, ("npm pnpm yarn bun", "pip uv poetry pipenv conda", "docker podman", "jest vitest mocha"))
)
_BARE_CHOICE = re.compile(r"(?:always |only )?use (\w+)\.?", re.I)


def dangles(text: str) -> bool:
    """Whether `text` points at something that it does not name."""
    if _POINTER.search(text):
        return True
    pronoun = _PRONOUN.search(text)
    if not pronoun:
        return False
    before = text[: pronoun.start()]
    words = words_of(before)
    verb = next((word for word in words if word not in FUNCTION_WORDS), None)
    named = [word for word in words if word not in FUNCTION_WORDS and not (word == verb and _is_verb(word))]
    return not (named or re.search(MARK, before) or {"anything", "everything", "nothing"} & set(words))


def resolve(text: str, before: str, turn: Turn, dialogue: Dialogue, spans: Spans) -> str:
    """`text` with its pronoun spelled out, from the sentence `before` it or else from what the agent just did."""
    if not dangles(text):
        return text
    deed = _ACCUSATION.search(before)
    if deed and (verb := base_form(deed[1])) and _THE_DEED.match(text):
        return _THE_DEED.sub(lambda match: f"{match[1]} {verb}{deed[2]}", text)
    files = set(paths_in(spans.show(before)))
    commands: set[str] = set()
    # After a sentence that names something else, the pronoun may mean that instead.
    if set(words_of(before)) <= FUNCTION_WORDS | VERBS and not re.search(MARK, before):
        files = {_within_project(call.edited, dialogue) for call in turn.calls if call.edited}
        commands = set(filter(None, map(action, turn.calls)))
    for pattern, choices in ((_THE_FILE, files), (_THE_COMMAND, commands)):
        if len(choices) == 1 and (match := pattern.search(text)):
            rest = re.sub(r"^'s", " is", text[match.end() :].removeprefix(" again"))
            return text[: match.start()] + spans.mark(ticked(choices.pop())) + rest
    return text


def name_rival(text: str, complaint: str, turn: Turn) -> str:
    """Add ", not npm" to "use pnpm" if the `complaint` names npm or the agent just ran it."""
    choice = _BARE_CHOICE.fullmatch(text)
    if not choice:
        return text
    tool = choice[1].lower()
    rivals = {rival for group in _RIVALS if tool in group for rival in group} - {tool}
    ran = {command.split()[0] for command in map(action, turn.calls) if command}
    meant = rivals & set(words_of(complaint)) or rivals & ran
    return f"{text.rstrip('.')}, not {meant.pop()}" if len(meant) == 1 else text


def _is_verb(word: str) -> bool:
    return word in VERBS or base_form(word) is not None


def _within_project(path: str, dialogue: Dialogue) -> str:
    file, root = PurePath(path), dialogue.conversation.directory
    return redact(str(file.relative_to(root)) if root and file.is_relative_to(root) else path)
