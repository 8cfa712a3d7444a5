"""What hands win from a range, with card removal.

Each kernel takes the opponent's reach [nodes, hands] and sets those `nodes` of `values`, times
their stakes. `cards` is [hands, 2].
"""

import numpy as np

from solvers.holdem.lanes import WIDTH, all_of, load, multiply, put_back, side_by_side, store, zeros
from solvers.kernels import kernel


@kernel()
def meet(
    cards: np.ndarray, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
) -> None:
    """Value a fold, by the part of the range that shares no card with each hand."""
    for first in range(0, len(nodes), WIDTH):
        lanes = side_by_side(reach, nodes[first:])
        by_card, total = zeros(52), all_of(0)
        for hand in range(len(cards)):
            total = total + _count(by_card, cards, hand, load(lanes, hand))
        for hand in range(len(cards)):  # the hand itself is taken away twice
            store(lanes, hand, total - _blocked(by_card, cards, hand) + load(lanes, hand))
        put_back(lanes, stakes[first:], values, nodes[first:])


@kernel()
def show_on_the_river(
    cards: np.ndarray,
    ties: np.ndarray,
    reach: np.ndarray,
    nodes: np.ndarray,
    stakes: np.ndarray,
    values: np.ndarray,
) -> None:
    """Value a showdown in two sweeps: the part that each hand beats, less the part that beats it.

    Hands run from weak to strong, and `ties` has the bounds of each run of equal ones.
    """
    won = zeros(len(cards))
    for first in range(0, len(nodes), WIDTH):
        lanes = side_by_side(reach, nodes[first:])
        by_card, total = zeros(52), all_of(0)
        for run in range(len(ties) - 1):
            for hand in range(ties[run], ties[run + 1]):
                store(won, hand, total - _blocked(by_card, cards, hand))
            for hand in range(ties[run], ties[run + 1]):
                total = total + _count(by_card, cards, hand, load(lanes, hand))
        by_card, total = zeros(52), all_of(0)
        for run in range(len(ties) - 2, -1, -1):
            for hand in range(ties[run], ties[run + 1]):
                store(won, hand, load(won, hand) - total + _blocked(by_card, cards, hand))
            for hand in range(ties[run], ties[run + 1]):
                total = total + _count(by_card, cards, hand, load(lanes, hand))
        put_back(won, stakes[first:], values, nodes[first:])


@kernel()
def show_by_edges(
    edges: np.ndarray, reach: np.ndarray, nodes: np.ndarray, stakes: np.ndarray, values: np.ndarray
) -> None:
    """Value a showdown with cards to come, from edges [hands, hands]."""
    won = zeros(len(edges))
    for first in range(0, len(nodes), WIDTH):
        multiply(edges, side_by_side(reach, nodes[first:]), won)
        put_back(won, stakes[first:], values, nodes[first:])


@kernel(inline="always")
def _count(by_card: np.ndarray, cards: np.ndarray, hand: int, held: np.ndarray) -> np.ndarray:
    store(by_card, cards[hand, 0], load(by_card, cards[hand, 0]) + held)
    store(by_card, cards[hand, 1], load(by_card, cards[hand, 1]) + held)
    return held


@kernel(inline="always")
def _blocked(by_card: np.ndarray, cards: np.ndarray, hand: int) -> np.ndarray:
    blocked: np.ndarray = load(by_card, cards[hand, 0]) + load(by_card, cards[hand, 1])
    return blocked
