"""Every hand's equity against several ranges at once. It leaves out their cards' removal."""

from functools import lru_cache

import numpy as np

from solvers.holdem.boards import Board
from solvers.holdem.hands import CLASS_SIZES, CLASSES, HANDS, standings_of
from solvers.holdem.preflop import random_boards
from solvers.kernels import kernel

SAMPLED = {0: 1000, 3: 200}  # boards, by the number of cards dealt. Later, all are counted


def equities_of(cards: tuple[int, ...], ranges: np.ndarray) -> np.ndarray:
    """Return equities [1326] against ranges [opponents, 1326].

    A hand that the board blocks has 0.
    """
    equities: np.ndarray = _equities(_standings_on(cards), np.ascontiguousarray(ranges, float))
    return equities if cards else (np.bincount(CLASSES, equities) / CLASS_SIZES)[CLASSES]


@lru_cache(maxsize=8)
def _standings_on(cards: tuple[int, ...]) -> np.ndarray:
    board = Board(cards)
    if len(cards) not in SAMPLED:
        return board.widened(board.standings).astype(np.int16)
    boards = random_boards(SAMPLED[len(cards)], board.mask, np.random.default_rng(board.mask))
    return standings_of(np.arange(HANDS), boards)


@kernel()
def _equities(standings: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    won, dealt = np.zeros(HANDS), np.zeros(HANDS)
    for board in standings:
        beats_all = np.ones(2 * HANDS)
        for theirs in ranges:
            by_standing = np.zeros(2 * HANDS)
            for hand in range(HANDS):
                by_standing[board[hand]] += theirs[hand]
            below, total = 0.0, by_standing[1:].sum() + 1e-30
            for standing in range(1, 2 * HANDS):
                beats_all[standing] *= (below + by_standing[standing] / 2) / total
                below += by_standing[standing]
        for hand in range(HANDS):
            if board[hand]:
                won[hand] += beats_all[board[hand]]
                dealt[hand] += 1
    for hand in range(HANDS):
        won[hand] /= max(dealt[hand], 1)
    return won
