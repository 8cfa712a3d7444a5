"""Simulations with known strengths, heavy tails, and luck that rotations and tables share."""

import numpy as np
import pytest
from scipy import stats

from arena.analysis.leaderboards.runoff import run_off
from arena.analysis.leaderboards.tally import Tally
from arena.tournaments.tables import round_robin


def simulate(rng, strengths, tables, deals, noise=1.0):
    tally = Tally(dict(enumerate(tables)), len(strengths))
    for _ in range(2):
        suits_the_bot = 3 * rng.standard_t(4, (len(strengths), deals // 2))  # at all its tables
        run = {}
        for key, table in enumerate(tables):
            members, seats = list(table), len(table)
            luck = suits_the_bot[members] + rng.standard_t(4, (seats, deals // 2))
            form = strengths[members, None] + noise * luck
            run[key] = seats * (form - (form.sum(axis=0) - form) / (seats - 1))
        tally.add_run(run)
    return tally


def against_an_even_field(strengths):
    return strengths - (strengths.sum() - strengths) / (len(strengths) - 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tables", "corrected"),
    [
        (round_robin(5, 2), False),
        (round_robin(5, 3), False),
        ([(0, 1, 2), (0, 1, 3), (0, 1, 2), (2, 3, 4)], True),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(tables, corrected):
    rng, strengths = np.random.default_rng(0), np.array([2.0, 1.0, 0.5, 0.0, -3.0])
    truth = against_an_even_field(strengths)
    seats = len(tables[0])
    margin = (strengths[0] - strengths[1]) * seats / (seats - 1)
    covered = []
    for _ in range(1000):
        tally = simulate(rng, strengths, tables, deals=100)
        rates = tally.rates(corrected)
        estimates = (rates.of(0), rates.of(4), rates.lead(1, 2), tally.margin(0, 1))
        truths = (truth[0], truth[4], truth[1] - truth[2], margin)
        covered.append([e.ci95[0] < t < e.ci95[1] for e, t in zip(estimates, truths, strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.022)


def test_one_table_gives_students_interval():
    won = np.random.default_rng(1).normal(3, 10, 25)
    tally = Tally({0: (0, 1)}, 2)
    tally.add_run({0: np.array([won[:10], -won[:10]])})
    tally.add_run({0: np.array([won[10:], -won[10:]])})
    expected = tuple(stats.ttest_1samp(won / 2, 0).confidence_interval())
    assert tally.rates(False).of(0).ci95 == pytest.approx(expected)
    assert tally.margin(0, 1, scale=0.5).ci95 == pytest.approx(expected)
    assert tally.margin(1, 0).mean == pytest.approx(-won.mean())


def test_the_correction_recovers_strengths_that_raw_winnings_misrank():
    strengths = np.array([10.0, 9.0, 8.0, 0.0, -10.0, -20.0])
    tables = [(0, 1, 2)] * 3 + [(3, 4, 5)] * 3 + [(2, 3, 4)]
    tally = simulate(np.random.default_rng(0), strengths, tables, deals=10, noise=0)
    assert not tally.exposure(tally.tables).is_even
    assert tally.rates(corrected=False).means.argmax() == 3
    assert tally.rates(corrected=True).means == pytest.approx(against_an_even_field(strengths))


def test_the_correction_changes_nothing_in_a_full_round_robin():
    tally = simulate(np.random.default_rng(0), np.arange(5.0), round_robin(5, 3), deals=50)
    assert tally.exposure(tally.tables).is_even
    plain, corrected = tally.rates(False), tally.rates(True)
    assert corrected.means == pytest.approx(plain.means)
    assert corrected.squared_errors == pytest.approx(plain.squared_errors)


def test_run_off_sees_through_farming():
    solid, farmer, middling, fish = range(4)
    wins = {
        (solid, farmer): 10,
        (solid, middling): 10,
        (solid, fish): 10,
        (farmer, middling): -5,
        (farmer, fish): 500,
        (middling, fish): 20,
    }
    tally = Tally(dict(enumerate(wins)), 4)
    tally.add_run({key: np.array([[won], [-won]]) for key, won in enumerate(wins.values())})
    by_total = list(np.argsort(-tally.rates(False).means))
    assert by_total == [farmer, solid, middling, fish]
    assert run_off(tally, by_total) == [solid, middling, farmer, fish]


def test_run_off_keeps_the_last_count_when_no_table_is_left():
    tally = simulate(np.random.default_rng(0), np.array([1.0, 3.0, 2.0]), [(0, 1, 2)], 2, noise=0)
    assert run_off(tally, [1, 2, 0]) == [1, 2, 0]


@pytest.mark.slow
def test_run_off_does_not_recount_a_large_field_from_a_handful_of_tables():
    rng, tables = np.random.default_rng(0), round_robin(30, 6)
    strengths = np.array([2.5, *np.linspace(1, -1, 29)])
    tops = []
    for _ in range(20):
        tally = simulate(rng, strengths, tables, deals=200)
        ranking = list(np.argsort(-tally.rates(corrected=True).means))
        tops.append(run_off(tally, ranking)[0] == ranking[0])
    assert sum(tops) >= 19
