"""Win rates and their uncertainty, in memory that does not grow with the number of deals.

The deal is the unit of sampling. Every rotation and every table that played a deal is summed
before any variance is taken, because they all saw the same cards. What the seating adds to that is
measured in `seatings`.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.leaderboards.estimates import Estimate, Floats, Ratio, Scatter, Stopping
from arena.analysis.leaderboards.seatings import Scatters, between_orders, between_tables

Table = tuple[int, ...]  # the bot in each seat, as an index; a copy repeats it


class Rates(NamedTuple):
    """Winnings a hand for every bot, with their covariance."""

    means: Floats  # [bots]
    squared_errors: Floats  # [bots, bots], from the cards
    deals: NDArray[np.int64]  # [bots]
    tables: Scatters | None = None
    orders: Scatters | None = None
    corrections: Floats | None = None  # [bots], by which the means differ from the plain rates
    stopping: Stopping | None = None

    def of(self, bot: int) -> Estimate:
        """Estimate a bot's rate in the seat orders that it played, and at its table if only one."""
        has_several = self.tables and self.tables.groups[bot] > 1
        return self._estimate([bot], self.tables if has_several else None)

    def for_any_seating(self, bot: int) -> Estimate:
        """The bot's rate over all tables and seat orders."""
        return self._estimate([bot], self.tables, self.orders)

    def lead(self, bot: int, other: int) -> Estimate:
        """How much more `bot` would win than `other`, over all tables and seat orders."""
        return self._estimate([bot, other], self.tables, self.orders)

    def _estimate(self, bots: list[int], *seatings: Scatters | None) -> Estimate:
        """One bot's rate, or the first's less the second's."""
        signs = np.array([1.0, -1.0])[: len(bots)]
        deals = self.deals[bots].min()
        scatters = [each.of(bots, signs) for each in seatings if each]
        if self.corrections is not None:
            # The correction takes an opponent to cost every bot the same. Its error for one bot
            # is alike at every table, so no scatter shows it: count its own size as that error.
            error = float(signs @ self.corrections[bots])
            scatters.append(Scatter(error**2, deals, unplayed=1, explained=0))
        squared_errors = signs @ self.squared_errors[bots][:, bots] @ signs
        return Estimate.of(signs @ self.means[bots], squared_errors, deals, scatters, self.stopping)


class Exposure(NamedTuple):
    """Who played how much, and against whom."""

    hands: Floats  # [bots]
    # [bots, bots]. If a bot expects its strength less its opponents' mean strength from each
    # hand, then `contrast @ strengths` is everyone's expected winnings.
    contrast: Floats

    @classmethod
    def of(cls, deals_by_table: Collection[tuple[Table, float]], bots: int) -> "Exposure":
        """Sum up tables, which must be of one size."""
        hands, shared = np.zeros(bots), np.zeros((bots, bots))
        if not deals_by_table:
            return cls(hands, shared)
        tables, deals = map(np.array, zip(*deals_by_table, strict=True))
        seats = tables.shape[1]
        np.add.at(hands, tables, deals[:, None] * seats)
        np.add.at(shared, (tables[:, :, None], tables[:, None]), deals[:, None, None] * seats)
        return cls(hands, (seats * np.diag(hands) - shared) / max(seats - 1, 1))

    def among(self, bots: Collection[int]) -> "Exposure":
        kept = list(bots)
        return Exposure(self.hands[kept], self.contrast[np.ix_(kept, kept)])

    @property
    def is_even(self) -> bool:
        """Whether every pair met equally often."""
        meetings = self.contrast[~np.eye(len(self.hands), dtype=bool)]
        return bool(np.allclose(meetings, meetings[0]))

    @property
    def is_connected(self) -> bool:
        """Whether every bot can be compared with every other, through opponents if need be."""
        return bool(
            np.linalg.matrix_rank(self.contrast, 1e-3, hermitian=True) == len(self.hands) - 1
        )

    def correction(self) -> Floats:
        """The matrix that turns total winnings into rates against an even field.

        It fits strengths by least squares. When the field was even, it gives the plain rates.
        """
        bots = len(self.hands)
        return np.linalg.pinv(self.contrast, 1e-12, hermitian=True) * bots / (bots - 1)

    def to_winnings(self, corrected: bool, field: int) -> Floats:
        """The matrix that turns rates, in a field of this size, into expected total winnings."""
        return self.contrast * (field - 1) / field if corrected else np.diag(self.hands)


@dataclass
class _Stratum:
    """Sums over the deals that the same set of tables played in the same seat order."""

    deals: int
    won: Floats  # [bots]
    products: Floats  # [bots, bots]


class Uneven(NamedTuple):
    """What a tally must know if the results decided how long each table played."""

    deals_at: Mapping[int, int]  # by table, all that will be added
    stopping: Stopping


class Tally:
    """Running sums of what each bot won.

    With `any_seating`, the seatings that were played stand for all that the field could have, as
    in a round-robin. Without it they are the whole question, as in a gauntlet.

    If the tables are `uneven`, each is weighted to count as much as the one that played longest.
    """

    def __init__(
        self,
        tables: Mapping[int, Table],
        bots: int,
        any_seating: bool = False,
        uneven: Uneven | None = None,
    ) -> None:
        self.tables = tables
        self.bots = bots
        self._any_seating = any_seating
        self._seats = max(map(len, tables.values()), default=0)
        lengths = uneven.deals_at if uneven else dict.fromkeys(tables, 1)
        self._stopping = uneven.stopping if uneven else None
        longest = max(lengths.values(), default=1)
        self._weights = {key: longest / deals for key, deals in lengths.items()}
        self.deals_at: dict[int, float] = defaultdict(float)  # weighted, as are all sums
        self.won_at: dict[int, Floats] = {key: np.zeros(len(tables[key])) for key in tables}
        self._strata: dict[tuple[int, frozenset[int]], _Stratum] = {}
        self._pairs: dict[tuple[int, int], Ratio] = defaultdict(Ratio)
        # By seat order, [2, bots, bots]: each pair's summed differences, and its shared deals.
        self._pairs_by_order: dict[int, Floats] = defaultdict(lambda: np.zeros((2, bots, bots)))

    def add_run(self, won_by_table: Mapping[int, Floats], order: int = 0) -> None:
        """Add a run of deals: for each table, winnings [members, deals] summed over rotations."""
        self.add_to_rates(won_by_table, order)
        self.add_to_margins(won_by_table, order)

    def add_to_margins(self, won_by_table: Mapping[int, Floats], order: int) -> None:
        """Add a run to what `margin` reads, and nothing else."""
        deals = next(iter(won_by_table.values())).shape[1]
        margins: dict[tuple[int, int], Floats] = defaultdict(lambda: np.zeros((2, deals)))
        for key, won in won_by_table.items():
            table, weight = self.tables[key], self._weights[key]
            rates: dict[int, Floats] = {}
            for bot, by_deal in zip(table, won * weight, strict=True):
                rates[bot] = rates.get(bot, 0) + by_deal / (len(table) * table.count(bot))
            for first, second in combinations(sorted(rates), 2):
                margins[first, second][0] += rates[first] - rates[second]
                margins[first, second][1] += weight
        for pair, by_deal in margins.items():
            self._pairs[pair].add(*by_deal)
            self._pairs_by_order[order][:, *pair] += by_deal.sum(axis=1)

    def add_to_rates(self, won_by_table: Mapping[int, Floats], order: int) -> None:
        """Add a run to all but what `margin` reads."""
        deals = next(iter(won_by_table.values())).shape[1]
        totals = np.zeros((self.bots, deals))
        for key, unweighted in won_by_table.items():
            won = unweighted * self._weights[key]
            self.deals_at[key] += deals * self._weights[key]
            self.won_at[key] += won.sum(axis=1)
            for bot, by_deal in zip(self.tables[key], won, strict=True):
                totals[bot] += by_deal
        empty = _Stratum(0, np.zeros(self.bots), np.zeros((self.bots, self.bots)))
        stratum = self._strata.setdefault((order, frozenset(won_by_table)), empty)
        stratum.deals += deals
        stratum.won += totals.sum(axis=1)
        stratum.products += totals @ totals.T

    def exposure(self, tables: Collection[int]) -> Exposure:
        return Exposure.of([(self.tables[key], self.deals_at[key]) for key in tables], self.bots)

    def winnings(self, tables: Collection[int]) -> Floats:
        won = np.zeros(self.bots)
        for key in tables:
            np.add.at(won, list(self.tables[key]), self.won_at[key])
        return won

    def is_corrected(self, against_the_house: bool) -> bool:
        """Say whether a ranking must allow for whom each bot won from."""
        exposure = self.exposure(self.tables)
        return not against_the_house and not exposure.is_even and exposure.is_connected

    def rates(self, corrected: bool) -> Rates:
        """Work out winnings a hand, plain or against an even field. Every bot must have played."""
        exposure = self.exposure(self.deals_at)
        weights = exposure.correction() if corrected else np.diag(1 / exposure.hands)
        won = self.winnings(self.deals_at)
        means = weights @ won
        scatter = np.zeros((self.bots, self.bots))
        deals = np.zeros(self.bots, np.int64)
        by_order: dict[int, Floats] = defaultdict(lambda: np.zeros((2, self.bots)))
        one_deal = {tables: self._one_deal(tables) for tables in {x for _, x in self._strata}}
        for (order, tables), stratum in self._strata.items():
            hands = one_deal[tables].hands
            expected = one_deal[tables].to_winnings(corrected, self.bots) @ means
            cross = np.outer(stratum.won, expected)
            scatter += stratum.products - cross - cross.T
            scatter += stratum.deals * np.outer(expected, expected)
            deals += stratum.deals * (hands > 0)
            surprise = stratum.won - stratum.deals * expected
            by_order[order] += [weights @ surprise, stratum.deals * hands]
        if self._stopping:  # a rate is only as sure as the harmonic mean of its tables' deals
            deals = np.rint(exposure.hands / self._one_deal(self.deals_at).hands).astype(np.int64)
        rates = Rates(means, weights @ scatter @ weights.T, deals, stopping=self._stopping)
        if not self._any_seating:
            return rates
        pulls, hands = np.stack(list(by_order.values()), axis=1)
        return rates._replace(
            tables=self._between_tables(means, weights, corrected),
            orders=between_orders(pulls, hands, self._seats),
            corrections=means - won / exposure.hands if corrected else None,
        )

    def margin(self, bot: int, other: int, scale: float = 1) -> Estimate | None:
        """How much more `bot` won than `other` at the tables that they shared, if any."""
        pair = (min(bot, other), max(bot, other))
        if pair not in self._pairs:
            return None
        scatters = []
        if self._any_seating and self._seats > 2:
            won, deals = np.transpose([sums[:, *pair] for sums in self._pairs_by_order.values()])
            pulls = scale * (won - deals * won.sum() / deals.sum()) / deals.sum()
            orders = between_orders(pulls[:, None], deals[:, None], self._seats)
            scatters.append(orders.of([0], np.ones(1)))
        return self._pairs[pair].estimate(
            scale if bot < other else -scale, scatters, self._stopping
        )

    def _one_deal(self, tables: Collection[int]) -> Exposure:
        return Exposure.of([(self.tables[key], self._weights[key]) for key in tables], self.bots)

    def _between_tables(self, means: Floats, weights: Floats, corrected: bool) -> Scatters:
        """Find how far the rates would move without each table: a jackknife."""
        alike = defaultdict(list)  # a lineup that was drawn twice is still one table
        for key in self.deals_at:
            alike[tuple(sorted(self.tables[key]))].append(key)
        pulls, hands = np.zeros((2, len(alike), self.bots))
        for row, (table, keys) in enumerate(alike.items()):
            members, exposure = sorted(set(table)), self.exposure(keys)
            to_winnings = exposure.among(members).to_winnings(corrected, self.bots)
            surprise = self.winnings(keys)[members] - to_winnings @ means[members]
            # The fit leans towards each table, and so hides this share of its surprise.
            leverage = to_winnings @ weights[np.ix_(members, members)]
            unhidden = np.linalg.pinv(np.eye(len(members)) - leverage, 1e-9) @ surprise
            pulls[row], hands[row] = weights[:, members] @ unhidden, exposure.hands
        scatters = between_tables(pulls, hands, list(alike))
        return scatters.lent_to_lone_bots() if corrected else scatters
