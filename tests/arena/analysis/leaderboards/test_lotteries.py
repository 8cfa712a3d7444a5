"""OpenSpiel's iterated maximal lotteries are the oracle."""

from itertools import groupby

import numpy as np
import pytest

from arena.analysis.leaderboards.lotteries import tiers_of

ROCK_PAPER_SCISSORS = np.array([[0, -1, 3], [1, 0, -2], [-3, 2, 0]], float)


def fields(count, ties):
    """Leads with circles at every level. With `ties`, many are zero or alike."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        bots = rng.integers(2, 9)
        upper = np.triu(
            rng.integers(-1, 3, (bots, bots)) if ties else rng.normal(0.5, 1, (bots, bots)), 1
        )
        order = rng.permutation(bots)
        yield (upper - upper.T)[np.ix_(order, order)].astype(float), rng


def with_entry(leads, row):
    return np.block([[leads, -row[:, None]], [row, 0]])


def without(tiers, entry):
    return [rest for tier in tiers if (rest := [bot for bot in tier if bot != entry])]


@pytest.mark.slow
def test_it_agrees_with_openspiel():
    from open_spiel.python.voting.base import PreferenceProfile
    from open_spiel.python.voting.maximal_lotteries import MaximalLotteriesVoting

    sizes = set()
    for leads, _ in fields(40, ties=False):
        votes = (leads * 100_000).round().astype(int)
        profile = PreferenceProfile(alternatives=list(range(len(votes))))
        for bot, other in zip(*np.nonzero(votes > 0), strict=True):
            profile.add_vote([int(bot), int(other)], int(votes[bot, other]))
        outcome = MaximalLotteriesVoting(zero_tolerance=1e-4).run_election(profile)
        # A score is the number of lower tiers, plus the bot's share of its own.
        level = dict(zip(outcome.ranking, np.floor(np.array(outcome.scores) - 1e-5), strict=True))
        expected = [list(tier) for _, tier in groupby(outcome.ranking, level.get)]
        assert tiers_of(votes.astype(float)) == expected
        sizes |= set(map(len, expected))
    assert {1, 3, 5} <= sizes


def test_a_circle_is_one_tier_in_the_order_of_its_shares():
    assert tiers_of(ROCK_PAPER_SCISSORS) == [[1, 0, 2]]  # 3, 2 and 1 in 6


def test_without_a_circle_each_bot_beats_all_below_it_by_however_little():
    rng = np.random.default_rng(1)
    upper, order = np.triu(10 ** rng.uniform(-6, 5, (60, 60)), 1), rng.permutation(60)
    assert tiers_of((upper - upper.T)[np.ix_(order, order)]) == np.argsort(order)[:, None].tolist()


def test_bots_that_tie_share_a_tier():
    assert tiers_of(np.zeros((3, 3))) == [[0, 1, 2]]
    assert tiers_of(np.array([[0, 0, 1], [0, 0, 2], [-1, -2, 0.0]])) == [[0, 1], [2]]


@pytest.mark.parametrize("ties", [False, True])
def test_a_bot_that_beats_all_others_comes_first_and_moves_nobody(ties):
    for leads, rng in fields(25, ties):
        joined = with_entry(leads, rng.uniform(1e-6, 1e-3, len(leads)))
        assert without(tiers_of(joined), len(leads)) == tiers_of(leads)
        assert tiers_of(joined)[0] == [len(leads)]


@pytest.mark.parametrize("ties", [False, True])
def test_a_copy_changes_nothing_in_the_whole_order(ties):
    for leads, rng in fields(25, ties):
        original = rng.integers(len(leads))
        tiers = tiers_of(with_entry(leads, leads[original]))
        assert without(tiers, len(leads)) == tiers_of(leads)
        assert any({original, len(leads)} <= set(tier) for tier in tiers)


@pytest.mark.parametrize("ties", [False, True])
def test_a_feeder_changes_nothing_in_the_whole_order(ties):
    for leads, rng in fields(25, ties):
        joined = with_entry(leads, -(10 ** rng.uniform(-2, 6, len(leads))))
        assert tiers_of(joined) == [*tiers_of(leads), [len(leads)]]


@pytest.mark.parametrize("ties", [False, True])
def test_no_entry_changes_the_tiers_above_its_own(ties):
    for leads, rng in fields(25, ties):
        tiers = tiers_of(with_entry(leads, rng.normal(-1, 1.5, len(leads))))
        above = next(place for place, tier in enumerate(tiers) if len(leads) in tier)
        assert tiers[:above] == tiers_of(leads)[:above]
