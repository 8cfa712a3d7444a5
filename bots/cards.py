"""How the learners read their cards."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bots.equity import RANKS, SUITS
from solvers.holdings import shares_ahead_and_behind

Cards = tuple[str, ...]

BOARD_SIZES = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}

_NUMBERS = {r + s: 4 * RANKS.index(r) + SUITS.index(s) for r in RANKS for s in SUITS}


class HandStanding(NamedTuple):
    """The shares of other two-card holdings that are ahead and behind, with no cards to come."""

    ahead: float
    behind: float

    @property
    def percentile(self) -> float:
        """The share of holdings that this one beats. Ties count half."""
        return (1 + self.behind - self.ahead) / 2


def numbers(cards: Iterable[str]) -> np.ndarray:
    return np.array([_NUMBERS[card] for card in cards], np.int64)


@lru_cache(maxsize=4096)
def standing(hole: Cards, board: Cards) -> HandStanding:
    return HandStanding(*shares_ahead_and_behind(numbers(hole), numbers(board)))
