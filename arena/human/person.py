"""The person at a table."""

from arena.games.events import YOUR_LABEL
from arena.plugins.spec import BotSpec

YOU = BotSpec(YOUR_LABEL, "bundled", "person", label_is_given=True, version="person")


class PersonLeftError(Exception):
    """The person has quit, or their input has ended."""
