"""Seeded simulations of a comparison that looks after every deal."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from arena.analysis.leaderboards.lead import TYPICAL_DEALS, TYPICAL_MATCHES, Lead
from arena.analysis.leaderboards.sequences import ConfidenceSequence
from arena.games.rules import Rules

SWING = 50  # big blinds, as heads-up with stacks of 100


def close_versions(rng, size):
    """Mostly nothing, since both play most deals alike."""
    return (rng.random(size) < 0.1) * np.clip(rng.standard_t(2, size) * 3, -SWING, SWING)


NOISES = {
    "normal": lambda rng, size: rng.normal(0, 24, size),
    "heavy tails": lambda rng, size: 10 * rng.standard_t(3, size),
    "close versions": close_versions,
    "steals, and is rarely stacked": lambda rng, size: 0.5 - SWING * (rng.random(size) < 0.01),
}


def verdicts(noise, edge, length, trials, margin=0.0, swing=SWING, typical=TYPICAL_DEALS):
    rng, counts = np.random.default_rng(0), Counter()
    for _ in range(trials):
        sequence = ConfidenceSequence(margin, swing, typical)
        sequence.add(edge + noise(rng, length))
        counts[sequence.verdict] += 1 / trials
    return counts


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_equal_bots_get_a_winner_at_most_5_times_in_100(noise):
    assert verdicts(noise, 0, 10_000, 600)["undecided"] >= 0.95


def lead_at(seats):
    return Lead(Rules("holdem", seats, 1000, 5, 10, 0), 0, None)


@pytest.mark.parametrize("seats", [3, 6, 9])
def test_the_same_holds_if_one_deal_can_take_a_stack_in_many_rotations(seats):
    """One bot steals the blinds, and runs into aces from every seat but theirs."""
    rng, winners = np.random.default_rng(0), 0
    for _ in range(1000):
        lead = lead_at(seats)
        lead.sequence.add((seats - 1) * lead.swing * (0.02 - (rng.random(2000) < 0.02)))
        winners += lead.is_settled
    assert winners <= 50


def test_allowing_for_that_costs_no_deals_where_results_scatter_widely():
    lead = lead_at(6)
    samples = lead.swing * np.random.default_rng(0).normal(0.2, 2, 5000)
    unaware = ConfidenceSequence(0, lead.swing, TYPICAL_DEALS)
    assert lead.sequence.add(samples) == unaware.add(samples) < 5000


def test_the_same_holds_for_a_few_whole_matches():
    counts = verdicts(NOISES["normal"], 0, 300, 3000, swing=0.1, typical=TYPICAL_MATCHES)
    assert 0.95 <= counts["undecided"] < 0.99


def test_an_ordinary_interval_would_not_survive_those_looks():
    samples = np.random.default_rng(0).normal(size=(200, 10_000))
    scores = samples.cumsum(axis=1) / np.arange(1, 10_001) ** 0.5
    assert (abs(scores[:, 100:]) > 1.96).any(axis=1).mean() > 0.3


@pytest.mark.slow
@pytest.mark.parametrize("fixed_size", [500, 5000])
@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_it_finds_an_edge_within_four_times_the_hands_of_a_fixed_test(noise, fixed_size):
    deviation = noise(np.random.default_rng(1), 10**6).std()
    edge = (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) * deviation / fixed_size**0.5
    assert verdicts(noise, edge, 4 * fixed_size, 200)["better"] >= 0.8
    assert verdicts(noise, -edge, 4 * fixed_size, 200)["worse"] >= 0.8


def test_within_the_margin_is_said_of_equals_and_not_of_bots_beyond_it():
    assert verdicts(close_versions, 0, 20_000, 200, margin=0.1)["within margin"] > 0.9
    assert verdicts(close_versions, -0.1, 20_000, 200, margin=0.1)["within margin"] <= 0.025


def test_the_verdict_does_not_depend_on_how_the_deals_are_cut():
    samples = np.random.default_rng(0).normal(2, 24, 10_000)
    whole, cut = (ConfidenceSequence(0, SWING, TYPICAL_DEALS) for _ in range(2))
    whole.add(samples)
    for run in np.split(samples, 100):
        if cut.verdict == "undecided":
            cut.add(run)
    assert (cut.verdict, cut.samples) == ("better", whole.samples)
    assert cut.estimate.ci95 == pytest.approx(whole.estimate.ci95)
