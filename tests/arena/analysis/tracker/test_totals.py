import numpy as np

from arena.analysis.tracker.totals import Samples, Totals


def test_totals_survive_the_growth_of_their_table():
    rng = np.random.default_rng(1)
    keys, values = rng.integers(20_000, size=(50, 1000)), rng.random((50, 1000))
    totals = Totals(1)
    for batch in zip(keys * 2**30, values, strict=True):
        totals.add(*batch)
    found, (sums,) = totals.take()
    assert np.array_equal(found, np.unique(keys) * 2**30)
    assert np.allclose(sums, np.bincount(keys.ravel(), values.ravel())[np.unique(keys)])


def test_intervals_cover_the_mean_although_each_deal_is_played_many_times():
    rng, trials, deals = np.random.default_rng(2), 2000, 300
    keys, deal = np.divmod(np.arange(trials * deals), deals)
    luck = rng.standard_t(3, len(keys))
    samples = Samples()
    for _ in range(8):
        played = rng.random(len(keys)) < 0.5
        samples.add(keys[played], deal[played], (1 + luck + rng.normal(size=len(keys)))[played])
    _, times, total, margin = samples.means()
    assert 0.93 < np.mean(abs(total / times - 1) < margin) < 0.97
