"""A hand's share of the pot at a showdown, by sampling. `ranking` and `missing` are a `Variant`."""

import numpy as np

from solvers.evaluator import card_mask, strength
from solvers.kernels import kernel
from solvers.sampling import draw, mask_of, next_random
from solvers.variants import strength_by


# The signature compiles this at import, so a bot pays while it loads and not on its clock.
@kernel("float64(int64[::1], int64[::1], int64, int64, int64, int64, int64)")
def equity_against_random(
    hole: np.ndarray,
    board: np.ndarray,
    opponents: int,
    samples: int,
    seed: int,
    ranking: int,
    missing: int,
) -> float:
    """The share that hole [n] wins on board [0..5] against random hands. A tie is split."""
    ours, dealt = mask_of(hole), mask_of(board)
    state = seed
    share = 0.0
    for _ in range(samples):
        state, rest = draw(state, missing | ours | dealt, 5 - len(board))
        runout = dealt | rest
        taken = missing | ours | runout
        to_beat = strength_by(ranking, ours, runout)
        winners = 1
        for _ in range(opponents):
            state, theirs = draw(state, taken, len(hole))
            taken |= theirs
            rival = strength_by(ranking, theirs, runout)
            if rival > to_beat:
                break
            winners += rival == to_beat
        else:
            share += 1 / winners
    return share / samples


@kernel("float64(int64[::1], int64[::1], int64[:, ::1], int64, int64, int64, int64)")
def equity_against_range(
    hole: np.ndarray,
    board: np.ndarray,
    hands: np.ndarray,
    samples: int,
    seed: int,
    ranking: int,
    missing: int,
) -> float:
    """Sample equity against one of hands [n, 2]. It is NaN if the known cards rule them all out."""
    ours, dealt = mask_of(hole), mask_of(board)
    taken = missing | ours | dealt
    possible = [mask_of(hand) for hand in hands if not mask_of(hand) & taken]
    if not possible:
        return np.nan
    state = seed
    share = 0.0
    for _ in range(samples):
        state, bits = next_random(state)
        theirs = possible[bits * len(possible) >> 32]
        state, rest = draw(state, taken | theirs, 5 - len(board))
        lead = strength_by(ranking, ours, dealt | rest) - strength_by(ranking, theirs, dealt | rest)
        share += (1 + np.sign(lead)) / 2
    return share / samples


@kernel("float64(int64[::1], int64[::1], int64[::1], int64, int64)")
def equity_against_shown(
    hole: np.ndarray, board: np.ndarray, shown: np.ndarray, samples: int, seed: int
) -> float:
    """In hold'em, the share that hole [2] wins on board [0..5] against shown [2 × opponents]."""
    ours, dealt = mask_of(hole), mask_of(board)
    taken = ours | dealt | mask_of(shown)
    state = seed
    share = 0.0
    for _ in range(samples):
        state, rest = draw(state, taken, 5 - len(board))
        to_beat = strength(ours | dealt | rest)
        winners = 1
        for card in range(0, len(shown), 2):
            rival = strength(card_mask(shown[card]) | card_mask(shown[card + 1]) | dealt | rest)
            if rival > to_beat:
                break
            winners += rival == to_beat
        else:
            share += 1 / winners
    return share / samples
