"""The CFR-D gadget (Burch, Johanson and Bowling, 2014), which makes a re-solve safe.

With each hand, the opponent may take the value that was carried for it, or play on. So the new
strategy must hold every hand to that value, and needs no guess at the opponent's range.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from solvers.cfr import LeafValues
from solvers.tree import LEAF, Node, Spot, Tree, build


class _Gadget(Enum):
    CHOICE = 0
    TAKEN = 1


def tree_below(
    root: Spot, describe: Callable[[Spot], Node[Spot]], opponent: int | None
) -> tuple[Tree, dict[Spot, int]]:
    """Build the tree, and each spot's node. Given an `opponent`, its choice comes first."""
    board = describe(root).board

    def describe_any(spot: Any) -> Node[Any]:
        if spot is _Gadget.CHOICE and opponent is not None:
            return Node(opponent, board, 0, [_Gadget.TAKEN, root])
        return Node(LEAF, board) if spot is _Gadget.TAKEN else describe(spot)

    tree, spots = build(root if opponent is None else _Gadget.CHOICE, describe_any)
    return tree, {spot: node for node, spot in enumerate(spots) if not isinstance(spot, _Gadget)}


def with_carried(
    carried: np.ndarray, opponent: int, others: LeafValues | None
) -> LeafValues | np.ndarray:
    """The values of all such a tree's leaves, from those of the game's own."""
    taken = np.zeros((2, 1, len(carried)), carried.dtype)
    taken[opponent] = carried
    if others is None:
        return taken
    return lambda player, reach: np.concatenate([taken[player], others(player, reach[:, 1:])])
