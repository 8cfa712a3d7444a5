"""Drawing cards inside kernels, from a generator whose whole state is one integer."""

import numpy as np

from solvers.evaluator import card_mask
from solvers.kernels import kernel


@kernel()
def next_random(state: int) -> tuple[int, int]:
    """One step of Knuth's 64-bit congruential generator: its new state, and its top 32 bits."""
    state = state * 6364136223846793005 + 1442695040888963407
    return state, state >> 32 & 0xFFFFFFFF


@kernel()
def draw(state: int, taken: int, count: int) -> tuple[int, int]:
    """The generator's new state, and a mask of `count` random cards that are not `taken`."""
    drawn = 0
    while count:
        state, bits = next_random(state)
        card = card_mask(bits * 52 >> 32)
        if not card & (taken | drawn):
            drawn |= card
            count -= 1
    return state, drawn


@kernel()
def mask_of(cards: np.ndarray) -> int:
    mask = 0
    for card in cards:
        mask |= card_mask(card)
    return mask
