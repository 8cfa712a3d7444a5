"""Luck terms for Leduc, where every pair of hands has an exact value at every spot.

This is AIVAT in full. An observer sees the board, the betting and the card of any player that does
not publish its strategy. A term is how its estimate changed by the cards, or by a publisher's draw.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from arena.engine.luck.publisher import Decision, Holes
from arena.engine.luck.terms import Floats
from arena.games.actions import Action
from arena.games.game import Hand
from arena.games.leduc import DECK
from solvers.leduc import LEDUC, SUITED_LEDUC, Spot, equilibrium, pair_values, spot_after

HOLES = Holes(zip(DECK))

_Chances = tuple[tuple[float, ...], ...]  # by move and by card


def by_move(spots: Sequence[Spot], actions: Sequence[Action], chances: Floats) -> Floats:
    """Turn the chances of `actions` into those [spots, cards] of the moves leading to `spots`."""
    moves, result = [spot.betting[-1] for spot in spots], np.zeros((len(spots), len(DECK)))
    for action, row in zip(actions, chances, strict=True):
        result[moves.index(move if (move := action.kind[0]) in moves else "c")] += row
    return result


def leduc_terms(hand: Hand, decisions: Mapping[int, Sequence[Decision]]) -> Floats:
    """Work out position 0's terms, in chips, from each publisher's `decisions` by position."""
    cards = [HOLES.number_of(hole) for hole in hand.holes]
    drawn = []
    for view, actions, chances, *_ in (each for made in decisions.values() for each in made):
        spot = spot_after(view.history, view.board, DECK)
        rows = by_move(SUITED_LEDUC.describe(spot).children, actions, chances)
        drawn.append((spot, tuple(map(tuple, rows.tolist()))))
    end = spot_after(hand.history, hand.board, DECK)
    return _terms(end, tuple(cards), tuple(decisions), tuple(drawn))


@lru_cache(maxsize=2**14)
def _terms(
    end: Spot,
    cards: tuple[int, ...],
    publishers: tuple[int, ...],
    drawn: tuple[tuple[Spot, _Chances], ...],
) -> Floats:
    """Measure the cards' luck and the publishers', by each value function in turn."""
    values, strategies, path = _values(), dict(drawn), end.path()
    weights = 1.0 - np.eye(len(DECK))  # [first's card, second's]

    def estimate(of: Floats) -> Floats:
        mean: Floats = (of * weights).sum(axis=(1, 2)) / weights.sum()
        return mean

    before = estimate(values[path[0]])
    for position in {0, 1} - {*publishers}:
        weights = weights * _held_by(position, np.eye(len(DECK))[cards[position]])
    of_cards, of_draws = estimate(values[path[0]]) - before, np.zeros_like(before)
    for spot, after in pairwise(path):
        if after.board != spot.board:
            before = estimate(values[spot])
            weights[after.board] = weights[:, after.board] = 0
            of_cards += estimate(values[after]) - before
        elif spot in strategies:
            actor, _, _, children = SUITED_LEDUC.describe(spot)
            rows = [_held_by(actor, np.array(row)) for row in strategies[spot]]
            before = estimate(
                np.sum([*map(np.multiply, rows, (values[x] for x in children))], axis=0)
            )
            weights = weights * rows[children.index(after)]
            of_draws += estimate(values[after]) - before
    of_draws += values[end][:, cards[0], cards[1]] - estimate(values[end])
    return np.column_stack([of_cards, of_draws]).ravel()


def _held_by(position: int, by_card: Floats) -> Floats:
    return by_card[None, :] if position else by_card[:, None]


@cache
def _values() -> dict[Spot, Floats]:
    """Return values [2, cards, cards] by suited spot: in equilibrium, and if both only call."""
    calling = {spot: np.full(3, float(spot.betting.endswith("c"))) for spot in LEDUC.whole[1]}
    tables, ranks = [pair_values(equilibrium()), pair_values(calling)], SUITED_LEDUC.ranks
    return {
        spot: np.array([table[spot.by_rank()][np.ix_(ranks, ranks)] for table in tables])
        for spot in SUITED_LEDUC.whole[1]
    }
