"""A hand's events as the frames of a drawn table, for a person who plays it or replays it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from arena.games import GAMES
from arena.games.cards import Cards
from arena.games.events import Event, EventKind, events_of, worth
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup
from arena.hands.narration.stored import stored_events
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

SUIT_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}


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
    discards: Cards = ()


@dataclass(frozen=True, slots=True)
class Frame:
    """The table just after one event. Seats run clockwise, and `actor` and `button` index them.

    `pot` leaves out the bets in front of the seats. Against the house, the board is the dealer's.
    """

    event: EventKind
    caption: str
    seats: tuple[Seat, ...]
    actor: int | None
    button: int | None
    pot: float
    board: Cards
    dealer_hand: str = ""
    winning_cards: Cards = ()


def stored_frames(stored: StoredHand) -> list[Frame]:
    """Draw a stored hand, with every card that it holds face up from the deal on."""
    hand, events = stored_events(stored)
    return _frames(events, hand.setup, stored.labels, hand.chip)


def live_frames(seen: AnyView | Outcome, labels: Sequence[str]) -> list[Frame]:
    """Draw a hand from what one seat is told, so no hidden card can get in. Labels are by seat."""
    events = events_of(GAMES[seen.setup.game], seen)
    return _frames(events, seen.setup, [labels[seat] for seat in seen.setup.seats], Decimal(1))


def _frames(events: list[Event], setup: Setup, names: Sequence[str], chip: Decimal) -> list[Frame]:
    def value(chips: float) -> float:
        return float(worth(chips, chip))

    def seat(event: Event, position: int) -> Seat:
        player = event.players[position]
        stack = None if setup.stacks[position] == UNKNOWN_STACK else player.stack
        return Seat(
            names[position],
            places[position],
            None if stack is None else value(stack),
            value(player.bet),
            player.cards,
            player.folded,
            all_in=stack == 0 and event.kind != "result",
            move=player.move,
            hand=player.hand,
            collects=value(player.collects),
            won=None if player.won is None else value(player.won),
            discards=player.discards,
        )

    game, count = GAMES[setup.game], len(names)
    places = game.position_names(count)
    # From the lowest seat on, so that players stay where they are as the button moves.
    first = setup.seats.index(min(setup.seats))
    clockwise = [*range(first, count), *range(first)]
    return [
        Frame(
            event.kind,
            ". ".join(line.sentence(names, _signed, you="You") for line in event.said),
            tuple(seat(event, position) for position in clockwise),
            None if event.actor is None else clockwise.index(event.actor),
            None if game.positions else clockwise.index(count - 1),
            value(event.pot),
            event.board,
            event.dealer_hand,
            event.winning_cards,
        )
        for event in events
    ]


def _signed(cards: Cards) -> str:
    return " ".join(card[0] + SUIT_SIGNS.get(card[1], "?") for card in cards)
