"""What a drawn table shows at one moment, and the hand that it is worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple, TypeVar

from arena.games.cards import Cards
from storage.records import HandRecord

Event = Literal["deal", "move", "street", "return", "showdown", "result"]
T = TypeVar("T")

YOUR_LABEL = "you"  # of the person at a table

_SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}


@dataclass(frozen=True, slots=True)
class Seat:
    """One player. A card that is face down is `??`, and a stack that is not known is null."""

    name: str
    position: str
    stack: float | None
    bet: float
    cards: Cards
    folded: bool = False
    all_in: bool = False
    move: str = ""
    hand: str = ""
    collects: float = 0
    won: float | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """The table just after one event. Seats run clockwise, and `actor` and `button` index them.

    `pot` leaves out the bets in front of the seats. In blackjack the board is the dealer's cards.
    """

    event: Event
    caption: str
    seats: tuple[Seat, ...]
    actor: int | None
    button: int | None
    pot: float
    board: Cards
    dealer_hand: str = ""
    winning_cards: Cards = ()


class HandSoFar(NamedTuple):
    """All that one viewer knows of a hand. Sequences are by position."""

    game: str
    names: Sequence[str]
    record: HandRecord  # its cards are those that the viewer sees from the deal on
    actor: int | None = None  # None once the hand has ended
    shown: Sequence[Cards] = ()  # at the end; empty for a player who showed nothing
    mucked: Sequence[int] = ()
    chip: Decimal = Decimal(1)  # its worth in the file that the hand came from

    def clockwise(self, by_position: Sequence[T]) -> tuple[T, ...]:
        """From the lowest seat on, so that players stay where they are as the button moves."""
        first = self._first_position()
        return (*by_position[first:], *by_position[:first])

    def place_of(self, position: int | None) -> int | None:
        """Its index in `clockwise`."""
        return None if position is None else (position - self._first_position()) % len(self.names)

    def says(self, position: int, verb: str) -> str:
        """The start of a caption, such as "You call" or "equity calls"."""
        name = self.names[position]
        return does(name, verb).capitalize() if name == YOUR_LABEL else does(name, verb)

    def _first_position(self) -> int:
        return self.record.seats.index(min(self.record.seats))


def written_cards(cards: Cards) -> str:
    return " ".join(card[0] + _SUITS.get(card[1], "?") for card in cards)


def does(name: str, verb: str) -> str:
    """As in "you call" and "equity calls"."""
    if name == YOUR_LABEL:
        return f"{name} {verb}"
    return f"{name} {verb}{'es' if verb.endswith('sh') else 's'}"
