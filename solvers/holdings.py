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
