import numpy as np
import pytest

from solvers.cfr import solve
from solvers.leduc import LEDUC, Spot
from solvers.leduc_situations import (
    exact_values,
    leaf_values,
    on_a_king,
    random_situations,
    situations_of,
    zero_sum,
)
from solvers.tree import build

SITUATIONS = random_situations(50, np.random.default_rng(0))


@pytest.mark.slow
def test_known_cards_have_the_values_that_follow_by_hand():
    """On a king, a jack loses its half of the pot to a queen, and only a king would do better."""
    ranges = np.array([[[1.0, 0, 0], [0, 1, 0]]])
    (values,) = exact_values(situations_of(np.array([2]), ranges, np.array([6])))
    assert values[[0, 4]] == pytest.approx([-3, 3], abs=0.01)
    assert values[2] > 2.99


def test_the_zero_sum_layer_leaves_the_truth_and_removes_a_shared_error():
    truth = exact_values(SITUATIONS)
    assert zero_sum(truth, SITUATIONS) == pytest.approx(truth, abs=0.01)
    assert zero_sum(truth + 1, SITUATIONS) == pytest.approx(truth, abs=0.01)
    assert abs(truth.sum(axis=1)).max() > 1  # so a plain sum would not do


def test_a_situation_is_worth_the_same_on_a_king():
    renamed, places = on_a_king(SITUATIONS)
    assert renamed[:, 2].all()
    back = np.take_along_axis(exact_values(renamed), places, axis=1)
    assert back == pytest.approx(exact_values(SITUATIONS), abs=0.05)


def test_leaf_values_are_the_counterfactual_values_of_the_tree_below():
    spot, reach = Spot("rc/", 1), np.array([[0.2, 0.7, 0.4], [0.5, 0.1, 0.3]])
    below = solve(build(spot, LEDUC.describe)[0], LEDUC.matchups, reach, 5000).values[:, 0]
    at_leaf = [leaf_values(exact_values, [spot])(player, reach[:, None])[0] for player in range(2)]
    assert np.array(at_leaf) == pytest.approx(below, abs=1e-3)
