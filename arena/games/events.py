"""A hand as a stream of events, which every way of showing it only has to render.

As a hand goes on its events are only added to. Sequences are by position, and amounts are chips.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from pkgutil import resolve_name
from typing import Literal, NamedTuple

from arena.games.actions import Move
from arena.games.cards import Cards
from arena.games.game import AnyView, Game
from arena.games.views import Outcome, Setup

EventKind = Literal["deal", "move", "street", "return", "showdown", "result"]

YOUR_LABEL = "you"  # of the person at a table


class HandSoFar(NamedTuple):
    """All that one viewer knows of a hand. A card that it does not know is `UNKNOWN`."""

    setup: Setup
    holes: Sequence[Cards]  # as the viewer sees them from the deal on
    board: Cards
    history: Sequence[Move]
    street: str = ""  # the one reached, if that is known
    actor: int | None = None  # None once the hand has ended
    shown: Sequence[Cards] = ()  # empty without a showdown
    won: Sequence[float] = ()
    pot: int | None = None  # as recorded, without a bet that nobody called
    mucked: Sequence[int] = ()
    chip: Decimal = Decimal(1)  # its worth in the file that the hand came from


class Player(NamedTuple):
    """One player, just after an event."""

    stack: float | None  # chips behind, in a game that has stacks
    bet: float
    cards: Cards
    discards: Cards = ()  # face up and out of play
    folded: bool = False
    move: str = ""  # the kind of its last move on this street
    hand: str = ""  # what its cards make
    collects: float = 0
    won: float | None = None


class Line(NamedTuple):
    """What a player does, such as "raise to 60" or "show {cards}".

    The words are a whole sentence if there is no position, or if they say where {player} goes.
    """

    position: int | None
    words: str
    cards: Cards = ()

    def sentence(
        self, names: Sequence[str], write_cards: Callable[[Cards], str], you: str = YOUR_LABEL
    ) -> str:
        """Fill in the name and the cards, as in "you call" and "equity shows As Kd"."""
        words = self.words.replace("{cards}", write_cards(self.cards))
        if self.position is None:
            return words
        name = names[self.position]
        if "{player}" in words:
            return words.replace("{player}", name)
        if name == YOUR_LABEL:
            return f"{you} {words}"
        return f"{name} {re.sub('[a-z]+', _third_person, words, count=1)}"


class Event(NamedTuple):
    """Something that happened, in words, and the table just after it."""

    kind: EventKind
    said: Sequence[Line]  # as it is called out at a table
    written: Sequence[Line]  # as a hand history has it
    players: tuple[Player, ...]
    actor: int | None  # whose turn it is next, unless cards come first
    street: str
    board: Cards  # against the house, the dealer's cards
    pot: float = 0  # without the bets in front of the players
    dealer_hand: str = ""
    winning_cards: Cards = ()


def events_of(game: Game, seen: HandSoFar | Outcome | AnyView) -> list[Event]:
    """Narrate a hand. Given a view or an outcome, the events can hold no hidden card."""
    return list(resolve_name(game.narrator)(game, seen))


def worth(chips: float, chip: Decimal) -> Decimal:
    """Convert chips to the units of a hand's file, with as many decimals as a chip has."""
    return Decimal(str(round(chips, 6)).removesuffix(".0")) * chip


def _third_person(verb: re.Match[str]) -> str:
    return verb[0] + ("es" if verb[0].endswith(("s", "sh", "ch", "x", "o")) else "s")
