"""What the page may ask for. Each public method of the four parts is a route, and only joins functions of the API."""

from collections.abc import Callable

from skillbank.bank.recovery import recover
from skillbank.web.calls.base import MAX_UPLOAD
from skillbank.web.calls.learning import Learning
from skillbank.web.calls.reading import Reading
from skillbank.web.calls.sharing import Sharing
from skillbank.web.calls.upkeep import Upkeep

__all__ = ["MAX_UPLOAD", "ROUTES", "Calls"]


class Calls(Reading, Learning, Upkeep, Sharing):
    def answer(self, call: Callable[[], object]) -> object:
        """No call may see the half-made change of a run that was killed."""
        recover(self._folder)
        return call()


ROUTES = frozenset(name for name in dir(Calls) if not name.startswith("_") and name not in vars(Calls))
