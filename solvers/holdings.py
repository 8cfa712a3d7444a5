"""Where a hold'em hand stands among all holdings, and what it can still become. All is exact."""

import numpy as np

from solvers.evaluator import CATEGORY_SHIFT, STRAIGHT_FLUSH, card_mask, strength
from solvers.kernels import kernel
from solvers.sampling import mask_of


@kernel("UniTuple(float64, 2)(int64[::1], int64[::1])")
def shares_ahead_and_behind(hole: np.ndarray, board: np.ndarray) -> tuple[float, float]:
    """The shares of unseen holdings that beat hole [2] on board [0..5] now, and that lose."""
    dealt = mask_of(board)
    seen = dealt | mask_of(hole)
    ours = strength(seen)
    ahead = behind = holdings = 0
    for high in range(52):
        for low in range(high):
            holding = card_mask(high) | card_mask(low)
            if not holding & seen:
                theirs = strength(holding | dealt)
                ahead += theirs > ours
                behind += theirs < ours
                holdings += 1
    return ahead / holdings, behind / holdings


@kernel("float64[::1](int64[:, ::1], int64[::1])")
def shares_ahead(holes: np.ndarray, board: np.ndarray) -> np.ndarray:
    """Give the first of `shares_ahead_and_behind` for each of holes [n, 2]."""
    dealt, unseen = mask_of(board), 50 - len(board)
    strengths = np.zeros((52, 52), np.int32)  # of each holding, both ways round
    for high in range(52):
        for low in range(high):
            holding = card_mask(high) | card_mask(low)
            if not holding & dealt:
                strengths[high, low] = strengths[low, high] = strength(holding | dealt)
    shares = np.empty(len(holes))
    for hole in range(len(holes)):
        first, second = holes[hole, 0], holes[hole, 1]
        ours, twice_ahead = strengths[first, second], 0
        for theirs in strengths.ravel():
            twice_ahead += theirs > ours
        for card in range(52):
            twice_ahead -= 2 * ((strengths[first, card] > ours) + (strengths[second, card] > ours))
        shares[hole] = twice_ahead / (unseen * (unseen - 1))
    return shares


@kernel("UniTuple(int64, 2)(int64[::1], int64[::1])")
def strength_and_nuts(hole: np.ndarray, board: np.ndarray) -> tuple[int, int]:
    """The strength of hole [2] on board [0..5], and the greatest that any two cards have there."""
    dealt = mask_of(board)
    nuts = 0
    for high in range(52):
        for low in range(high):
            holding = card_mask(high) | card_mask(low)
            if not holding & dealt:
                nuts = max(nuts, strength(holding | dealt))
    return strength(mask_of(hole) | dealt), nuts


@kernel("int64(int64[::1], int64[::1])")
def best_obtainable_category(hole: np.ndarray, board: np.ndarray) -> int:
    """The evaluator's highest category that hole [2] and board [0 or 3..5] reach on any river."""
    if not len(board):
        return STRAIGHT_FLUSH
    seen = mask_of(hole) | mask_of(board)
    best = strength(seen)
    # A card that is already held adds nothing to a mask, so none needs skipping.
    for river in range(52 if len(board) < 5 else 0):
        for turn in range(river) if len(board) == 3 else range(river, river + 1):
            best = max(best, strength(seen | card_mask(turn) | card_mask(river)))
    return best >> CATEGORY_SHIFT


def best_obtainable_categories(holes: np.ndarray, board: np.ndarray) -> np.ndarray:
    """Give `best_obtainable_category` for each of holes [n, 2], once for each kind of hole."""
    suits = holes % 4
    suited = np.bincount(board % 4, minlength=4)[suits] + 1 + (suits == suits[:, ::-1])
    low, high = np.sort(np.where(suited >= len(board), holes, 52 + holes // 4)).T  # may it flush?
    _, firsts, kinds = np.unique(100 * high + low, return_index=True, return_inverse=True)
    best: np.ndarray = np.array([best_obtainable_category(holes[x], board) for x in firsts])[kinds]
    return best
