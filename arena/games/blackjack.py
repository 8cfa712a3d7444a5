"""The blackjack dealer: hit or stand, for one stake, from an endless shoe."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from arena.games.actions import HIT, STAND, Action, Choice, IllegalActionError, Move
from arena.games.cards import DECK, Cards
from arena.games.game import Deal, FixedStakes, Game, Pot, Result
from arena.games.hand_names import HandName
from arena.games.views import Outcome, Setup

DEALERS = ("chasing", "casino")
STREET = "draw"
POSITIONS = ("first", "second")
MAX_CARDS = 20  # ten aces, a two and nine more aces, since nobody draws to 21

_CHOICES = (Choice(HIT, "Hit"), Choice(STAND, "Stand"))
_POINTS = {card: min("A23456789TJQK".index(card[0]) + 1, 10) for card in DECK}
_POWERS = [52**place for place in range(MAX_CARDS)]


def blackjack_total(cards: Iterable[str]) -> int:
    """Add up a hand, with one ace as 11 unless that would bust it."""
    points = [_POINTS[card] for card in cards]
    hard = sum(points)
    return hard + 10 if hard <= 11 and 1 in points else hard


class BlackjackView(NamedTuple):
    """What a player knows when it must hit or stand."""

    setup: Setup
    position: int
    cards: Cards
    total: int
    dealer_card: str
    upcards: Cards  # by position: the one card that each player shows
    history: tuple[Move, ...]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def choices(self) -> tuple[Choice, ...]:
        """The legal actions, with their labels."""
        return _CHOICES

    @property
    def summary(self) -> str:
        """The spot in a few words, for `arena check`."""
        return f"{' '.join(self.cards)} against the {self.setup.dealer} dealer's {self.dealer_card}"

    @property
    def soft(self) -> bool:
        """Whether the total counts an ace as 11."""
        return self.total > sum(map(_POINTS.__getitem__, self.cards))


class BlackjackHand:
    """The players draw in order of position, and then the dealer, whose cards are the `board`."""

    street = STREET
    has_all_in = False

    def __init__(self, setup: Setup, deal: Deal) -> None:
        self.setup = setup
        self.actor: int | None = 0
        self.holes = self.held = [stream[:2] for stream in deal.holes]
        self.board = deal.runout[:1]
        self.history: tuple[Move, ...] = ()
        self._streams = deal
        self._totals = list(map(blackjack_total, self.holes))
        self._pass_turn(0)

    def view(self) -> BlackjackView:
        position = self.actor
        assert position is not None, "the hand has ended"
        own = (position, self.holes[position], self._totals[position])
        upcards = tuple([cards[0] for cards in self.holes])
        return BlackjackView(self.setup, *own, self.board[0], upcards, self.history)

    def apply(self, action: Action) -> None:
        position = self.actor
        if position is None:
            raise IllegalActionError("the hand is over")
        if action.kind == "hit":
            self.holes[position] = self._streams.holes[position][: len(self.holes[position]) + 1]
            self._totals[position] = blackjack_total(self.holes[position])
        elif action.kind != "stand":
            raise IllegalActionError("the legal actions are hit, stand")
        self.history += (Move(STREET, position, action.kind, 0),)
        self._pass_turn(position + (action.kind == "stand"))

    def result(self) -> Result:
        dealer, stake = blackjack_total(self.board), self.setup.big_blind
        won = tuple([stake * _payout(total, dealer) for total in self._totals])
        winners = tuple([position for position, chips in enumerate(won) if chips > 0])
        return Result(won, (Pot(stake * len(won), winners),), showdown=True)

    def outcome(self, position: int, result: Result) -> Outcome:
        seen = (self.setup, position, self.holes[position], self.board, self.history)
        return Outcome(*seen, tuple(self.holes), result.pots[0].winners, result.won)

    def _pass_turn(self, first: int) -> None:
        """Pass the turn to the next player from `first` on who is below 21, or to the dealer."""
        for position in range(first, len(self.holes)):
            if self._totals[position] < 21:
                self.actor = position
                return
        self.actor = None
        self.board = self._streams.runout[:2]
        if standing := [total for total in self._totals if total <= 21]:
            target = max(17, *standing) if self.setup.dealer == "chasing" else 17
            while blackjack_total(self.board) < target:
                self.board = self._streams.runout[: len(self.board) + 1]


def _payout(total: int, dealer: int) -> int:
    if total > 21:
        return -1
    return 1 if dealer > 21 else (total > dealer) - (total < dealer)


def shuffle(entropy: int, players: int) -> Deal:
    """Deal a stream for each position, so that one player's hit changes nobody else's cards."""
    streams = []
    for _ in range(1 + players):  # the dealer's comes first, to be the same at every table size
        entropy, digits = divmod(entropy, 52**MAX_CARDS)
        streams.append(tuple([DECK[digits // power % 52] for power in _POWERS]))
    return Deal(tuple(streams[1:]), streams[0])


def seen(view: BlackjackView) -> Deal:
    """The start of each stream, as far as the view shows it."""
    holes = [view.cards if at == view.position else (up,) for at, up in enumerate(view.upcards)]
    return Deal(tuple(holes), (view.dealer_card,))


BLACKJACK = Game(
    name="blackjack",
    title="blackjack",
    summary="Hit or stand against the house",
    start=BlackjackHand,
    table_sizes=range(1, 3),
    face_up=1,
    streets={STREET: 1},
    move_kinds=("hit", "stand"),
    betting=None,
    name_hand=lambda cards, _: HandName(str(blackjack_total(cards)), cards),
    positions=POSITIONS,
    fixed_stakes=FixedStakes(stack=1, blind=1, ante=0),
    dealers=DEALERS,
    shuffler=shuffle,
    seen=seen,
    usual_opponents=("optimal",),
    tracker="arena.analysis.tracker.simple:blackjack_styles",
    narrator="arena.games.blackjack_events:narrate",
)
