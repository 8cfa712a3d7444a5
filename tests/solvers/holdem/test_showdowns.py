"""The kernels against phevaluator and plain loops."""

from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from solvers.holdem.boards import Board
from solvers.holdem.hands import CARDS, CLASS_SIZES, CLASSES, MASKS, number_of
from solvers.holdem.lanes import WIDTH
from solvers.holdem.slots import slots_on, sums_by_hand, sums_by_slot
from solvers.holdem.turns import Turn
from tests.support.ranges import numbers

pytestmark = pytest.mark.slow

RIVERS = ["Ks9d7d2c3h", "Th9h8h2h2c", "AhKhQhJhTh"]
TURNS = ["2c3d8hKs", "Ks9d7d2c", "KsQs9d7d", "Th9h8h2c", "Th9h8h2h", "AhAdAsAc"]


def random_reach(board, rows=WIDTH + 3):
    return np.random.default_rng(1).random((rows, len(board.hands)), np.float32) ** 4


def can_meet(board):
    return MASKS[board.hands, None] & MASKS[board.hands] == 0


def signs_on(cards, hands):
    ranks = np.array([-evaluate_cards(*cards, *hole) for hole in CARDS[hands].tolist()])
    return np.sign(ranks[:, None] - ranks)


def edge(cards, ours, theirs):
    rest = {*range(52)} - {*cards, *ours, *theirs}
    boards = [(*cards, *more) for more in combinations(rest, 5 - len(cards))]
    return np.mean(
        [np.sign(evaluate_cards(*x, *theirs) - evaluate_cards(*x, *ours)) for x in boards]
    )


def test_hands_have_their_numbers_and_their_cells():
    assert [number_of(low, high) for high, low in CARDS.tolist()] == [*range(1326)]
    cells = [CLASSES[number_of(*numbers(hand))] for hand in ("AsAh", "AsKs", "AsKh", "2c2d")]
    assert cells == [0, 1, 13, 168]
    assert CLASS_SIZES[cells].tolist() == [6, 4, 12, 6]


@pytest.mark.parametrize("cards", RIVERS)
def test_on_the_river(cards):
    board = Board(numbers(cards))
    signs, reach = signs_on(board.cards, board.hands), random_reach(board)
    assert np.array_equal(board.standings[0], (signs + 1).sum(axis=1))
    np.testing.assert_allclose(board.met(reach), reach @ can_meet(board), atol=2e-3)
    np.testing.assert_allclose(board.shown(reach), reach @ (signs * can_meet(board)).T, atol=2e-3)


@pytest.mark.parametrize("board", [Board(numbers("Ks9d7d2c3h")), Turn(numbers("Ks9d7d2c"))])
def test_only_the_given_nodes_are_set_and_each_has_its_stake(board):
    reach, nodes = random_reach(board, 40), np.arange(39, 0, -2)
    stakes = np.linspace(-3, 5, len(nodes))
    for kernel, for_all in ((board.meet, board.met), (board.show, board.shown)):
        kernel(reach, nodes, stakes, values := np.zeros_like(reach))
        np.testing.assert_allclose(values[nodes], for_all(reach)[nodes] * stakes[:, None], 1e-5)
        assert not values[::2].any()


@pytest.mark.parametrize("cards", ["Ks9d7d", "Th9h8h2c"])
def test_edges_with_cards_to_come(cards):
    board = Board(numbers(cards))
    for ours, theirs in np.random.default_rng(2).integers(len(board.hands), size=(30, 2)):
        holes = CARDS[board.hands[[ours, theirs]]].tolist()
        expected = edge(board.cards, *holes) if {*holes[0]}.isdisjoint(holes[1]) else 0
        assert board.edges[ours, theirs] == pytest.approx(expected, abs=1e-6)
    assert not board.edges[~can_meet(board)].any()
    reach = random_reach(board)
    np.testing.assert_allclose(board.shown(reach), reach @ board.edges.T, atol=2e-3)


@pytest.mark.parametrize("cards", TURNS)
def test_the_turns_sweep_agrees_with_its_edges(cards):
    turn = Turn(numbers(cards))
    reach = random_reach(turn)
    np.testing.assert_allclose(turn.shown(reach), reach @ turn.edges.T, atol=2e-3)


@pytest.mark.parametrize("cards", TURNS)
def test_sums_over_kinds_of_hand_are_sums_over_hands(cards):
    turn, spare = Board(numbers(cards)), 48 * 22
    by_hand = np.where(turn.standings, turn.standings // 100 * 48 + np.arange(48)[:, None], spare)
    slots = slots_on(turn, by_hand.astype(np.uint16), spare)
    lanes = np.ascontiguousarray(random_reach(turn, WIDTH).T)
    sums = np.zeros((spare + 1, WIDTH), np.float32)
    np.add.at(sums, by_hand, lanes)
    sums[spare] = 0
    np.testing.assert_allclose(sums_by_slot(slots, lanes), sums, atol=1e-3)
    np.testing.assert_allclose(sums_by_hand(slots, sums), sums[by_hand].sum(axis=0), rtol=1e-4)
