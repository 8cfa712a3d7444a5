"""Simulations with a known mean, and luck with heavy, lopsided tails."""

import numpy as np
import pytest

from arena.analysis.leaderboards.estimates import Estimate
from arena.engine.luck.fitting import Fit

TRUTH, TRIALS = 0.1, 2000


def simulate(rng, deals):
    terms = rng.exponential(1, (TRIALS, 2, 4, deals)) - 1
    skill = rng.standard_t(4, (TRIALS, deals)) / 2
    bent = terms[:, 1, 2] ** 2 - 1  # mean zero too, but no straight line in the term fits it
    return TRUTH + skill + terms[:, 0, :2].sum(axis=1) + 3 * terms[:, 0, 3] + bent / 4, terms


@pytest.mark.parametrize("folds", [1, 5])
def test_it_is_unbiased_and_its_intervals_cover(folds):
    rng, fit = np.random.default_rng(0), Fit()
    runs = [simulate(rng, deals) for deals in (23, 27, 50, 100)]
    real = np.hstack([results for results, _ in runs])
    adjusted = real - np.hstack([fit.luck(results, terms, folds) for results, terms in runs])
    means = adjusted.mean(axis=1)
    assert abs(means.mean() - TRUTH) < 3 * means.std() / TRIALS**0.5
    assert means.var() < real.mean(axis=1).var() / 3
    intervals = [Estimate.of(row.mean(), row.var() / 200, 200).ci95 for row in adjusted]
    assert np.mean([low < TRUTH < high for low, high in intervals]) == pytest.approx(0.95, abs=0.02)


def test_fitting_to_the_same_deals_would_be_biased_in_that_simulation():
    results, terms = simulate(np.random.default_rng(0), 33)
    means = [
        np.linalg.lstsq(np.vstack([np.ones(33), *rows]).T, won, rcond=None)[0][0]
        for won, rows in zip(results, terms, strict=True)
    ]
    cross_fitted = (results - Fit().luck(results, terms)).mean(axis=1)
    error = 3 * np.std(means) / TRIALS**0.5
    assert abs(np.mean(means) - TRUTH) > error > abs(cross_fitted.mean() - TRUTH)


def test_a_result_has_no_say_in_its_own_luck():
    results, terms = simulate(np.random.default_rng(0), 50)
    luck = Fit().luck(results, terms)
    results[:, 7] += 100
    changed = Fit().luck(results, terms)
    assert changed[:, 7] == pytest.approx(luck[:, 7])
    assert changed[:, 49] != pytest.approx(luck[:, 49])
