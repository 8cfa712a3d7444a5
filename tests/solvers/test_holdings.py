from itertools import combinations
from random import Random

import numpy as np
import pytest
from phevaluator import evaluate_cards

from solvers.holdings import (
    best_obtainable_categories,
    best_obtainable_category,
    shares_ahead,
    shares_ahead_and_behind,
)

# The worst of phevaluator's classes in each category, from a pair up. Lower is better.
CATEGORY_ENDS = (6185, 3325, 2467, 1609, 1599, 322, 166, 10)


def spots():
    rng = Random(0)
    for shown in (3, 4, 5) * 8:
        cards = rng.sample(range(52), 2 + shown)
        yield cards[:2], cards[2:], [card for card in range(52) if card not in cards]


def test_shares_ahead_and_behind_are_those_of_phevaluator():
    for hole, board, unseen in spots():
        ours = evaluate_cards(*hole, *board)
        theirs = np.array([evaluate_cards(*each, *board) for each in combinations(unseen, 2)])
        shares = shares_ahead_and_behind(np.array(hole), np.array(board))
        assert shares == pytest.approx((np.mean(theirs < ours), np.mean(theirs > ours)))


def test_the_best_obtainable_hand_is_that_of_phevaluator():
    for hole, board, unseen in spots():
        runouts = combinations(unseen, 5 - len(board))
        best = min(evaluate_cards(*hole, *board, *runout) for runout in runouts)
        category = best_obtainable_category(np.array(hole), np.array(board))
        assert category == sum(best <= end for end in CATEGORY_ENDS)


@pytest.mark.parametrize("board", [[], [0, 21, 50], [8, 12, 17], [4, 8, 45, 49], [0, 4, 8, 9, 10]])
def test_all_holes_at_once_fare_as_each_does_alone(board):
    holes = np.array([*combinations(sorted(set(range(52)) - {*board}), 2)])
    board = np.array(board, np.int64)
    ahead = [shares_ahead_and_behind(hole, board)[0] for hole in holes]
    assert shares_ahead(holes, board).tolist() == ahead
    best = [best_obtainable_category(hole, board) for hole in holes]
    assert best_obtainable_categories(holes, board).tolist() == best
