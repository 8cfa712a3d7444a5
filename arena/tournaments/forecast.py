"""How much of a tournament's work is left, when some bots are far slower than others."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from arena.tournaments.budget import HANDS_A_GAME, Cost
from arena.tournaments.settings import Settings
from storage.records import MatchKey

DOUBT = 30  # how many times as much as it declares a bot may well cost
NOISE = 0.3  # by which share of their time two matches of one table differ


class Forecast:
    """Starts from the declared costs, and learns each bot's real one from the matches' times.

    A match is taken to last the sum of its seats' declared seconds, each times a factor for its
    bot. The factors are fitted by weighted least squares, drawn towards a common one, which also
    stands for the bots that have not played yet.
    """

    def __init__(
        self,
        settings: Settings,
        tables: Mapping[int, Sequence[int]],
        costs: Mapping[int, Cost],
        played: Iterable[MatchKey],
    ) -> None:
        """`tables` and `costs` name entries. The matches `played` earlier count for nothing."""
        self._tables, self._costs = tables, costs
        self._index = {entry: index for index, entry in enumerate(costs)}
        self._hands = {
            deals.start: min(len(deals), HANDS_A_GAME) if settings.games else len(deals)
            for deals in settings.runs()
        }
        lengths = Counter(self._hands.values()).items()
        missing = Counter(
            {(x, hands): n * settings.rotations for x in tables for hands, n in lengths}
        )
        missing.subtract((key.table, self._hands[key.first_deal]) for key in played)
        self._all, self._done = np.zeros((2, len(costs)))  # declared seconds, by entry
        for (table, hands), count in missing.items():
            self._all += count * self._declared(table, hands)
        self._normal = np.linalg.inv(DOUBT**2 * (np.eye(len(costs)) + 1))
        self._moments = self._normal.sum(axis=1)

    @property
    def declared(self) -> float:
        """The workers' seconds for all that was left to play, by the declared costs."""
        return float(self._all.sum())

    def add(self, match: MatchKey, seconds: float) -> None:
        row = self._declared(match.table, self._hands[match.first_deal])
        self._done += row
        bots = np.flatnonzero(row)
        weighted = row[bots] / (NOISE * min(max(seconds, 1e-3), DOUBT * row.sum())) ** 2
        self._normal[np.ix_(bots, bots)] += np.outer(weighted, row[bots])
        self._moments[bots] += weighted * seconds

    def share_done(self) -> float:
        factors = self._factors()
        return float(factors @ self._done / (factors @ self._all)) if self._done.any() else 0.0

    def _factors(self) -> NDArray[np.float64]:
        """Fit each bot's factor. One that comes out negative is held near zero in a new fit."""
        factors = np.full(len(self._costs), 1e-6)
        free = np.arange(len(factors))
        while len(free):
            fitted = np.linalg.solve(self._normal[np.ix_(free, free)], self._moments[free])
            if (fitted > 0).all():
                factors[free] = fitted
                break
            free = free[fitted > 0]
        return factors

    def _declared(self, table: int, hands: int) -> NDArray[np.float64]:
        seconds = np.zeros(len(self._costs))
        for entry in self._tables[table]:
            seconds[self._index[entry]] += self._costs[entry].of_match(hands)
        return seconds
