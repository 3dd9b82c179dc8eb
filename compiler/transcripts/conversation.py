"""The one model of a conversation, which every reader produces."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Typed:
    """A message that the person typed, without anything that a tool wrapped around it."""

    text: str
    time: datetime | None = None
    id: str | None = None
    """The agent's own id for the message, by which a copy in a fork or a resumed file is known."""
    scripted: bool = False
    """Whether it came through an interface for programs, as with `codex exec`. People type through those too."""
    unpasted: tuple[str, ...] = ()
    """If the agent marked parts of `text` as pasted, the parts around those."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What the agent said to the person, without its thinking."""

    text: str


@dataclass(frozen=True, slots=True)
class ToolCall:
    """Something that the agent did."""

    name: str
    command: str | None = None
    """The command line, if the tool is a shell."""
    edited: str | None = None
    """The path, if the tool wrote a file."""
    output: str = ""
    failed: bool | None = None
    """None where the transcript does not tell."""
    cut_tokens: int = 0
    """The size of what was left out of a long `output`."""
    running: bool = False
    """Whether the command had not ended when the transcript last told of it."""


@dataclass(frozen=True, slots=True)
class Interruption:
    """The person stopped the agent, rejected a tool call or undid an edit."""


@dataclass(frozen=True, slots=True)
class Compaction:
    """The agent replaced its history with a summary."""


Event = Typed | Reply | ToolCall | Interruption | Compaction


@dataclass(frozen=True)
class Conversation:
    """One session, in order. Nothing in it is redacted yet."""

    format: str
    events: tuple[Event, ...]
    agent: str | None = None
    """Which agent wrote it, where known: `claude-code`, `codex`, `cursor` and so on."""
    directory: str | None = None
    """The agent's working directory."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Transcript:
    """One file, which may hold several conversations."""

    file: str
    conversations: tuple[Conversation, ...]
    warnings: tuple[str, ...] = ()
