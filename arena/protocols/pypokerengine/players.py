"""Recognising a `BasePokerPlayer`, whether of the stock engine or of a course's renamed copy."""

from typing import Any

_PROTOCOL = ("set_uuid", "respond_to_ask", "receive_notification")


def is_a_player(kind: Any) -> bool:
    """Whether a class has the methods through which the engine talks to a player."""
    return isinstance(kind, type) and all(callable(getattr(kind, x, None)) for x in _PROTOCOL)


def base_of(player: type) -> type:
    """Find the engine's own class among those that a player's extends."""
    return next(filter(is_a_player, reversed(player.__mro__)))
