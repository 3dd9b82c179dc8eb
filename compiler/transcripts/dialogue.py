"""A conversation as the compiler sees it: the person's turns, numbered and redacted, each with what led up to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from skillbank.compiler.transcripts.conversation import (
    Compaction,
    Conversation,
    Interruption,
    Reply,
    ToolCall,
    Transcript,
    Typed,
)
from skillbank.core.evidence import digest_of
from skillbank.core.lesson import Source
from skillbank.core.redaction import redact
from skillbank.core.tokens import estimate_tokens


@dataclass(frozen=True)
class Turn:
    n: int
    text: str
    said: str | None = None
    reply: str = ""
    """What the agent said since the turn before. Like `calls`, it is not redacted."""
    calls: tuple[ToolCall, ...] = ()
    interrupted: bool = False
    copy: bool = False
    """A resent prompt, or the same message met again in a fork: it must not count as said twice."""
    key: str = ""
    """What its copies in other files share."""
    scripted: bool = False
    unpasted: tuple[str, ...] = ()

    def may_not_have_typed(self, words: str) -> bool:
        """Whether the log says that a program may have sent these words of the turn, or that some were pasted."""
        parts = words.split("[…]") if self.unpasted else ()  # A quote may have had an insult masked.
        return self.scripted or any(
            part in self.text and all(part not in own for own in self.unpasted) for part in parts
        )


@dataclass(frozen=True, eq=False)
class Dialogue:
    file: str
    conversation: Conversation
    turns: tuple[Turn, ...]
    digest: str
    """Of the person's turns, so that it is the same however the file was saved. With none, of the commands."""
    tokens: int
    compactions: tuple[int, ...]
    """For each compaction mark, the number of turns before it."""

    def source(self, turn: Turn, quote: str) -> Source:
        return Source(quote, self.digest, turn.n, turn.said)

    def request(self, typed: int) -> Turn:
        """What the agent was working on after so many turns: the last, or where that was resent, its original."""
        while typed > 1 and self.turns[typed - 1].copy and self.turns[typed - 1].text == self.turns[typed - 2].text:
            typed -= 1
        return self.turns[typed - 1] if typed else Turn(0, "")

    def is_inherited(self, typed: int) -> bool:
        """Whether what the agent did after so many turns is a copy from another conversation."""
        return bool(self.turns) and self.request(max(1, typed)).copy


def to_dialogues(transcripts: Iterable[Transcript], seen: set[str] | None = None) -> list[Dialogue]:
    """`seen` holds the keys of the turns that were read before, and gains these."""
    seen = set() if seen is None else seen
    return [_dialogue(t.file, conversation, seen) for t in transcripts for conversation in t.conversations]


def _dialogue(file: str, conversation: Conversation, seen: set[str]) -> Dialogue:
    turns: list[Turn] = []
    ids: list[str | None] = []
    replies: list[str] = []
    calls: list[ToolCall] = []
    compactions, interrupted, tokens = [], False, 0
    for event in conversation.events:
        match event:
            case Typed():
                text = redact(event.text)
                said = event.time.isoformat(timespec="seconds") if event.time else None
                resent = bool(turns) and text == turns[-1].text and (interrupted or not (replies or calls))
                turn = Turn(len(turns) + 1, text, said, "\n\n".join(replies), tuple(calls), interrupted, resent)
                turns.append(replace(turn, scripted=event.scripted, unpasted=tuple(map(redact, event.unpasted))))
                ids.append(event.id)
                replies, calls, interrupted = [], [], False
                tokens += estimate_tokens(event.text)
            case Reply():
                replies.append(event.text)
                tokens += estimate_tokens(event.text)
            case ToolCall():
                calls.append(event)
                tokens += estimate_tokens(event.output) + event.cut_tokens + estimate_tokens(event.command or "")
            case Interruption():
                interrupted = True
            case Compaction():
                compactions.append(len(turns))
    keys = [own or history for own, history in zip(ids, _history_keys(turns), strict=True)]
    turns = [replace(turn, key=key, copy=turn.copy or key in seen) for turn, key in zip(turns, keys, strict=True)]
    seen.update(keys)
    texts = [turn.text for turn in turns] or [call.command or "" for call in calls]
    digest = digest_of("\0".join(" ".join(text.split()) for text in texts))
    return Dialogue(file, conversation, tuple(turns), digest, tokens, tuple(compactions))


def _history_keys(turns: list[Turn]) -> Iterator[str]:
    """Stand-ins for message ids: two turns are one message if the conversations agree up to there.

    People do open several conversations with the same words, so a first turn is known by the second as well.
    """
    history = turns[1].reply + turns[1].text if len(turns) > 1 else ""
    for turn in turns:
        history = digest_of(f"{history}\0{turn.said}\0{turn.text}")
        yield history
