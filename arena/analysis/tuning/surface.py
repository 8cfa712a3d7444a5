"""How winnings depend on the options: a Gaussian process, fitted to every round so far.

A candidate's own hands say little. Its neighbours' hands say more, since close settings win alike.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve

from arena.analysis.leaderboards.estimates import Floats
from arena.analysis.tuning.plan import Setting
from arena.options.tuning import Parameter

REACHES = (0.125, 0.25, 0.5, 1, 2)  # over which winnings stay alike, in whole ranges
HEIGHTS = (0.01, 0.1, 1, 10, 100)  # their variance, in that of the results
SEPARATE = 0.7  # the share of it that the options explain one by one
DISTRUST = 0.1  # the share by which a round may understate a candidate's variance
ANY_LEVEL = 1e4  # a variance so large that a round says nothing of its candidates' mean


class Round(NamedTuple):
    """How some candidates did on the same deals, in bb/100 above their mean."""

    settings: list[Setting]
    means: Floats
    covariance: Floats  # of the means. Those that played alike have the same errors

    @classmethod
    def of(cls, settings: list[Setting], rates: Floats, swing: float) -> "Round":
        """Sum up `rates` [candidates, deals], allowing for one `swing` that did not happen."""
        rates, deals = rates - rates.mean(axis=0), rates.shape[1]
        covariance = np.atleast_2d(np.cov(rates)) / deals
        unseen = DISTRUST * covariance.diagonal() + (swing / deals) ** 2
        return cls(settings, rates.mean(axis=1), covariance + np.diag(unseen))


class Surface:
    """The estimated winnings of any setting. Only their differences mean anything."""

    def __init__(self, parameters: Sequence[Parameter], rounds: Sequence[Round]) -> None:
        self._parameters = parameters
        self._played = [setting for each in rounds for setting in each.settings]
        results = np.concatenate([each.means for each in rounds])
        noise = block_diag(*(x.covariance + ANY_LEVEL * x.covariance.trace() for x in rounds))
        distances, best = self.distances(self._played, self._played), -np.inf
        likeness = {reach: _likeness(distances / reach) for reach in REACHES}
        for reach, height in product(REACHES, np.multiply(HEIGHTS, results.var() or 1)):
            factor = cho_factor(height * likeness[reach] + noise)
            weights = cho_solve(factor, results)
            if (likelihood := -results @ weights / 2 - np.log(factor[0].diagonal()).sum()) > best:
                best, self._reach, self._height = likelihood, reach, height
                self._factor, self._weights = factor, weights

    def means(self, settings: Sequence[Setting]) -> Floats:
        """Estimate the settings' winnings, without the digits that could break a tie by chance."""
        means: Floats = self._prior(settings, self._played) @ self._weights
        return means.round(8)

    def leads(self, settings: Sequence[Setting], over: Setting) -> tuple[Floats, Floats]:
        """Estimate how much more each setting wins than another, with the covariance of that."""
        both = [*settings, over]
        to_played = self._prior(both, self._played)
        covariance = self._prior(both, both) - to_played @ cho_solve(self._factor, to_played.T)
        less_the_last = np.c_[np.eye(len(settings)), -np.ones(len(settings))]
        means = self.means(both)
        return means[:-1] - means[-1], less_the_last @ covariance @ less_the_last.T

    def distances(self, these: Sequence[Setting], those: Sequence[Setting]) -> Floats:
        """Return [these, those, parameters] in whole ranges. Any two choices are one apart."""
        by_parameter = []
        for number, each in enumerate(self._parameters):
            a, b = ([each.place_of(x[number]) for x in settings] for settings in (these, those))
            apart = np.abs(np.subtract.outer(a, b))
            by_parameter.append(np.sign(apart) if each.choices else apart / (each.high - each.low))
        return np.stack(by_parameter, axis=-1).astype(float)

    def _prior(self, these: Sequence[Setting], those: Sequence[Setting]) -> Floats:
        prior: Floats = self._height * _likeness(self.distances(these, those) / self._reach)
        return prior


def _likeness(distances: Floats) -> Floats:
    """Correlate settings by Matérn 5/2 kernels: one for each option, and one for all together."""

    def matern(distance: Floats) -> Floats:
        scaled = 5**0.5 * distance
        return (1 + scaled + scaled**2 / 3) * np.exp(-scaled)

    together = matern(np.linalg.norm(distances, axis=-1))
    likeness: Floats = SEPARATE * matern(distances).mean(axis=-1) + (1 - SEPARATE) * together
    return likeness
