"""How to run each agent CLI as a plain model, and how to read what it prints."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from skillbank.models.agent_homes import codex_login_arguments, remove_gemini_sessions
from skillbank.models.replies import Failure, claude_tokens


@dataclass(frozen=True)
class Output:
    text: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str = ""
    failure: Failure | None = None


@dataclass(frozen=True)
class Preset:
    arguments: tuple[str, ...]
    read: Callable[[str], Output]
    environment: Mapping[str, str] = field(default_factory=dict)
    """`{folder}` in a value stands for the folder that the agent runs in."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Settings that have no flag, written into that folder."""
    login_arguments: Callable[[], tuple[str, ...]] = tuple
    clean_up: Callable[[], None] = lambda: None
    """Called once the folder is gone, however the run ended."""


def _read_claude(stdout: str) -> Output:
    result = json.loads(stdout)
    if isinstance(result, list):  # with `verbose` set, every message is printed
        result = result[-1]
    if failure := {"max_tokens": Failure.CUT_OFF, "refusal": Failure.REFUSED}.get(result.get("stop_reason")):
        return Output(failure=failure)
    if result.get("is_error"):
        return Output(error=str(result.get("result") or " ".join(result.get("errors", ())) or result["subtype"]))
    return Output(result["result"], *claude_tokens(result))


def _read_codex(stdout: str) -> Output:
    events = [json.loads(line) for line in stdout.split("\n") if line.startswith("{")]
    last = events[-1]
    if last["type"] != "turn.completed":
        return Output(error=str(last.get("error", last)["message"]))
    items = [event["item"] for event in events if event["type"] == "item.completed"]
    messages = ["", *(item["text"] for item in items if item["type"] == "agent_message")]
    return Output(messages[-1], last["usage"]["input_tokens"], last["usage"]["output_tokens"])


def _read_gemini(stdout: str) -> Output:
    result = json.loads(stdout)
    if error := result.get("error"):
        return Output(error=str(error["message"]))
    counts = [model["tokens"] for model in result.get("stats", {}).get("models", {}).values()]
    written = sum(count["candidates"] + count.get("thoughts", 0) for count in counts)
    return Output(result["response"], sum(count["prompt"] for count in counts), written)


# Both image tools read local files.
_CODEX_FEATURES_OFF = (
    *("shell_tool", "view_image", "image_generation"),
    *("hooks", "apps", "plugins", "multi_agent", "memories"),
)

PRESETS = {
    "claude": Preset(
        # Not --bare, which ignores a subscription's login.
        (
            *("--print", "--output-format", "json", "--no-session-persistence"),
            *("--safe-mode", "--tools", "", "--strict-mcp-config"),
        ),
        _read_claude,
        # Otherwise an @path in the transcript would attach that file, unredacted.
        environment={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
    ),
    "codex": Preset(
        # The user's config is ignored because it names MCP servers. Nothing switches its global AGENTS.md off,
        # and another CODEX_HOME would lose the login: the keyring's entry is named for that path.
        (
            *("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config"),
            *("--sandbox", "read-only", "-c", "web_search=disabled"),
            *("-c", "skills.include_instructions=false", "-c", "project_doc_max_bytes=0"),
            *(word for feature in _CODEX_FEATURES_OFF for word in ("-c", f"features.{feature}=false")),
        ),
        _read_codex,
        login_arguments=codex_login_arguments,
    ),
    "gemini": Preset(
        (
            *("--output-format", "json", "--policy", ".gemini/no-tools.toml"),
            *("--extensions", "none", "--allowed-mcp-server-names", "none"),
        ),
        _read_gemini,
        environment={
            # It reads a folder's settings only if it trusts the folder.
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            # After a failed request it writes a report, with the prompt, to the temporary folder.
            **dict.fromkeys(("TMPDIR", "TEMP"), "{folder}/.gemini"),
        },
        files={
            ".gemini/no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
            ".gemini/settings.json": '{"hooksConfig": {"enabled": false}}\n',
        },
        clean_up=remove_gemini_sessions,
    ),
}
