import json

import pytest

from skillbank.compiler.transcripts.conversation import Typed
from skillbank.compiler.transcripts.read import read_bytes


class Reading:
    """A transcript read from text, or from records written a line each."""

    def __init__(self, *source):
        text = "\n".join(part if isinstance(part, str) else json.dumps(part) for part in source)
        self.transcript = read_bytes(text.encode(), "chat")
        self.conversations = self.transcript.conversations
        self.warnings = self.transcript.warnings
        self.events = [event for conversation in self.conversations for event in conversation.events]
        self.turns = [event for event in self.events if isinstance(event, Typed)]
        self.typed = [turn.text for turn in self.turns]
        self.kinds = [type(event).__name__ for event in self.events]


@pytest.fixture(scope="session")
def read():
    return Reading
