"""The luck of the seating: which tables a bot drew, and in which orders round them it sat.

More deals do not shrink it. It is judged from how results scatter between the tables or orders
that were played, and it counts for as much as was left unplayed.
"""

from collections.abc import Sequence
from math import comb, factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from arena.analysis.leaderboards.estimates import Floats, Scatter

# The schedule balances who sits next to whom, which is most of the scatter between seat orders.
# So that scatter counts only beyond what the cards alone would reach this rarely.
BY_CHANCE = 0.01
# Tables play the same deals, so only part of the cards' variance can show as scatter between them.
SEEN_BETWEEN_TABLES = 0.5


class Scatters(NamedTuple):
    """A `Scatter` for every bot, and for every difference between two."""

    covariance: Floats  # [bots, bots]
    groups: NDArray[np.int64]  # [bots]
    unplayed: Floats  # [bots]
    explained: Floats  # [bots]

    def of(self, bots: list[int], signs: Floats) -> Scatter:
        """The scatter of a sum of rates, which is as uncertain as its least certain bot."""
        # A bot that has played all that it could is not short of groups, however few they are.
        short = [bot for bot in bots if self.unplayed[bot] > 1e-9]
        return Scatter(
            float(signs @ self.covariance[bots][:, bots] @ signs),
            min(self.groups[short], default=0),
            max(self.unplayed[short], default=0),
            self.explained[bots].max(),
        )

    def lent_to_lone_bots(self) -> "Scatters":
        """Give a bot with one table, which shows no scatter, the largest that any bot shows."""
        at_one_table = self.covariance.diagonal() * self.groups * (self.groups > 1)
        lender, is_lone = at_one_table.argmax(), self.groups == 1
        if at_one_table[lender] < 1e-9:  # the fit is exact, as when all have met one bot only
            return self
        return self._replace(
            covariance=self.covariance + np.diag(is_lone * at_one_table[lender]),
            groups=np.where(is_lone, self.groups[lender], self.groups),
        )


def between_tables(pulls: Floats, hands: Floats, tables: Sequence[Sequence[int]]) -> Scatters:
    """Measure the scatter between tables.

    `pulls` and `hands` are [tables, bots], and a pull is how far a table moves each bot's rate.
    """
    bots, seats = hands.shape[1], len(tables[0])
    # A full round-robin seats every bot `each` times, and each choice of `spare` bots once more.
    each, spare = divmod(seats, bots)
    copies = np.array([np.bincount(table, minlength=bots) for table in tables])
    in_full = copies * (np.ptp(copies, axis=1, keepdims=True) <= 1)
    squared_copies = comb(bots, spare) * (each**2 + (2 * each + 1) * spare / bots)
    unplayed = _unplayed(hands, in_full, squared_copies)
    explained = np.full(bots, SEEN_BETWEEN_TABLES)
    return Scatters(pulls.T @ pulls, np.count_nonzero(hands, axis=0), unplayed, explained)


def between_orders(pulls: Floats, hands: Floats, seats: int) -> Scatters:
    """Measure the scatter between seat orders.

    `pulls` and `hands` are [orders, bots], and a pull is an order's share of each rate's error.
    """
    orders = np.count_nonzero(hands, axis=0)
    freedom = np.maximum(orders - 1, 1)
    pulls = pulls * np.sqrt(orders / freedom)
    unplayed = _unplayed(hands, np.ones(hands.shape), factorial(seats - 1))
    return Scatters(pulls.T @ pulls, orders, unplayed, chdtri(freedom, BY_CHANCE) / freedom)


def _unplayed(hands: Floats, in_full: Floats, squares_in_full: float) -> Floats:
    """The finite population correction, for groups that were played unequally.

    For n of N groups, played equally, it is 1 - n/N. `in_full` is the weight that each played
    group has in a full schedule, and `squares_in_full` the sum of all N squared weights.
    """
    overlap = (hands * in_full).sum(axis=0) ** 2 / (hands**2).sum(axis=0) / squares_in_full
    unplayed: Floats = 1 - overlap
    return unplayed
