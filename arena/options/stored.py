"""Reading the options that were stored with an event."""

from arena.games.rules import Rules
from storage.records import EventRecord


def rules_of(event: EventRecord) -> Rules:
    """The table at which an event was dealt. An import has none: each of its hands has its own."""
    stored = event.settings
    stakes = (stored["stack"], *stored["blinds"], stored["ante"])
    return Rules(event.game, stored["seats"], *stakes)._replace(dealer=stored.get("dealer", ""))
