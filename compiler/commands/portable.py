"""A command as a skill may hold it: no secret, no home folder, and a `<placeholder>` for what was of the moment."""

import re
from itertools import groupby

from skillbank.compiler.commands.command import CHECKS, Command, commands_of, joined
from skillbank.compiler.commands.placeholders import VERSION, assignment_in, placeholder_for
from skillbank.compiler.commands.runs import Action, is_absolute
from skillbank.compiler.commands.shell import unquoted
from skillbank.compiler.transcripts.conversation import ToolCall
from skillbank.core.redaction import REDACTED, redact
from skillbank.core.text import one_line

_LONGEST_TEXT, _LONGEST_WORD = 60, 160
_SELECTORS = ("-k", "-run", "-t", "-g", "--grep", "--testNamePattern")
_SOURCE_FILE = re.compile(r"[^-=]\S*\.(?!(?:json|toml|ya?ml|sln|csproj|xml|sh)\b)[A-Za-z]{1,6}(?:::\S+)?['\"]?")
_HOME = re.compile(  # Where redaction would not see one, or not all of it.
    r"""(?<=\ -[A-Za-z])/(?:home|Users)/[\w.-]+ | (?<![\w~])~[a-z][\w.-]*(?=/)
    | (?<=['"=])/(?:home|Users)/[\w.-]+\ [\w.-]+(?=/)""",
    re.X,
)
_PATH = r"""[^\s'":;]{0,300}"""
_PERSONAL = r"~[/\\](?!\.|Library/|(?:go/|(?:ana|mini|micro)(?:conda|forge|mamba)\d?/)?bin\b|AppData)"
_OF_THE_MOMENT = (
    (re.compile(rf"""(['"]?){re.escape(REDACTED)}\1"""), "<secret>"),
    (re.compile(rf"(?<![\w.~])(?:/private)?/(?:tmp|var/folders)/{_PATH}|~.AppData.Local.Temp{_PATH}"), "<temp-path>"),
    (re.compile(rf"{_PERSONAL}{_PATH}(?=[/\\](?:bin|Scripts)[/\\](?i:activate|python|pip))"), "<venv>"),
    (re.compile(rf"""(?<=['"]){_PERSONAL}[^'":]{{0,300}}(?=['"])|{_PERSONAL}{_PATH}"""), "<path>"),
    (re.compile(rf"~{_PATH}(?:worktrees?|projects)/{_PATH}"), "<path>"),
    (re.compile(rf"(?<![\w.~:/-])/(?:data|mnt|media|scratch|Volumes)/[\w.-]+/{_PATH}"), "<path>"),
    (re.compile(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b\d{8}T\d{6}Z?"), "<id>"),
    (re.compile(r"\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[\da-f]{7,64}\b(?:-[a-z\d]{5}\b)?"), "<id>"),
    (re.compile(r"(?<=/pulls/)\d+|(?<=/issues/)\d+"), "<number>"),
    (re.compile(r"(?:(?<=[\":])|(?<=\ -[A-Za-z]))~(?=/)"), "$HOME"),  # A shell would not expand it there.
)


def portable(action: Action) -> str:
    """With the settings of its line that it needs, and the way back from a folder that it went to."""
    run, text = action.run, " ".join(action.command.words)
    commands = [*(each for each in action.settings if _is_needed(each, action, text)), action.command]
    if commands[0].name == "cd" == run.commands[-1].name and action == run.actions[-1] and len(commands) > 1:
        commands.append(run.commands[-1])
    return portable_text(joined([each._replace(words=_general(each)) for each in commands]), run.top)


def brief(call: ToolCall) -> str | None:
    """The call's line, redacted and without its looking around, if that leaves something short."""
    commands = [each for each in commands_of(call.command or "") if each.kind != "look"]
    line = joined([each for each in commands if each.name != "cd" or not is_absolute(each.words[-1])])
    is_short = 0 < len(line) <= _LONGEST_WORD and "\n" not in (call.command or "")
    return redact(line) if is_short else None


def portable_text(text: str, top: str) -> str:
    """`top` is the project's folder, below which paths become relative."""
    if len(top) > 1:
        text = re.sub(rf"{re.escape(top)}(?:([/\\])(?=[^\s'\"])|/?(?![\w.-]))", lambda m: "" if m[1] else ".", text)
    text = redact(_HOME.sub("~", text.replace("git -C . ", "git ")))
    for pattern, placeholder in _OF_THE_MOMENT:
        text = pattern.sub(placeholder, text)
    return one_line(text)


def _is_needed(setting: Command, action: Action, text: str) -> bool:
    if setting.name == "cd":
        return action.run.is_below_top(setting.words[-1])
    variable = re.match(r"\$?(\w*)", setting.words[0])
    return setting.name != "set" if setting.name else bool(variable and f"${variable[1]}" in text.replace("{", ""))


def _general(command: Command) -> tuple[str, ...]:
    pairs = zip(("", *command.words), command.words, strict=False)
    words = [_general_word(word, before, command) for before, word in pairs]
    if (at := next((at for at, word in enumerate(words) if word.startswith("<<")), None)) is not None:
        body = "<script>" if command.kind == "script" else "< <input>"
        words = [*(word for word in words[:at] if word != "-" or command.kind != "script"), body, *words[at + 1 :]]
    operands = [word for word in words if not word.startswith("-") and "=" not in word]
    if command.name == "git push" and len(operands) == 4 and not re.search("^(?:main|master|HEAD|-)|<", words[-1]):
        words[-1] = "<branch>"
    return tuple(word for word, same in groupby(words) for word in ([word] if word == "<files>" else same))


def _general_word(word: str, before: str, command: Command) -> str:
    flag, value = assignment_in(word)
    is_own = word in command.name or word in command.words[: command.start + 1]
    if flag == "PATH=":
        return word if len(word) <= _LONGEST_WORD else f"PATH={unquoted(value).partition(':')[0]}:<rest-of-path>"
    is_text = value[:1] in "'\"$" and " " in value and (len(value) > _LONGEST_TEXT or "\n" in value or "<<" in value)
    if is_text or len(value) > _LONGEST_WORD or (before == "-m" and command.program == "git" and not is_own):
        return flag + placeholder_for(flag or before, "")
    return word if is_own or word.rpartition("/")[2] in command.name else _general_operand(word, before, command)


def _general_operand(word: str, before: str, command: Command) -> str:
    if command.name in ("git tag", "git push") or command.job == "release":
        return VERSION.sub("<version>", word)
    if command.job in CHECKS and (before in _SELECTORS or re.match(r"\w+::|test_\w+$", word)):
        return "<pattern>"
    if command.job in CHECKS and _SOURCE_FILE.fullmatch(word) and before not in ("-c", "--config", ">", "<"):
        return "<files>"
    if word.isdigit() and command.program in ("kill", "taskkill", "stop-process"):
        return "<pid>"
    return "<number>" if command.program == "gh" and word.isdigit() and before[0] != "-" else word
