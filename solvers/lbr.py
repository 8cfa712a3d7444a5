"""Every hold'em hand against every other at a showdown, for local best response.

Cards are the evaluator's masks.
"""

from math import comb

import numpy as np

from solvers.evaluator import CATEGORY_SHIFT, STRAIGHT, STRAIGHT_FLUSH, strength
from solvers.kernels import kernel

_RANK_SETS = 1 << 13
_CATEGORY_SIZE = 13 * comb(13, 3)  # a pair and its kickers is the largest
_UNBEATEN = np.iinfo(np.int16).max
_BLOCK = 64  # boards whose ranks stay in the cache together


def _places() -> tuple[np.ndarray, np.ndarray]:
    """Tabulate [8192] each set of ranks' place among those of its size, and how many those are."""
    sizes = np.array([ranks.bit_count() for ranks in range(_RANK_SETS)])
    places = np.zeros(_RANK_SETS, np.int16)
    for size in range(14):
        places[sizes == size] = np.arange(comb(13, size))
    return places, np.bincount(sizes)[sizes].astype(np.int16)


_PLACE, _PLACES = _places()


@kernel()
def short_strength(cards: int) -> int:
    """Rank a hand as `strength` does but in 15 bits, so that twice as many are compared at once."""
    score = strength(cards)
    category, main, kickers = score >> CATEGORY_SHIFT, score >> 13 & 8191, score & 8191
    if category != STRAIGHT and category != STRAIGHT_FLUSH:
        main = _PLACE[main] * _PLACES[kickers] + _PLACE[kickers]
    return category * _CATEGORY_SIZE + main


@kernel()
def count_wins(holes: np.ndarray, boards: np.ndarray) -> np.ndarray:
    """Count on how many full `boards` each of [holes, holes] beats the other, sharing no card."""
    count = len(holes)
    wins = np.zeros((count, count), np.int16)
    ranks = np.empty((_BLOCK, count), np.int16)
    for start in range(0, len(boards), _BLOCK):
        size = min(_BLOCK, len(boards) - start)
        ranks.fill(_UNBEATEN)
        for number in range(size):
            board = boards[start + number]
            for hole in range(count):
                if not holes[hole] & board:
                    ranks[number, hole] = short_strength(holes[hole] | board)
        for hole in range(count):
            for first in range(0, size, 4):
                _add_wins(wins, hole, ranks, first)
    for hole in range(count):
        for other in range(count):
            wins[hole, other] *= not holes[hole] & holes[other]
    return wins


@kernel(inline="always")
def _add_wins(wins: np.ndarray, hole: int, ranks: np.ndarray, first: int) -> None:
    """Add four boards in one pass over the hole's row.

    Rows of `ranks` past the last add nothing.
    """
    row = wins[hole]
    a, b, c, d = ranks[first], ranks[first + 1], ranks[first + 2], ranks[first + 3]
    on_a, on_b, on_c, on_d = _own(a[hole]), _own(b[hole]), _own(c[hole]), _own(d[hole])
    for other in range(len(row)):
        row[other] += (on_a > a[other]) + (on_b > b[other]) + (on_c > c[other]) + (on_d > d[other])


@kernel(inline="always")
def _own(rank: int) -> np.int16:
    """Return a hand's own rank, at which one that the board rules out neither loses nor wins."""
    return np.int16(0 if rank == _UNBEATEN else rank)


@kernel(fastmath=True)
def leads_over(leads: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each of [holes]' wins less losses, against a range of weights [holes].

    `leads` [holes, holes] is the same for each pair, so a row is its column with the sign changed.
    Only the rows of the hands in the range are read, four in a pass.
    """
    total, held = np.zeros(len(weights)), np.flatnonzero(weights)
    in_fours = len(held) - len(held) % 4
    for first in range(0, in_fours, 4):
        i, j, k, m = held[first], held[first + 1], held[first + 2], held[first + 3]
        a, b, c, d = leads[i], leads[j], leads[k], leads[m]
        of_a, of_b, of_c, of_d = weights[i], weights[j], weights[k], weights[m]
        for hole in range(len(total)):
            total[hole] -= of_a * a[hole] + of_b * b[hole] + of_c * c[hole] + of_d * d[hole]
    for other in held[in_fours:]:
        for hole in range(len(total)):
            total[hole] -= weights[other] * leads[other, hole]
    return total
