"""The Leduc dealer, with OpenSpiel's rules: six cards, one each and one on the board."""

from arena.games.actions import Action, IllegalActionError, Move
from arena.games.cards import Cards
from arena.games.game import Deal, FixedStakes, Game, Pot, Result
from arena.games.hand_names import name_hand
from arena.games.views import Outcome, Setup, View, describe_choices

RANKS = "JQK"
DECK = tuple(rank + suit for rank in RANKS for suit in "hs")
BETS = {"preflop": 2, "flop": 4}
MOST_BETS = 2  # in a round
MOST_PAID = 1 + MOST_BETS * sum(BETS.values())
STAKES = FixedStakes(stack=20, blind=0, ante=1)  # more than MOST_PAID, so nobody is ever all-in


class LeducHand:
    """Position 0 acts first in both rounds."""

    has_all_in = False

    def __init__(self, setup: Setup, deal: Deal) -> None:
        self.setup, self.holes, self._runout = setup, deal.holes, deal.runout
        self.held = self.holes
        self.actor: int | None = 0
        self.street = "preflop"
        self.board: Cards = ()
        self.history: tuple[Move, ...] = ()
        self._earlier = setup.antes[0]  # what each player put in before this round
        self._bets = [0, 0]

    def view(self) -> View:
        position = self.actor
        assert position is not None, "the hand has ended"
        highest, size, paid = max(self._bets), BETS[self.street], self._paid()
        raised = highest + size if highest < MOST_BETS * size else 0
        return View(
            self.setup,
            position,
            self.holes[position],
            self.board,
            self.street,
            sum(paid),
            highest - self._bets[position],
            raised,
            raised,
            (self.setup.stacks[0] - paid[0], self.setup.stacks[1] - paid[1]),
            tuple(self._bets),
            (False, False),
            self.history,
        )

    def apply(self, action: Action) -> None:
        """Leduc has no fold without a bet to face, so that is played as a check."""
        if self.actor is None:
            raise IllegalActionError("the hand is over")
        view, position = self.view(), self.actor
        if action.kind == "raise" and view.can_raise and action.amount == view.min_raise_to:
            move = Move(self.street, position, "raise" if view.to_call else "bet", action.amount)
        elif action.kind not in ("fold", "call"):
            raise IllegalActionError(f"the legal actions are {describe_choices(view)}")
        elif not view.to_call:
            move = Move(self.street, position, "check", 0)
        else:
            move = Move(
                self.street, position, action.kind, max(view.bets) * (action.kind == "call")
            )
        self.history += (move,)
        self._bets[position] = move.amount or self._bets[position]
        round_is_over = move.kind == "call" or (move.kind == "check" and position == 1)
        if move.kind == "fold" or (round_is_over and self.board):
            self.actor = None
        elif round_is_over:
            self._earlier, self._bets = self._paid()[0], [0, 0]
            self.street, self.board, self.actor = "flop", self._runout, 0
        else:
            self.actor = 1 - position

    def result(self) -> Result:
        stake, last = min(self._paid()), self.history[-1]
        if showdown := last.kind != "fold":
            first, second = (strength_of(hole + self.board) for hole in self.holes)
            edge = (first > second) - (first < second)
        else:
            edge = 1 if last.position else -1
        winners = {1: (0,), 0: (0, 1), -1: (1,)}[edge]
        return Result((edge * stake, -edge * stake), (Pot(2 * stake, winners),), showdown)

    def outcome(self, position: int, result: Result) -> Outcome:
        seen = (self.setup, position, self.holes[position], self.board, self.history)
        shown = self.holes if result.showdown else ((), ())
        return Outcome(*seen, shown, result.pots[0].winners, result.won)

    def _paid(self) -> list[int]:
        return [self._earlier + bet for bet in self._bets]


def strength_of(cards: Cards) -> int:
    """Of a player's card and then the board."""
    own, board = (card[0] for card in cards)
    return len(RANKS) if own == board else RANKS.index(own)


LEDUC = Game(
    name="leduc",
    title="Leduc poker",
    summary="Six cards and two rounds",
    start=LeducHand,
    table_sizes=range(2, 3),
    deck=DECK,
    hole_cards=1,
    streets={"preflop": 0, "flop": 1},
    betting="fixed-limit",
    name_hand=name_hand,
    positions=("first", "second"),
    fixed_stakes=STAKES,
    most_wagered=MOST_PAID - STAKES.ante,
    usual_opponents=("deepstack",),
    luck="arena.engine.matches.meter:LeducMeter",
)
shuffle = LEDUC.shuffle
