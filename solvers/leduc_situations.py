"""Leduc as its second round begins: the situations that a value net judges.

A situation is a row of ten numbers: the board's rank one-hot, each player's range as chances of
J, Q and K, and the pot as a fraction of the largest. Its six values are what each player expects to
win with each rank, in chips, given that it holds that rank.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from solvers.cfr import LeafValues, root_values
from solvers.leduc import LEDUC, Spot
from solvers.tree import Tree, build

OPENINGS = {2: "cc/", 6: "rc/", 10: "rrc/"}  # a way to each pot that can be reached
LARGEST_POT = 26
BOARD, RANGES, POT = slice(0, 3), slice(3, 9), 9
KING = 2
FLOOR = 1e-12  # under every reach, so that a player who never gets here still has a range

MAX_ITERATIONS, SOLVED_WITHIN = 2000, 0.001  # chips

Valuer = Callable[[np.ndarray], np.ndarray]  # from situations [n, 10] to values [n, 6]

# By board, the ranks from the weakest to the strongest.
_BY_STRENGTH = np.array([[1, 2, 0], [0, 2, 1], [0, 1, 2]])
_BOTH_BY_STRENGTH = np.hstack([_BY_STRENGTH, _BY_STRENGTH + 3])
_PLACES = _BOTH_BY_STRENGTH.argsort(axis=1)


def situations_of(boards: np.ndarray, ranges: np.ndarray, pots: np.ndarray) -> np.ndarray:
    """Encode situations for the net, from boards [n], ranges [n, 2, 3] and pots [n]."""
    return np.column_stack([np.eye(3)[boards], ranges.reshape(-1, 6), pots / LARGEST_POT])


def random_situations(count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw situations with uniform boards, reachable pots and Dirichlet(1) ranges."""
    ranges = rng.dirichlet(np.ones(3), (count, 2))
    return situations_of(rng.integers(3, size=count), ranges, rng.choice([*OPENINGS], count))


def exact_values(situations: np.ndarray) -> np.ndarray:
    """Value situations by solving each. A rank out of its range gets its best response's value."""
    boards, pots = situations[:, BOARD].argmax(axis=1), np.rint(situations[:, POT] * LARGEST_POT)
    copies = (2 - situations[:, None, BOARD]).astype(float)
    reach = situations[:, RANGES].reshape(-1, 2, 3) / copies + FLOOR
    values: np.ndarray = np.empty_like(reach)
    for board, pot in {*zip(boards.tolist(), pots.tolist(), strict=True)}:
        rows = (boards == board) & (pots == pot)
        solved = root_values(
            _second_round(board, pot), LEDUC.matchups, reach[rows], MAX_ITERATIONS, SOLVED_WITHIN
        )
        values[rows] = solved / (reach[rows, ::-1] @ LEDUC.matchups.chances[board])
    return values.reshape(-1, 6)


def zero_sum(values: Any, situations: Any) -> Any:
    """Shift `values` so that what the players expect adds up to zero. For numpy or JAX arrays.

    A rank counts by its chance given both ranges, since holding it takes a card from the opponent.
    """
    copies, first, second = 2 - situations[:, BOARD], situations[:, 3:6], situations[:, 6:9]
    weights = first * (1 - second / copies), second * (1 - first / copies)
    expected = weights[0] * values[:, :3] + weights[1] * values[:, 3:]
    excess = expected.sum(axis=1) / (weights[0].sum(axis=1) + 1e-6)
    return values - excess[:, None] / 2


def on_a_king(situations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same games with ranks renamed so that the board is a king, and where each value went.

    Only the order of strength matters, so a net that is shown these has a third as much to learn.
    """
    boards, rows = situations[:, BOARD].argmax(axis=1), np.arange(len(situations))[:, None]
    renamed = situations.copy()
    renamed[:, BOARD] = 0, 0, 1
    renamed[:, RANGES] = situations[:, RANGES][rows, _BOTH_BY_STRENGTH[boards]]
    return renamed, _PLACES[boards]


def leaf_values(valuer: Valuer, spots: Sequence[Spot]) -> LeafValues:
    """What a lookahead needs at these spots, where the board has just come."""
    boards = np.array([spot.board for spot in spots])
    pots = np.array([sum(LEDUC.paid(spot.betting)) for spot in spots])
    situations = situations_of(boards, np.zeros((len(spots), 2, 3)), pots)
    copies, chances = 2 - situations[:, BOARD], LEDUC.matchups.chances[boards]
    shown_ranges = situations[:, RANGES].reshape(-1, 2, 3).swapaxes(0, 1)  # a view

    def values(player: int, reach: np.ndarray) -> np.ndarray:
        ranges = (reach + FLOOR) * copies
        np.divide(ranges, ranges.sum(axis=2, keepdims=True), out=shown_ranges)
        if_held = valuer(situations)[:, 3 * player : 3 * player + 3]
        result: np.ndarray = if_held * np.einsum("lht,lt->lh", chances, reach[1 - player])
        return result

    return values


@cache
def _second_round(board: int, pot: int) -> Tree:
    return build(Spot(OPENINGS[pot], board), LEDUC.describe)[0]
