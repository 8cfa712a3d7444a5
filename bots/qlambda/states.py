"""From a view to a row of a Q-table."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from arena import View
from bots.cards import BOARD_SIZES, Cards, numbers, standing
from bots.equity import showdown_equities, showdown_equity
from solvers.evaluator import FULL_HOUSE, STRAIGHT
from solvers.holdings import best_obtainable_categories, best_obtainable_category, shares_ahead

ROUNDS = tuple(BOARD_SIZES)
LAST_BETS = ("no bet", "bet", "raise")
BUCKETS = 10

# Where one value of a feature ends and the next begins.
OBTAINABLE = (STRAIGHT, FULL_HOUSE)
EQUITIES = (0.3, 0.4, 0.47, 0.53, 0.59, 0.65, 0.72, 0.8, 0.87, 0.93, 0.97)
POT_ODDS = (0.2, 0.27, 0.36)
DEPTHS = (1, 3, 8, 20)
OPPONENTS = (2, 3)
EARLIER_RAISES = (1,)

LIMIT_BETTING_LEFT = (24, 20, 16, 8)  # big blinds, as each round begins


class FourPartState(NamedTuple):
    """A state in four parts, which is all that `classic` sees."""

    round: int
    last_bet: int
    better_holdings: int  # the share that beat ours now, in tenths: 0 is the best bucket
    obtainable: int  # at best three of a kind; a straight or flush; a full house or more


class Detail(NamedTuple):
    """The default's second, closer look at the same spot."""

    round: int
    last_bet: int
    equity: int  # against one random hand
    opponents: int
    pot_odds: int = 0
    depth: int = 0
    earlier_raises: int = 0  # by opponents, in the rounds before this one
    acts_last: int = 0


STATES = FourPartState(len(ROUNDS), len(LAST_BETS), BUCKETS, len(OBTAINABLE) + 1)
DETAILS = Detail._make(
    (
        *STATES[:2],
        *(len(edges) + 1 for edges in (EQUITIES, OPPONENTS, POT_ODDS, DEPTHS, EARLIER_RAISES)),
        2,
    )
)


def state_of(view: View) -> FourPartState:
    return FourPartState(
        ROUNDS.index(view.street), _last_bet(view), *_buckets(view.hole, view.board)
    )


def detail_of(view: View, state: FourPartState) -> Detail:
    detail = Detail(
        state.round,
        state.last_bet,
        bisect(EQUITIES, showdown_equity(view.hole, view.board, 1)),
        bisect(OPPONENTS, view.opponents),
    )
    # With one size of bet the rest matters little, and would spread the visits too thin.
    if view.setup.game == "limit":
        return detail
    earlier_raises = sum(
        kind in ("bet", "raise") and street != view.street and position != view.position
        for street, position, kind, _ in view.history
    )
    return detail._replace(
        pot_odds=bisect(POT_ODDS, view.to_call / (view.pot + view.to_call)),
        depth=bisect(DEPTHS, depth(view)),
        earlier_raises=bisect(EARLIER_RAISES, earlier_raises),
        acts_last=int(all(view.folded[view.position + 1 :])),
    )


def readings_of(holes: Sequence[Cards], board: Cards) -> list[tuple[int, int, int]]:
    """Give all that the tables see of each hole: its two parts of a state, and its equity's."""
    held, dealt = numbers(chain(*holes)).reshape(-1, 2), numbers(board)
    better = np.minimum(BUCKETS * shares_ahead(held, dealt), BUCKETS - 1).astype(int)
    obtainable = np.digitize(best_obtainable_categories(held, dealt), OBTAINABLE)
    equities = np.digitize(showdown_equities(holes, board, 1), EQUITIES)
    return [*zip(better.tolist(), obtainable.tolist(), equities.tolist(), strict=True)]


def depth(view: View) -> float:
    """How many pots may still be bet after a call."""
    behind = view.stacks[view.position] - view.to_call
    rivals = (each for each, out in enumerate(view.folded) if not out and each != view.position)
    behind = min(behind, max(view.stacks[each] for each in rivals))
    if view.setup.game == "limit":
        behind = min(behind, LIMIT_BETTING_LEFT[ROUNDS.index(view.street)] * view.setup.big_blind)
    return behind / (view.pot + view.to_call)


def _last_bet(view: View) -> int:
    """What there is to call. The big blind is a bet."""
    if not view.to_call:
        return 0
    return 1 + any(move.kind == "raise" and move.street == view.street for move in view.history)


@lru_cache(maxsize=4096)
def _buckets(hole: Cards, board: Cards) -> tuple[int, int]:
    better = min(int(BUCKETS * standing(hole, board).ahead), BUCKETS - 1)
    return better, bisect(OBTAINABLE, best_obtainable_category(numbers(hole), numbers(board)))
