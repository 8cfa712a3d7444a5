import numpy as np
import pytest
from phevaluator import evaluate_cards

from solvers.holdem.hands import CARDS, number_of
from solvers.holdem.readings import board_features, hand_features

pytestmark = pytest.mark.slow

SHARE_AHEAD, EQUITY = 6, 11  # places among a hand's features, after the five of its two cards


def spots(size, count):
    rng = np.random.default_rng(size)
    for _ in range(count):
        first, second, *board = rng.choice(52, 2 + size, replace=False).tolist()
        features = (hand_features(tuple(board), np.array([number_of(first, second)]))[0] + 1) / 2
        yield [first, second], board, features


def share_beaten(hole, board, rivals):
    """By phevaluator, whose lower ranks are better. A tie counts half."""
    own = evaluate_cards(*hole, *board)
    ranks = [evaluate_cards(*rival, *board) for rival in rivals if not {*rival} & {*hole, *board}]
    return (1 + np.sign(np.array(ranks) - own).mean()) / 2


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_hands_standing_is_exact(size):
    for hole, board, features in spots(size, 40):
        beaten = share_beaten(hole, board, CARDS.tolist())
        assert 1 - features[SHARE_AHEAD] == pytest.approx(beaten, abs=1e-5)
        assert np.isfinite([*features, *np.concatenate(board_features(tuple(board)))]).all()


def test_a_hands_equity_from_the_panel_is_near_the_real_one():
    errors = []
    for hole, board, features in spots(4, 25):
        rivers = [card for card in range(52) if card not in hole + board]
        equity = np.mean(
            [share_beaten(hole, [*board, x], CARDS[x % 5 :: 5].tolist()) for x in rivers]
        )
        errors.append(abs(features[EQUITY] - equity))
    assert np.mean(errors) < 0.03
