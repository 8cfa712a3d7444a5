"""A hold'em hand evaluator on bit masks, for kernels that need millions of hands a second.

A set of cards is one integer: 16 bits for each suit, of which bit r says that rank r is held.
"""

import numpy as np

from solvers.kernels import kernel

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
CATEGORY_SHIFT = 26

_ALL_RANKS = (1 << 13) - 1
_RANK_SETS = np.arange(1 << 13)


def _highest_ranks() -> np.ndarray:
    """Build a table [6, 8192] whose row n holds the n highest ranks of each set of ranks."""
    table = np.zeros((6, len(_RANK_SETS)), np.int16)
    for count in range(1, 6):
        rest = _RANK_SETS & ~table[count - 1]
        table[count] = table[count - 1] | (1 << np.frexp(rest)[1]) >> 1
    return table


def _straights() -> np.ndarray:
    """Build a table [8192] of the best straight in each set of ranks: 1 (the wheel) to 10, or 0."""
    with_low_ace = _RANK_SETS << 1 | _RANK_SETS >> 12
    table = np.zeros(len(_RANK_SETS), np.int8)
    for lowest in range(10):
        table[(with_low_ace >> lowest) & 0b11111 == 0b11111] = lowest + 1
    return table


_HIGHEST = _highest_ranks()
BEST_STRAIGHT = _straights()
COUNT = sum((_RANK_SETS >> rank & 1 for rank in range(13)), 0 * _RANK_SETS).astype(np.int8)


@kernel()
def card_mask(card: int) -> int:
    return 1 << (16 * (card & 3) + (card >> 2))


@kernel()
def _score(category: int, main: int, kickers: int) -> int:
    return category << CATEGORY_SHIFT | main << 13 | kickers


@kernel()
def strength(cards: int) -> int:
    """A number that orders hands of five to seven cards: higher wins and equal splits."""
    clubs, diamonds = cards & _ALL_RANKS, cards >> 16 & _ALL_RANKS
    hearts, spades = cards >> 32 & _ALL_RANKS, cards >> 48 & _ALL_RANKS

    # Seven cards with a flush have no room for a full house or quads.
    for suit in (clubs, diamonds, hearts, spades):
        if COUNT[suit] >= 5:
            if BEST_STRAIGHT[suit]:
                return _score(STRAIGHT_FLUSH, BEST_STRAIGHT[suit], 0)
            return _score(FLUSH, _HIGHEST[5, suit], 0)

    once = clubs | diamonds | hearts | spades
    twice = clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)
    thrice = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    quads = clubs & diamonds & hearts & spades
    if quads:
        return _score(QUADS, quads, _HIGHEST[1, once ^ quads])
    trips = _HIGHEST[1, thrice]
    if trips and twice != trips:
        return _score(FULL_HOUSE, trips, _HIGHEST[1, twice ^ trips])
    if BEST_STRAIGHT[once]:
        return _score(STRAIGHT, BEST_STRAIGHT[once], 0)
    if trips:
        return _score(TRIPS, trips, _HIGHEST[2, once ^ trips])
    pairs = _HIGHEST[2, twice]
    pair_count = COUNT[pairs]  # which is also the category: HIGH_CARD, PAIR or TWO_PAIR
    return _score(pair_count, pairs, _HIGHEST[5 - 2 * pair_count, once ^ pairs])


@kernel()
def apparent_strength(hole: int, board: int, held: int, on_board: int) -> float:
    """A rough guess, from 0 to 1, at how keen a player is to put in chips.

    `held` and `on_board` are the strengths of all seven cards, and of the board alone.
    """
    category = held >> CATEGORY_SHIFT
    gain = category - (on_board >> CATEGORY_SHIFT)
    if not gain:
        return 0.1 if category and ranks_of(hole) >> 11 else 0.0  # a king or an ace to kick
    if category >= TRIPS or gain > 1:
        return 1.0
    own_pair = _HIGHEST[1, ranks_of(hole) & held >> 13]
    overcards = COUNT[ranks_of(board) & ~(2 * own_pair - 1)]
    keenness: float = max(0.95 - 0.2 * overcards, 0.2)
    return keenness * keenness


@kernel()
def ranks_of(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & _ALL_RANKS
