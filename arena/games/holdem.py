"""The dealer of Texas hold'em and its variants: no-limit, pot-limit and fixed-limit.

The betting follows PokerKit in every corner (see docs/reference/rules.md), so that hands travel
both ways in PHH. Every decision runs through here, so it makes few calls and few objects.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from operator import sub

from arena.games.actions import Action, IllegalActionError, Move
from arena.games.blinds import posted
from arena.games.cards import Cards
from arena.games.game import FLOP_STREETS, Betting, Deal, Game, Result
from arena.games.hand_names import name_hand
from arena.games.rankings import Rank, high_rank
from arena.games.showdown import settle
from arena.games.views import Outcome, Setup, View, describe_choices

STREETS = tuple(FLOP_STREETS)
BOARD_SIZES = FLOP_STREETS
LIMIT_RAISES = 4  # bets and raises on one street; blinds do not count
LIMIT_MAX_WAGERED = 25  # big blinds: the blind, and every raise on every street

Stakes = tuple[int, int, tuple[bool, ...]]  # the pot, what may still be bet, and who has folded

_NEXT_STREET = dict(pairwise(STREETS))
_record = tuple.__new__  # builds a NamedTuple in half the time of its constructor


class HoldemHand:
    """One hand. The last three arguments are for histories from tables with other house rules."""

    # From 30 attributes on, Python reads them a fifth more slowly unless they are in slots.
    __slots__ = (  # noqa: RUF023
        "setup", "deal", "holes", "held", "street", "board", "history", "stakes",
        "stacks", "bets", "folded", "pot", "actor", "to_call", "min_raise_to", "max_raise_to",
        "_able", "_waiting", "_live", "_fixed_limit", "_no_limit", "_rank", "_bet_size", "_big_bet",
        "_dead_antes", "_top_bet", "_raises", "_largest_raise", "_last_full_bet", "_short_raises",
    )  # fmt: skip

    held: Sequence[Cards]
    actor: int | None
    to_call: int
    min_raise_to: int
    max_raise_to: int

    def __init__(
        self,
        setup: Setup,
        deal: Deal,
        *,
        betting: Betting = "no-limit",
        rank: Rank = high_rank,
        big_bet: int = 0,
        dead_antes: bool = False,
        late_posts: tuple[int, ...] = (),
    ) -> None:
        stacks, antes, bets, pot, top_bet, able, waiting = posted(setup, late_posts)
        self.setup = setup
        self.deal = deal
        self.holes = self.held = deal.holes
        self.stacks = [*stacks]  # chips behind
        self.street = "preflop"
        self.board: Cards = ()
        self.history: tuple[Move, ...] = ()
        self.folded = (False,) * len(stacks)
        self.pot = pot
        self.stakes: list[Stakes] = []  # as the flop, the turn and the river were dealt
        self._able = [*able]  # those with both cards and chips
        self._waiting = [*waiting]
        self._live = len(stacks)
        self._fixed_limit = betting == "fixed-limit"
        self._no_limit = betting == "no-limit"
        self._rank = rank
        self._bet_size = setup.big_blind
        self._big_bet = big_bet or 2 * setup.big_blind
        self._dead_antes = antes if dead_antes else ()  # they buy no share of a side pot
        self._open_betting([*bets], top_bet)
        self._pass_turn()

    @property
    def paid(self) -> list[int]:
        """By position, all that it has put in."""
        return list(map(sub, self.setup.stacks, self.stacks))

    @property
    def has_all_in(self) -> bool:
        return len(self._able) < self._live

    def view(self) -> View:
        position = self.actor
        assert position is not None, "the hand has ended"
        return _record(
            View,
            (
                self.setup,
                position,
                self.held[position],
                self.board,
                self.street,
                self.pot,
                self.to_call,
                self.min_raise_to,
                self.max_raise_to,
                tuple(self.stacks),
                tuple(self.bets),
                self.folded,
                self.history,
                (),
            ),
        )

    def apply(self, action: Action) -> None:
        position = self.actor
        if position is None:
            raise IllegalActionError("the betting is over")
        kind, amount = action
        if kind == "raise":
            if not 0 < self.min_raise_to <= amount <= self.max_raise_to:
                raise IllegalActionError(f"the legal actions are {describe_choices(self.view())}")
            kind = "raise" if self._top_bet else "bet"
            self._raise(position, amount)
        elif kind == "fold" and (self.to_call or not self.check_is_forced()):
            amount = 0
            self._fold(position)
        elif self.to_call:
            kind, amount = "call", self.bets[position] + self.to_call
        else:
            kind, amount = "check", 0
        if amount:  # a bet, a raise or a call, which brings the player's bet up to it
            chips = amount - self.bets[position]
            self.bets[position] = amount
            self.pot += chips
            self.stacks[position] = behind = self.stacks[position] - chips
            if not behind:
                self._able.remove(position)
        self.history += (_record(Move, (self.street, position, kind, amount)),)
        self._pass_turn()

    def check_is_forced(self) -> bool:
        """Whether the actor owes nothing and every opponent is all-in.

        A fold here is played as a check, or a side pot could be left with no owner.
        """
        return not self.to_call and len(self._able) == 1

    def result(self, mucked: Sequence[int] = (), shown: Deal | None = None) -> Result:
        """Settle the pots.

        `mucked` lists, in order, the positions that gave up at the showdown. `shown` has the cards
        that count, if some that were dealt do not.
        """
        deal = shown or self.deal
        return settle(
            self.paid, self.stacks, self.folded, deal, self._rank, self._dead_antes, mucked
        )

    def outcome(self, position: int, result: Result) -> Outcome:
        holes = self.held
        shown = tuple(
            hole if result.showdown and not folded else ()
            for hole, folded in zip(holes, self.folded, strict=True)
        )
        winners = tuple(sorted({winner for pot in result.pots for winner in pot.winners}))
        seen = (self.setup, position, holes[position], self.board, self.history)
        return _record(Outcome, (*seen, shown, winners, result.won))

    def _open_betting(self, bets: list[int], top_bet: int) -> None:
        self.bets = bets
        self._top_bet = top_bet
        self._raises = 0
        self._largest_raise = 0
        self._last_full_bet = 0
        self._short_raises = 0  # all-ins that do not yet add up to a full raise

    def _pass_turn(self) -> None:
        """Find the next actor, dealing streets for as long as nobody has a decision."""
        while not self._waiting:
            if self.street == "river" or self._live == 1:
                self.actor = None
                return
            self._deal_street()
        self.actor = position = self._waiting.pop(0)
        stack, bet, top_bet = self.stacks[position], self.bets[position], self._top_bet
        owed = top_bet - bet
        self.to_call = owed if owed < stack else stack
        if stack > owed and self._may_raise(position, bet):
            all_in = stack + bet
            step = self._largest_raise if self._largest_raise > self._bet_size else self._bet_size
            self.min_raise_to = top_bet + step if top_bet + step < all_in else all_in
            if self._no_limit:
                self.max_raise_to = all_in
            elif self._fixed_limit:
                self.max_raise_to = self.min_raise_to
            else:  # a call, and then as much as is in the pot
                self.max_raise_to = min(max(top_bet + owed + self.pot, self.min_raise_to), all_in)
        else:
            self.min_raise_to = self.max_raise_to = 0

    def _deal_street(self) -> None:
        self.street = _NEXT_STREET[self.street]
        self.board = self.deal.runout[: BOARD_SIZES[self.street]]
        behind = self.stacks[self._able[0]] if len(self._able) > 1 else 0
        self.stakes.append((self.pot, behind, self.folded))
        if behind:
            if self._fixed_limit and self.street == "turn":
                self._bet_size = self._big_bet
            self._open_betting([0] * len(self.stacks), 0)
            self._waiting = self._able.copy()

    def _may_raise(self, position: int, bet: int) -> bool:
        if self._fixed_limit and self._raises == LIMIT_RAISES:
            return False
        # A short all-in reopens nothing for those who have acted since the last full raise.
        if self._top_bet - bet < self._largest_raise:
            return False
        if self._short_raises and bet >= self._last_full_bet:
            return False
        for other in self._able:  # somebody must be able to put in more
            if other != position and self.stacks[other] + self.bets[other] > self._top_bet:
                return True
        return False

    def _raise(self, position: int, amount: int) -> None:
        step = amount - self._top_bet
        if step >= self._largest_raise:
            self._largest_raise, self._last_full_bet, self._short_raises = step, amount, 0
        elif self._short_raises + step >= self._largest_raise:
            self._short_raises = 0
        else:
            self._short_raises += step
        self._raises += 1
        own = self._able.index(position)
        self._waiting = self._able[own + 1 :] + self._able[:own]
        self._top_bet = amount

    def _fold(self, position: int) -> None:
        self._able.remove(position)
        folded = [*self.folded]
        folded[position] = True
        self.folded = tuple(folded)
        self._live -= 1
        if self._live == 1:
            self._waiting.clear()


NO_LIMIT = Game(
    name="holdem",
    title="no-limit hold'em",
    summary="Bet any part of your stack",
    start=HoldemHand,
    name_hand=name_hand,
    usual_opponents=("equity", "bluffer", "caller", "random"),
    usual_judge="deepstack",
    luck="arena.engine.matches.meter:FlopMeter",
    tracker="arena.analysis.tracker.counting:flop_styles",
    exploit="arena.lab.exploit.holdem:LOCAL_BEST_RESPONSE",
)
FIXED_LIMIT = NO_LIMIT._replace(
    name="limit",
    title="fixed-limit hold'em",
    summary="Bets and raises of one size",
    start=partial(HoldemHand, betting="fixed-limit"),
    betting="fixed-limit",
    most_wagered=LIMIT_MAX_WAGERED,
    usual_judge=None,
)
shuffle = NO_LIMIT.shuffle
