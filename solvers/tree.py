"""The public tree of a two-player poker game: all that both players see, as arrays.

Hidden cards are not in it. Each node has a vector for them, with an entry for each possible hand.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

# A node's kind. Where a player acts, it is that player: 0 or 1.
CHANCE, FOLD, SHOWDOWN, LEAF = range(2, 6)

Spot = TypeVar("Spot", bound=Hashable)  # a game's own name for a node


class Node(NamedTuple, Generic[Spot]):
    """What a game says of one spot. A `LEAF` has values that come from outside the tree."""

    kind: int
    board: int  # an index into the game's `Matchups`
    stake: float = 0  # what player 0 wins by a fold, or the better hand at a showdown
    children: Sequence[Spot] = ()


class Tree(NamedTuple):
    """A tree as arrays by node. The root is 0, and a node's children come later, side by side."""

    kinds: np.ndarray
    boards: np.ndarray
    stakes: np.ndarray
    offspring: np.ndarray  # [nodes + 1]: the children of n run from entry n up to entry n + 1

    def children(self, node: int) -> slice:
        return slice(self.offspring[node], self.offspring[node + 1])

    def parent(self, node: int) -> int:
        return int(self.offspring.searchsorted(node, side="right")) - 1

    def turns(self, *players: int) -> list[int]:
        """The nodes where these players act: by default, either."""
        return [int(node) for node in np.flatnonzero(np.isin(self.kinds, players or (0, 1)))]


class Matchups(NamedTuple):
    """Chances and edges [boards, hands, hands]. All of chance is here, card removal included."""

    chances: np.ndarray  # that these two hands and this board are dealt
    edges: np.ndarray  # the same, times 1 if the first hand wins, 0 if it ties and -1 if it loses


def build(
    root: Spot, describe: Callable[[Spot], Node[Spot]], *more_roots: Spot
) -> tuple[Tree, list[Spot]]:
    """The tree below `root`, and the spot of each node. Any more roots are nodes 1, 2 and so on."""
    spots, nodes, offspring = [root, *more_roots], [], [1 + len(more_roots)]
    for spot in spots:  # it grows as it is read
        nodes.append(node := describe(spot))
        spots += node.children
        offspring.append(len(spots))
    kinds, boards, stakes, _ = zip(*nodes, strict=True)
    columns = np.array(kinds), np.array(boards), np.array(stakes, float), np.array(offspring)
    return Tree(*columns), spots
