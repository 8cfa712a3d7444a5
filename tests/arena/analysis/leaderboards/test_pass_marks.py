import numpy as np
import pytest

from arena.analysis.leaderboards.sequences import BettingSequence
from benchmarks.grading import normal, simulated, stacked


@pytest.mark.slow
@pytest.mark.parametrize("match_deals", [None, 200])
def test_a_bot_at_the_pass_mark_seldom_passes_however_rarely_it_loses(match_deals):
    """The interval of a comparison, held against the mark, gives 17% and 8% here."""
    rng = np.random.default_rng(1)
    runs = 1000 if match_deals else 100
    verdicts = simulated(stacked(1 / 500, 2), rng, runs, match_deals=match_deals)
    assert verdicts["undecided"] >= 0.95 * runs
    assert simulated(normal, rng, 10, 50, match_deals) == {"better": 10}
    assert simulated(normal, rng, 10, -50, match_deals) == {"worse": 10}


def test_steady_wins_pass_no_sooner_than_a_hidden_loss_would_have_shown():
    """A bot at par may win 1 on 99 deals in 100, and lose 99 on the other."""
    sequence = BettingSequence(bound=99, par=0)
    taken = sequence.add(np.ones(2000))
    assert sequence.verdict == "better"
    assert 0.001 < 0.99**taken < 0.025


@pytest.mark.parametrize("par", [-30, 25])
def test_the_verdict_comes_just_as_the_interval_clears_par_however_samples_are_cut(par):
    samples = np.random.default_rng(1).uniform(-100, 100, 500)
    whole, cut = BettingSequence(200, par), BettingSequence(200, par)
    taken = whole.add(samples)
    for part in np.array_split(samples[: taken - 1], 3):
        cut.add(part)
    assert cut.verdict == "undecided"
    assert cut.estimate.ci95[0] < par < cut.estimate.ci95[1]
    cut.add(samples[taken - 1 :])
    low, high = whole.estimate.ci95
    assert (cut.verdict, cut.estimate) == (whole.verdict, whole.estimate)
    assert (whole.verdict, low > par, high < par) == (
        ("better", True, False) if par < 0 else ("worse", False, True)
    )
