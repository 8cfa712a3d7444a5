"""An interval that may be looked at after every sample, and the verdict that it comes to."""

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.standings import Verdict

ERROR_RATE = 0.05


class ConfidenceSequence:
    """The t-test mixed over normal effect sizes (Wang and Ramdas, 2023).

    It is tightest from about `typical` samples on. Each end allows for one `swing` that has not
    happened yet, or a bot that wins a little often and loses a stack rarely would pass early.
    If it is one `among` several, it is widened so that all of them hold together.
    Its verdict says on which side of `par` the mean lies.
    """

    def __init__(
        self, margin: float, swing: float, typical: int, among: int = 1, par: float = 0
    ) -> None:
        self.verdict: Verdict = "undecided"
        self.estimate = Estimate(0, None)
        self.samples = 0
        self.narrowest_margin = np.inf  # that the interval has ever lain within
        self._margin, self._swing, self._typical, self._par = margin, swing, typical, par
        self._error_rate = ERROR_RATE / among
        self._sum, self._squares = 0.0, swing**2

    def add(self, samples: Floats, stopping: bool = True) -> int:
        """Take samples in order, if `stopping` only up to a verdict, and return how many."""
        counts = self.samples + np.arange(1.0, len(samples) + 1)
        sums, squares = self._sum + samples.cumsum(), self._squares + (samples**2).cumsum()
        means = sums / counts
        radii = np.sqrt(squares / counts - means**2) * self._width(counts) + self._swing / counts
        low, high = means - radii, means + radii
        within = (-self._margin < low) & (high < self._margin)
        decided = within | (low > self._par) | (high < self._par)
        last = int(decided.argmax()) if stopping and decided.any() else len(samples) - 1
        reach = np.maximum(-low, high)[: last + 1]
        self.narrowest_margin = min(self.narrowest_margin, reach.min())

        self.samples, self._sum, self._squares = int(counts[last]), sums[last], squares[last]
        interval = (float(low[last]), float(high[last])) if np.isfinite(radii[last]) else None
        self.estimate = Estimate(float(means[last]), interval)
        self.verdict = "undecided"
        if decided[last]:
            self.verdict = (
                "within margin" if within[last] else "better" if low[last] > self._par else "worse"
            )
        return last + 1

    def margin_of(self, squared_errors: float, samples: int) -> float:
        """Return the margin that the sequence would have after samples which were summed elsewhere.

        `squared_errors` sums each sample's squared pull on their mean.
        """
        deviation = np.sqrt(squared_errors * samples + self._swing**2 / samples)
        return float(deviation * self._width(np.array(samples)) + self._swing / samples)

    def _width(self, counts: Floats) -> Floats:
        """Return the interval's width in standard deviations, which is infinite at first."""
        mixed = counts + self._typical
        kept = mixed * (self._error_rate**2 * self._typical / mixed) ** (1 / counts)
        with np.errstate(divide="ignore"):
            width: Floats = np.sqrt((mixed - kept) / np.maximum(kept - self._typical, 0))
        return width
