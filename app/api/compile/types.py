"""The compiler's data that a shell shows or passes on. Shells import it from here, and nothing from the compiler."""

from skillbank.compiler.analysis import AnalysedConversation, Analysis
from skillbank.compiler.drafters.base import Drafter
from skillbank.compiler.mining.backlog import Recurrence
from skillbank.compiler.transcripts.current import Found
from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.compiler.transcripts.discover import LogFile

__all__ = [
    "AnalysedConversation",
    "Analysis",
    "Dialogue",
    "Drafter",
    "Found",
    "LogFile",
    "Recurrence",
]
