"""Words such as "scratch that", which take back something that the person said before.

Which lesson they mean is a guess, so it is left for the person to tick.
"""

import re

from skillbank.compiler.transcripts.dialogue import Dialogue
from skillbank.core.lesson import Lesson
from skillbank.core.words import terms

_LONGEST_TURN = 2000
_SCRATCH_THAT = re.compile(
    r"""\W*(?:(?:actually|wait|no|oh|ok|okay|hm+|sorry|oops|never\ ?mind|nvm|on\ second\ thoughts?)\W+){0,3}
    (?: (?:scratch|strike|forget|ignore|disregard)\ (?:that(?:\ rule)?|what\ i\ (?:just\ )?said|my\ last\ message)
      | (?:forget\ it|never\ ?mind|nvm)(?:\ that|\W*$) | i\ take\ (?:that|it)\ back
      | olvida\ eso | olv[ií]dalo | esquece\ isso | oublie\ ça | vergiss\ das | забудь\ это | 算了 | 当我没说 | 今のなし
    )\s*(?:$|[,.;:!\n，。—-])""",
    re.IGNORECASE | re.VERBOSE,
)
_FORGET_THE_RULE = re.compile(
    r"""(?<!n't\ )(?<!not\ )(?<!dont\ )(?<!never\ )\b
    (?: (?:forget|ignore|disregard|scratch|scrap|drop|never\ ?mind|take\ back)
        \ (?: (?:what\ i\ (?:just\ )?(?:said|told\ you)(?:\ \w+)?|(?:the|that|my)\ (?:rule|thing|bit))\ (?:about|on)
            | (?:the|that|my)\ (?P<named>[\w\ .-]{1,40})\ (?:rule|thing|idea) )
      | actually,?\ (?P<allowed>[\w\ .-]{1,40})\ (?:is|are)\ (?:fine|ok|okay|allowed)(?=[.!]*$)
      | i\ was\ wrong\ about | changed\ my\ mind\ (?:about|on) )\b(?=(?P<rest>(?:[^,;.\n]|\.\w){0,80}))""",
    re.IGNORECASE | re.VERBOSE,
)


class Retractions:
    """Those of one conversation."""

    def __init__(self, dialogue: Dialogue) -> None:
        turns = [turn for turn in dialogue.turns if not turn.copy]
        self._scratching = {turn.n for turn in turns if _SCRATCH_THAT.match(turn.text)}
        self._topics = [
            (turn.n, terms(found["named"] or found["allowed"] or found["rest"]))
            for turn in turns
            for found in _FORGET_THE_RULE.finditer(turn.text[:_LONGEST_TURN])
        ]

    def turn_against(self, lesson: Lesson) -> int | None:
        """The turn that seems to take the lesson back, after the last one that taught it."""
        taught, words = lesson.sources[-1].turn, terms(lesson.text)
        if taught + 1 in self._scratching:
            return taught + 1
        return next((n for n, topic in self._topics if n > taught and 2 * len(topic & words) > len(topic)), None)
