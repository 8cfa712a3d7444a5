from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from arena.games.cards import CARD_NUMBERS, split_cards
from solvers.equity import equities_against_random, equity_against_random
from solvers.variants import HOLDEM


def numbers(text):
    return np.array([CARD_NUMBERS[card] for card in split_cards(text)], np.int64)


@pytest.mark.parametrize(("hole", "known"), [("AsAd", 0.8520), ("7c2d", 0.3458), ("AsKs", 0.6704)])
def test_well_known_preflop_equities(hole, known):
    sampled = equity_against_random(numbers(hole), numbers(""), 1, 400_000, 1, *HOLDEM)
    assert sampled == pytest.approx(known, abs=0.003)


def test_the_turn_agrees_with_counting_every_case():
    hole, board = numbers("Jh9h"), numbers("Th8c2h2s")
    unseen = sorted(set(range(52)) - {*hole, *board})
    shares = []
    for river in unseen:
        runout = [*board.tolist(), river]
        mine = evaluate_cards(*hole.tolist(), *runout)
        others = combinations([card for card in unseen if card != river], 2)
        shares += [(1 + np.sign(evaluate_cards(*other, *runout) - mine)) / 2 for other in others]
    sampled = equity_against_random(hole, board, 1, 400_000, 1, *HOLDEM)
    assert sampled == pytest.approx(np.mean(shares), abs=0.003)


def test_a_board_that_plays_is_split_among_everyone():
    assert equity_against_random(numbers("2c3d"), numbers("AsKsQsJsTs"), 3, 100, 1, *HOLDEM) == 0.25


@pytest.mark.parametrize("board", ["Ks9d2c", "Th8h2h", "5c5d5h5s", "AhJh7h3h", "Qs9s4s4dAc"])
@pytest.mark.parametrize("opponents", [1, 4])
def test_all_holes_at_once_get_the_very_samples_of_each_alone(board, opponents):
    board = numbers(board)
    holes = np.array([*combinations(sorted(set(range(52)) - {*board}), 2)])
    seeds = np.arange(len(holes)) ** 3
    alone = [
        equity_against_random(hole, board, opponents, 40, seed, *HOLDEM)
        for hole, seed in zip(holes, seeds, strict=True)
    ]
    assert equities_against_random(holes, board, opponents, 40, seeds).tolist() == alone
