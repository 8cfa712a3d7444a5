"""The 1,326 hands, and how they rank once the board is complete.

A card is 4 × its rank + its suit. A hand's number is its place in `CARDS`.
"""

import numpy as np

from solvers.evaluator import card_mask, strength
from solvers.kernels import kernel

CARDS = np.array([(high, low) for high in range(52) for low in range(high)], np.uint8)
HANDS = len(CARDS)

CARD_MASKS = np.array([card_mask.py_func(card) for card in range(52)])
MASKS = CARD_MASKS[CARDS].sum(axis=1)

# The cell of the usual 13×13 chart, with aces first and suited hands above the diagonal.
_ROW, _COLUMN = 12 - CARDS.T.astype(int) // 4
CLASSES = np.where(np.equal(*CARDS.T % 4), 13 * _ROW + _COLUMN, 13 * _COLUMN + _ROW)
CLASS_SIZES = np.bincount(CLASSES)

_HAND_BITS = 11


def number_of(first: int, second: int) -> int:
    high, low = max(first, second), min(first, second)
    return high * (high - 1) // 2 + low


def standings_of(hands: np.ndarray, boards: np.ndarray) -> np.ndarray:
    """Score [boards, hands] on masks of five cards: twice the hands that each beats, plus its ties.

    It ties with itself, so 0 is left for a hand that shares a card with the board.
    """
    keys = _keys(MASKS[hands], boards)
    keys.sort()
    standings: np.ndarray = _standings(keys)
    return standings


@kernel()
def _keys(holes: np.ndarray, boards: np.ndarray) -> np.ndarray:
    keys = np.empty((len(boards), len(holes)), np.int64)
    for row, board in enumerate(boards):
        for hand, hole in enumerate(holes):
            keys[row, hand] = (0 if hole & board else strength(hole | board)) << _HAND_BITS | hand
    return keys


@kernel()
def _standings(keys: np.ndarray) -> np.ndarray:
    standings, hands = np.zeros(keys.shape, np.int16), keys.shape[1]
    for row in range(len(keys)):
        first = blocked = 0
        while first < hands:
            end, held = first, keys[row, first] >> _HAND_BITS
            while end < hands and keys[row, end] >> _HAND_BITS == held:
                end += 1
            if not held:
                blocked = end
            else:
                for tied in range(first, end):
                    hand = keys[row, tied] & (1 << _HAND_BITS) - 1
                    standings[row, hand] = first + end - 2 * blocked
            first = end
    return standings


@kernel()
def leads_of(hands: np.ndarray, standings: np.ndarray) -> np.ndarray:
    """Count wins less losses as [hands, hands], with 0 for two that share a card.

    The boards are a multiple of four, and fewer than 32,768.
    A blocked hand counts as losing. That cancels, since boards block either of two hands as often.
    """
    count = len(hands)
    sums, leads = np.zeros((count, count), np.int16), np.zeros((count, count), np.float32)
    for board in range(0, len(standings), 4):  # four at once, or the sums are slow to fetch
        w, x = standings[board], standings[board + 1]
        y, z = standings[board + 2], standings[board + 3]
        for hand in range(count):
            a, b, c, d = w[hand], x[hand], y[hand], z[hand]
            for rival in range(count):
                wins = (a > w[rival]) + (b > x[rival]) + (c > y[rival]) + (d > z[rival])
                sums[hand, rival] += wins
    masks = MASKS[hands]
    for hand in range(count):
        for other in range(count):
            if not masks[hand] & masks[other]:
                leads[hand, other] = sums[hand, other] - sums[other, hand]
    return leads
