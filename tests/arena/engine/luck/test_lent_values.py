from random import Random

import numpy as np
import pytest

from arena import run_tournament
from arena.engine.luck.fitting import Fit
from arena.engine.luck.terms import AIVAT, unpack_terms
from arena.engine.matches.job import shuffled_run
from arena.odds import equity
from tests.support.bots import write
from tests.support.commands import by_label, notes_of, sql
from tests.support.matches import standard_scores, table_run

pytestmark = pytest.mark.slow

LENDER = """
import numpy as np
from arena import *

class Lender(Bot):
    '''Calls more often with an ace, and plays on only until the flop.'''

    def act(self, view):
        return CALL

    def strategy(self, view, holes):
        if view.board or not view.can_raise:
            return {{FOLD: 1}}
        bold = np.array([0.9 if "A" in first + second else 0.3 for first, second in holes])
        return {{FOLD: 1 - bold, raise_to(view.pot_raise()): bold}}

    def values(self, view, holes):
        assert view.hole == () and view.opponents == 1 and len(holes) == 1326
        push, each = raise_to(view.pot_raise()), np.ones(len(holes))
        aces = np.array([(first + second).count("A") for first, second in holes])
        return {values}
"""
HONEST = "{FOLD: -view.bets[view.position] * each, push: -push.amount * each}"


def lender(values):
    return write("lender.py", LENDER.format(values=values))


def test_honest_values_take_out_the_luck_of_the_draws():
    run = table_run([lender(HONEST), "caller"], 40, aivat=[0], rotations=1)
    won, luck = run.won()[0], 1000 * run.terms()[0, 0, -1]
    assert (won - luck).std() < won.std() / 4


def test_lies_have_mean_zero_however_large():
    lies = "{FOLD: -1e300 * each, push: 1e300 * (1 - aces)}"
    luck = table_run([lender(lies), "caller"], 200, aivat=[0], rotations=1).terms()[0, 0, -1:]
    assert 0.5 < abs(luck).max() <= 2
    assert abs(standard_scores(luck)) < 3


def test_every_kind_of_seat_lends_the_same():
    bots, options = [lender(HONEST), "caller"], {"hands": 6, "seed": 1, "workers": 1, "aivat": True}
    terms = []
    for isolation in ("none", "process"):
        board = run_tournament(bots, isolation=isolation, db=isolation, **options)
        assert not by_label(board)["lender"].fault_counts
        terms.append(sql("SELECT luck_terms FROM match_seats", db=isolation))
    assert terms[0] == terms[1]
    assert any(unpack_terms(packed, 3)[-1].all() for (packed,) in terms[0])


def test_a_bot_is_asked_only_when_one_opponent_is_left():
    run = table_run([lender(HONEST), "caller", "caller"], 6, aivat=[0], rotations=1)
    assert not run.terms()[0, 0, -1].any()
    assert run.won()[0].min() < -10  # it raised, which a fault would have kept it from


def test_a_bot_may_have_no_values_or_keep_something_else_under_the_name():
    table = LENDER.format(values="None").partition("    def values")[0]
    table += "    def __init__(self):\n        self.values = {}\n"
    bots = [lender("None"), write("table.py", table)]
    run_tournament(bots, hands=4, seed=1, aivat=True, workers=1, isolation="none")
    assert sql("SELECT count(*) FROM faults") == [(0,)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("[1]", "not a dictionary"),
        ("{FOLD: each, push: [1, 2]}", "not 1326 numbers"),
        ("{FOLD: each, push: 'lots'}", "gave the values 'lots'"),
        ("{FOLD: each * np.nan, push: each}", "gave a value of nan for FOLD"),
        ("{FOLD: each}", "gave no values for raise_to("),
    ],
)
def test_bad_values_are_a_fault(values, message):
    bots = [lender(values), "caller"]
    board = run_tournament(bots, hands=2, seed=1, aivat=True, workers=1, isolation="none")
    assert by_label(board)["lender"].fault_counts.keys() == {"illegal"}
    assert message in notes_of("faults", "lender")[0]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_fit_that_starts_from_aivat_leaves_only_the_luck_of_the_rivals_cards(seat):
    run = table_run(["caller", "caller"], 30, aivat=[seat], rotations=1)
    won, terms = run.won()[:1] / 1000, run.terms()
    (left,) = 1000 * (won - Fit(from_aivat=True).luck(won, terms, folds=1))  # nothing is learnt
    deals = enumerate(shuffled_run("7", "holdem", 2, range(30)))
    rivals = [equity(deal.holes[(1 - seat - number) % 2], rng=Random(0)) for number, deal in deals]
    expected = (1 if seat else -1) * 10 * (2 * np.array(rivals) - 1)
    assert np.corrcoef(left, expected)[0, 1] > 0.8
    assert abs(left - expected).max() < 3  # of the 10 chips at stake, by sampling
    assert AIVAT[-1] == terms.shape[2] - 1  # the term of the lent values
