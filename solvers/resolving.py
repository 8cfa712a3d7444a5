"""Continual re-solving, as in DeepStack (Moravčík and others, 2017), for any game with a tree.

A player keeps no strategy. From one decision to the next it carries two vectors: its own range,
and the most that each of the opponent's hands could have won against the play that it had planned.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np

from solvers.cfr import LeafValues, Solution, solve
from solvers.gadget import tree_below, with_carried
from solvers.tree import CHANCE, LEAF, Matchups, Node, Spot, Tree

Describe = Callable[[Spot], Node[Spot]]


class Lookahead(NamedTuple, Generic[Spot]):
    """A solved tree that stops where the next cards have been dealt."""

    tree: Tree
    nodes: dict[Spot, int]
    solution: Solution


@dataclass
class Resolver(Generic[Spot]):
    """A continual re-solver. Its solves depend on nothing hidden, so they are remembered."""

    describe: Describe[Spot]
    matchups: Matchups
    values_at: Callable[[Sequence[Spot]], LeafValues]  # for the spots where a lookahead stops
    iterations: int
    gadget: bool = True  # without it, the opponent is trusted to have played as was planned for it
    _solved: dict[Spot, Lookahead[Spot]] = field(default_factory=dict, init=False)

    def strategy(self, path: Sequence[Spot]) -> dict[Spot, np.ndarray]:
        """Return each hand's chance of each next spot, for the player at the end of `path`."""
        _, nodes, solution = self._lookahead(path, self.describe(path[-1]).kind)
        return {each: solution.strategy[nodes[each]] for each in self.describe(path[-1]).children}

    def _lookahead(self, path: Sequence[Spot], player: int) -> Lookahead[Spot]:
        if (spot := path[-1]) not in self._solved:
            self._solved[spot] = self._resolve(path, player)
        return self._solved[spot]

    def _resolve(self, path: Sequence[Spot], player: int) -> Lookahead[Spot]:
        ranges = np.ones((2, self.matchups.chances.shape[1]))
        if len(path) == 1:
            return self._solve(path[0], ranges)
        movers = [self.describe(spot).kind for spot in path[:-1]]
        own_turn = max((step for step, mover in enumerate(movers) if mover == player), default=0)
        _, nodes, solution = self._lookahead(path[: own_turn + 1], player)
        # The opponent's own moves change nothing: its values already allow for the best of them.
        known = max((step + 1 for step, x in enumerate(movers) if x != 1 - player), default=0)
        node = nodes[path[known]]
        if self.gadget:
            ranges[player] = solution.reach[player, node]
            return self._solve(path[-1], ranges, solution.values[1 - player, node])
        if path[-1] not in nodes:
            _, nodes, solution = self._solve(path[known], solution.reach[:, node])
        return self._solve(path[-1], solution.reach[:, nodes[path[-1]]])

    def _solve(
        self, root: Spot, ranges: np.ndarray, carried: np.ndarray | None = None
    ) -> Lookahead[Spot]:
        opponent = 1 - self.describe(root).kind
        stops: list[Spot] = []

        def describe(spot: Spot) -> Node[Spot]:
            node = self.describe(spot)
            if node.kind == CHANCE:
                stops.extend(node.children)
            return Node(LEAF, node.board) if spot in stops else node

        tree, nodes = tree_below(root, describe, None if carried is None else opponent)
        estimate = self.values_at(stops) if stops else None
        leaves = estimate if carried is None else with_carried(carried, opponent, estimate)
        solution = solve(tree, self.matchups, ranges, self.iterations, leaves=leaves)
        return Lookahead(tree, nodes, solution)
