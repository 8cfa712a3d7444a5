"""A mean with its 95% interval."""

from collections.abc import Callable, Iterable
from math import hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena._support.student import errors_in_a_margin

Floats = NDArray[np.float64]
# The margin for the luck of the cards, from a mean's squared errors and its number of samples.
Stopping = Callable[[float, int], float]


class Scatter(NamedTuple):
    """How a mean varies between the tables, or the seat orders, at which it was played."""

    variance: float  # of the mean, as judged from that alone
    groups: int  # tables or orders
    unplayed: float  # from 0, if every possible group played equally, to 1
    explained: float = 1  # the luck of the cards accounts for this many times its own variance

    def margin(self, from_cards: float) -> float:
        """Return the 95% margin for what the cards do not explain. One group gives infinity."""
        if self.unplayed < 1e-9:
            return 0
        if self.groups < 2:
            return np.inf
        excess = max(self.variance - self.explained * from_cards, 0)
        return float(errors_in_a_margin(self.groups) * np.sqrt(self.unplayed * excess))


class Estimate(NamedTuple):
    mean: float
    ci95: tuple[float, float] | None  # None from a single deal, table or seat order

    @classmethod
    def of(
        cls,
        mean: float,
        squared_errors: float,
        deals: int,
        scatters: Iterable[Scatter] = (),
        stopping: Stopping | None = None,
    ) -> "Estimate":
        """Estimate a mean. `squared_errors` sums each deal's squared pull on it.

        If the results decided how many deals were played, `stopping` must allow for that.
        """
        if deals < 2:
            return cls(float(mean), None)
        variance = max(squared_errors, 0) * deals / (deals - 1)
        if stopping:
            for_cards = stopping(max(squared_errors, 0), deals)
        else:
            for_cards = errors_in_a_margin(deals) * np.sqrt(variance)
        margin = hypot(for_cards, *(scatter.margin(variance) for scatter in scatters))
        interval = (float(mean - margin), float(mean + margin)) if margin < np.inf else None
        return cls(float(mean), interval)

    def rounded(self) -> "Estimate":
        """Drop the last digits, which depend on the order of the sums."""
        mean, low, high = (round(float(x), 8) + 0.0 for x in (self.mean, *(self.ci95 or (0, 0))))
        return Estimate(mean, self.ci95 and (low, high))  # adding zero turned -0.0 into 0.0

    def negated(self) -> "Estimate":
        return Estimate(-self.mean, self.ci95 and (-self.ci95[1], -self.ci95[0]))

    @property
    def excludes_zero(self) -> bool:
        # The tolerance keeps rounding error from separating bots that tie exactly.
        return self.ci95 is not None and (self.ci95[0] > 1e-9 or self.ci95[1] < -1e-9)


class Ratio:
    """One total over another, such as chips over hands, both summed over independent deals."""

    def __init__(self) -> None:
        self._products = np.zeros((3, 3))  # of numerator, denominator and one

    def add(self, numerators: Floats, denominators: Floats) -> None:
        rows = np.array([numerators, denominators, np.ones(len(numerators))])
        self._products += rows @ rows.T

    def estimate(
        self, scale: float = 1, scatters: Iterable[Scatter] = (), stopping: Stopping | None = None
    ) -> Estimate:
        numerator, denominator, deals = self._products[2]
        ratio = numerator / denominator
        residual = np.array([1, -ratio, 0]) * scale / denominator
        squared_errors = residual @ self._products @ residual
        return Estimate.of(ratio * scale, squared_errors, int(deals), scatters, stopping)
