"""A stored hand as its game's events."""

from decimal import Decimal

from arena.games import GAMES
from arena.games.actions import Move
from arena.games.cards import split_cards
from arena.games.events import Event, HandSoFar, events_of
from arena.games.views import Setup
from storage.records import StoredHand


def stored_events(stored: StoredHand) -> tuple[HandSoFar, list[Event]]:
    """Return what is known of a stored hand, and its events. Its cards are face up throughout."""
    record, details = stored.hand, stored.details or {}
    shown = details.get("shown", record.cards)  # a file may know more than was shown
    hand = HandSoFar(
        Setup(
            game=stored.game,
            big_blind=record.big_blind,
            seats=tuple(record.seats),
            stacks=tuple(record.stacks),
            blinds=tuple(record.blinds),
            antes=tuple(record.antes),
        ),
        holes=list(map(split_cards, record.cards)),
        board=split_cards(record.board),
        history=list(map(Move._make, stored.moves)),
        street=record.street,
        shown=list(map(split_cards, shown)) if record.showdown else (),
        won=record.won,
        pot=record.pot,
        mucked=details.get("mucked", ()),
        chip=Decimal(details.get("chip", 1)),
    )
    return hand, events_of(GAMES[stored.game], hand)
