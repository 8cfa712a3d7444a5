"""Tables of unequal length, and what is still in doubt."""

import numpy as np
import pytest

from arena.analysis.leaderboards.doubts import Question
from arena.analysis.leaderboards.sequences import ConfidenceSequence
from arena.analysis.leaderboards.tally import Tally, Uneven
from arena.tournaments.rounds import Rounds
from arena.tournaments.settings import Settings
from arena.tournaments.tables import round_robin
from benchmarks.sure import Field, is_wrong, rarely_stacked, simulate

RULES = Settings.new({}).rules


def test_one_table_has_the_interval_of_a_comparison():
    leads = np.random.default_rng(0).normal(30, 900, 700)
    sequence = ConfidenceSequence(0, swing=5000, typical=100)
    sequence.add(leads, stopping=False)
    stopping = Question(RULES, "head-to-head").stopping(2)
    tally = Tally({0: (0, 1)}, 2, uneven=Uneven({0: 700}, stopping))
    tally.add_run({0: 2 * np.array([leads, -leads])})
    assert tally.margin(0, 1, 0.5).ci95 == pytest.approx(sequence.estimate.ci95, rel=1e-3)

    # By winnings the lead is of one rate over the other, which is twice as large.
    stopping = Question(RULES, "winnings").stopping(2)
    tally = Tally({0: (0, 1)}, 2, uneven=Uneven({0: 700}, stopping))
    tally.add_run({0: np.array([leads, -leads]) * 2})
    halved = np.divide(tally.rates(False).lead(0, 1).ci95, 2)
    assert halved == pytest.approx(sequence.estimate.ci95, rel=1e-3)


def test_a_rates_variance_allows_for_short_tables_and_for_the_deals_that_they_share():
    rng, short, long = np.random.default_rng(0), 4000, 20_000
    shared = rng.normal(size=long)
    first, second = shared[:short] + rng.normal(size=short), shared + rng.normal(size=long)
    tally = Tally({0: (0, 1), 1: (0, 2)}, 3, uneven=Uneven({0: short, 1: long}, lambda *_: 0))
    first, second = (2 * np.array([won, -won]) for won in (first, second))
    tally.add_run({0: first, 1: second[:, :short]})
    tally.add_run({1: second[:, short:]})
    rates = tally.rates(False)
    assert rates.means[0] == pytest.approx((first[0].mean() + second[0].mean()) / 4)
    exact = (2 / short + 2 / long + 2 * 1 / long) / 4
    assert rates.squared_errors[0, 0] == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize(("link", "doubts"), [(500, []), (1, [{0}])])
def test_head_to_head_a_circle_is_settled_once_each_of_its_links_is(link, doubts):
    tables = dict(enumerate(round_robin(4, 2)))
    leads = {(0, 1): link, (1, 2): 500, (0, 2): -500, (0, 3): 500, (1, 3): 500, (2, 3): 500}
    question = Question(RULES, "head-to-head")
    tally = Tally(tables, 4, uneven=Uneven(dict.fromkeys(tables, 500), question.stopping(4)))
    tally.add_run({key: np.outer([2, -2], [leads[x]] * 500) for key, x in tables.items()})
    assert question.doubts(tally, "abcd") == doubts


def test_a_table_that_was_left_behind_catches_up_before_the_others_go_on():
    rounds = Rounds([range(50), range(50, 100), range(100, 150)], [1, 2, 3])
    assert rounds.extend_for([{1}])
    assert rounds.extend_for([{1, 2}])
    assert rounds.deals_at == {1: 100, 2: 100, 3: 50}
    assert rounds.extend_for([{1, 2}])
    assert not rounds.extend_for([{1, 2}])


def test_a_bot_that_steals_and_is_rarely_stacked_seldom_beats_its_equal():
    field = Field(np.zeros(2), 500, rarely_stacked, np.array([1, 0.05]))
    assert sum(is_wrong(simulate(field, "winnings", seed), field) for seed in range(100)) <= 5
