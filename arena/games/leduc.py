"""The dealer of Leduc and Kuhn poker, with OpenSpiel's rules: two players with one card each."""

from collections.abc import Mapping
from functools import partial

from arena.games.actions import Action, IllegalActionError, Move
from arena.games.cards import Cards
from arena.games.game import Deal, FixedStakes, Game, Pot, Result
from arena.games.hand_names import name_one_card
from arena.games.views import Outcome, Setup, View, describe_choices

RANKS = "JQK"
DECK = tuple(rank + suit for rank in RANKS for suit in "hs")
BETS = {"preflop": 2, "flop": 4}
MAX_BETS = 2  # in a round
MAX_PAID = 1 + MAX_BETS * sum(BETS.values())
# The stack is more than MAX_PAID, so nobody is ever all-in.
STAKES = FixedStakes(stack=20, blind=0, ante=1, bets="bets of 2 and then 4")


class LeducHand:
    """One hand, with a round for each size in `bets`. Position 0 acts first in every round."""

    has_all_in = False

    def __init__(
        self, setup: Setup, deal: Deal, bets: Mapping[str, int] = BETS, most_bets: int = MAX_BETS
    ) -> None:
        self._sizes, self._most_bets = bets, most_bets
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
        highest, size, paid = max(self._bets), self._sizes[self.street], self._paid()
        raised = highest + size if highest < self._most_bets * size else 0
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
        """Play the action. There is no fold without a bet to face, so that is played as a check."""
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
        if move.kind == "fold" or (round_is_over and self.board == self._runout):
            self.actor = None
        elif round_is_over:
            self._earlier, self._bets = self._paid()[0], [0, 0]
            self.street, self.board, self.actor = "flop", self._runout, 0
        else:
            self.actor = 1 - position

    def result(self) -> Result:
        stake, last = min(self._paid()), self.history[-1]
        if showdown := last.kind != "fold":
            first, second = (rank(hole, self.board) for hole in self.holes)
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


def rank(hole: Cards, board: Cards) -> int:
    """Rank a player's card. One that pairs the board beats any other."""
    own = hole[0][0]
    return len(RANKS) if board and board[0][0] == own else RANKS.index(own)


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
    rank=rank,
    name_hand=name_one_card,
    positions=("first", "second"),
    fixed_stakes=STAKES,
    most_wagered=MAX_PAID - STAKES.ante,
    usual_opponents=("deepstack",),
    usual_judge="cfr",
    luck="arena.engine.matches.meter:OneCardMeter",
    tracker="arena.analysis.tracker.simple:simple_styles",
    exploit="arena.lab.exploit.one_card:BEST_RESPONSE",
)
KUHN = LEDUC._replace(
    name="kuhn",
    title="Kuhn poker",
    summary="Three cards and one bet",
    start=partial(LeducHand, bets={"preflop": 1}, most_bets=1),
    deck=tuple(rank + "s" for rank in RANKS),
    streets={"preflop": 0},
    fixed_stakes=STAKES._replace(bets="one bet of 1"),
    most_wagered=1,
    usual_opponents=("cfr",),
)
shuffle = LEDUC.shuffle
