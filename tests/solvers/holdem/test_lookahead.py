from itertools import product

import numpy as np
import pytest

from solvers.evaluator import strength
from solvers.holdem.betting import Menu, Spot
from solvers.holdem.boards import Board
from solvers.holdem.hands import HANDS, MASKS
from solvers.holdem.lookahead import Effort, Gadget, look_ahead
from solvers.holdem.multiway import equities_of

pytestmark = pytest.mark.slow

RIVER = Board((44, 25, 6, 3, 22))
EFFORT = Effort(Menu(((0.5, 1), (1,))), 300)
START = Spot(100, 400, 10)


def test_the_gadget_holds_hands_to_their_values_even_if_they_were_not_expected():
    """Player 0 is believed to have only weak hands, but may have checked any."""
    everything = np.ones((2, len(RIVER.hands)), np.float32)
    whole, checked = look_ahead(RIVER, START, everything, EFFORT), START.after(0)
    carried, believed = whole.worth(checked, 0), whole.ranges(checked).copy()
    believed[0, len(carried) // 2 :] = 0

    def gained(gadget):
        again = look_ahead(RIVER, checked, believed, EFFORT, gadget=gadget)
        return np.maximum(again.worth(checked, 0) - carried, 0).mean()

    assert gained(Gadget(0, carried)) < gained(None) / 4


@pytest.mark.parametrize("bet", [10, 37, 399, 400])
def test_the_bet_that_was_seen_is_in_the_tree(bet):
    ranges = np.ones((2, len(RIVER.hands)), np.float32)
    solved = look_ahead(RIVER, START, ranges, EFFORT._replace(iterations=40), seen=[bet])
    folds, calls, *_ = solved.choices(START.after(bet)).values()
    assert (calls[0], folds[-1]) == pytest.approx((0, 0), abs=0.02)
    assert START.after(bet).after(bet) in solved.nodes


def test_a_small_raise_takes_the_place_of_a_raise_and_not_of_the_fold():
    raised, ranges = START.after(50)._replace(line=()), np.ones((2, len(RIVER.hands)), np.float32)
    solved = look_ahead(RIVER, raised, ranges, EFFORT._replace(iterations=1), seen=[100])
    assert [spot.line for spot in solved.choices(raised)] == [(-1,), (50,), (400,), (100,)]


def test_equity_against_two_ranges_is_that_of_every_pairing():
    hands, best = RIVER.hands, lambda hand: strength(MASKS[hand] | RIVER.mask)
    first, second = hands[[100, 500, 900]], hands[[300, 700]]
    ranges = np.zeros((2, HANDS))
    ranges[0, first] = ranges[1, second] = 1
    equities = equities_of(RIVER.cards, ranges)
    for hand in hands[[0, 200, 400, 600, 800, 1000]]:
        wins = [best(hand) > max(map(best, rivals)) for rivals in product(first, second)]
        assert equities[hand] == pytest.approx(np.mean(wins))
