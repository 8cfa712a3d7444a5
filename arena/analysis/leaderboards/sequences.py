"""Intervals that may be looked at after every sample, and the verdicts that they come to."""

import numpy as np

from arena.analysis.leaderboards.estimates import Estimate, Floats
from arena.analysis.leaderboards.standings import Verdict

ERROR_RATE = 0.05

# What each gambler of a `BettingSequence` would lose on the worst sample, as a share of its wealth,
# and its share of their wealth at the start. The bold ones do best where large swings are rare.
_STAKES = 0.95 / 2.0 ** np.arange(8)
_SHARES = 1 / np.arange(1, 9) / (1 / np.arange(1, 9)).sum()
_SURE = np.log(2 / ERROR_RATE)  # the log of the wealth that is enough, on either side


class ConfidenceSequence:
    """The t-test mixed over normal effect sizes (Wang and Ramdas, 2023).

    It is tightest from about `typical` samples on. Each end allows for one `swing` that has not
    happened yet, or a bot that wins a little often and loses a stack rarely would pass early.
    If one sample can lose more than that, up to `worst`, the interval also stays wide enough for
    several such losses. That costs nothing once the samples' own scatter makes it wider anyway.
    If it is one `among` several, it is widened so that all of them hold together.
    Its verdict says on which side of `par` the mean lies.
    """

    def __init__(
        self,
        margin: float,
        swing: float,
        typical: int,
        among: int = 1,
        par: float = 0,
        worst: float = 0,
    ) -> None:
        self.verdict: Verdict = "undecided"
        self._estimate = Estimate(0, None)
        self.samples = 0
        self.narrowest_margin = np.inf  # that the interval has ever lain within
        self._margin, self._swing, self._typical, self._par = margin, swing, typical, par
        self._error_rate = ERROR_RATE / among
        # Nine losses at 5%. With fewer, the t-test trusts a run that has met them too seldom.
        self._least_total = 3 * np.log(1 / self._error_rate) * worst if worst > swing else 0
        self._sum, self._squares = 0.0, swing**2

    @property
    def estimate(self) -> Estimate:
        return self._estimate

    def add(self, samples: Floats, stopping: bool = True) -> int:
        """Take samples in order, if `stopping` only up to a verdict, and return how many."""
        counts = self.samples + np.arange(1.0, len(samples) + 1)
        sums, squares = self._sum + samples.cumsum(), self._squares + (samples**2).cumsum()
        means = sums / counts
        radii = np.sqrt(squares / counts - means**2) * self._width(counts) + self._swing / counts
        radii = np.maximum(radii, self._least_total / counts)
        low, high = means - radii, means + radii
        within = (-self._margin < low) & (high < self._margin)
        decided = within | (low > self._par) | (high < self._par)
        last = int(decided.argmax()) if stopping and decided.any() else len(samples) - 1
        reach = np.maximum(-low, high)[: last + 1]
        self.narrowest_margin = min(self.narrowest_margin, reach.min())

        self.samples, self._sum, self._squares = int(counts[last]), sums[last], squares[last]
        interval = (float(low[last]), float(high[last])) if np.isfinite(radii[last]) else None
        self._estimate = Estimate(float(means[last]), interval)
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


class BettingSequence(ConfidenceSequence):
    """Bets that the mean is above `par`, and that it is below (Waudby-Smith and Ramdas, 2024).

    At par the bets are fair, so by Ville's inequality their wealth seldom ever grows large. That
    holds for any samples within ±`bound`, however lopsided, which the t-test cannot promise.
    The interval has every value against which neither bet would have won enough.
    """

    def __init__(self, bound: float, par: float) -> None:
        super().__init__(0, bound, len(_STAKES), par=par)
        self._taken: list[Floats] = []
        self._log_wealth = np.zeros((2, len(_STAKES), 1))  # [above and below, gamblers, 1]

    @property
    def estimate(self) -> Estimate:
        if not self.samples:
            return Estimate(0, None)
        samples = np.concatenate(self._taken)
        return Estimate(float(samples.mean()), (self._least(samples), -self._least(-samples)))

    def add(self, samples: Floats, stopping: bool = True) -> int:
        gains = [self._log_gains(sign * samples, sign * self._par) for sign in (1, -1)]
        log_wealth = self._log_wealth + np.cumsum(gains, axis=-1)
        above, below = _pooled(log_wealth) >= _SURE
        decided = above | below
        last = int(decided.argmax()) if stopping and decided.any() else len(samples) - 1
        self._taken.append(samples[: last + 1])
        self.samples, self._log_wealth = self.samples + last + 1, log_wealth[..., last : last + 1]
        self.verdict = "better" if above[last] else "worse" if below[last] else "undecided"
        return last + 1

    def _log_gains(self, samples: Floats, mean: float) -> Floats:
        """Return [gamblers, samples]: the log of each one's growth, betting on more than `mean`."""
        # Taking luck out can move a sample past the bound, which then costs no more than all.
        returns = np.maximum((samples - mean) / (self._swing + abs(mean)), -1)
        gains: Floats = np.log1p(_STAKES[:, None] * returns)
        return gains

    def _least(self, samples: Floats) -> float:
        """Find the lowest mean that the bets on more have not ruled out."""
        from scipy.optimize import brentq

        def excess(mean: float) -> float:
            gains = self._log_gains(samples, mean).sum(axis=1, keepdims=True)
            return float(_pooled(gains).item() - _SURE)

        bound = self._swing
        if excess(-bound) <= 0 or excess(bound) >= 0:
            return -bound
        return float(brentq(excess, -bound, bound, xtol=1e-6))


def _pooled(log_wealth: Floats) -> Floats:
    """Add up the gamblers' wealth, given as logs [..., gamblers, samples]."""
    richest = log_wealth.max(axis=-2)
    pooled: Floats = richest + np.log(_SHARES @ np.exp(log_wealth - richest[..., None, :]))
    return pooled
