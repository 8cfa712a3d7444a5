"""A hand's share of the pot at a showdown, by sampling. `ranking` and `missing` are a `Variant`."""

import numpy as np

from solvers.evaluator import card_mask, strength
from solvers.kernels import kernel
from solvers.sampling import draw, mask_of, next_random
from solvers.variants import strength_by

_MASKS = np.array([card_mask.py_func(card) for card in range(52)])
_DEUCES = int(_MASKS[:4].sum())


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


@kernel(inline="always")
def _draw_ranked(state: int, taken: int, count: int) -> tuple[int, int, int]:
    """Draw as `draw` does, and also return the cards' ranks as the digits of a number."""
    drawn = ranks = 0
    while count:
        state, bits = next_random(state)
        card = bits * 52 >> 32
        if not _MASKS[card] & (taken | drawn):
            drawn, ranks, count = drawn | _MASKS[card], 13 * ranks + (card >> 2), count - 1
    return state, drawn, ranks


@kernel(inline="always")
def _recalled(known: np.ndarray, ranks: int, cards: int) -> int:
    """Return `strength`, which short of a flush is the same for all cards of these `ranks`."""
    longer = cards
    for _ in range(4):  # each turn takes a card from every suit
        longer &= (longer | _DEUCES << 13) - _DEUCES
    if longer:
        return strength(cards)
    if not known[ranks]:
        known[ranks] = strength(cards)
    recalled: int = known[ranks]
    return recalled


@kernel("float64[::1](int64[:, ::1], int64[::1], int64, int64, int64[::1])")
def equities_against_random(
    holes: np.ndarray, board: np.ndarray, opponents: int, samples: int, seeds: np.ndarray
) -> np.ndarray:
    """In hold'em, give just what `equity_against_random` would for each of holes [n, 2].

    The board [3..5] is shared, so most strengths can be looked up.
    """
    dealt, to_come = mask_of(board), 5 - len(board)
    known, shares = np.zeros(13**4, np.int32), np.zeros(len(holes))
    for hole in range(len(holes)):
        ours, state, share = mask_of(holes[hole]), seeds[hole], 0.0
        our_ranks = 13 * (holes[hole, 0] >> 2) + (holes[hole, 1] >> 2)
        for _ in range(samples):
            state, rest, ranks = _draw_ranked(state, ours | dealt, to_come)
            runout = dealt | rest
            taken, to_beat = ours | runout, _recalled(known, 169 * ranks + our_ranks, ours | runout)
            winners, is_beaten = 1, False
            for _ in range(opponents):
                state, theirs, their_ranks = _draw_ranked(state, taken, 2)
                taken |= theirs
                rival = _recalled(known, 169 * ranks + their_ranks, theirs | runout)
                winners, is_beaten = winners + (rival == to_beat), rival > to_beat
                if opponents > 1 and is_beaten:  # heads-up, a branch would only be guessed wrong
                    break
            share += (1 - is_beaten) / winners
        shares[hole] = share / samples
    return shares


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
