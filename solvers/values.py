"""What strategies are worth: reach goes down the tree, and values come back up.

A strategy [nodes, hands] is the chance, with each hand, of the action that leads to each node. A
reach [nodes, hands] is one player's range, times its own chances of playing to each node. Values
are counterfactual: weighted by chance and the opponent's reach, but not by the player's own.
"""

from typing import cast

import numpy as np

from solvers.kernels import kernel
from solvers.tree import FOLD, SHOWDOWN, Matchups, Tree

# For `back_up`. For a plain True or False, numba would compile it once more.
BEST, PLAYED = cast(bool, np.True_), cast(bool, np.False_)


@kernel()
def spread(tree: Tree, strategy: np.ndarray, player: int, reach: np.ndarray) -> None:
    """Fill in `reach` from its root."""
    kinds, _, _, offspring = tree
    hands = range(reach.shape[1])
    for node in range(len(kinds)):
        for child in range(offspring[node], offspring[node + 1]):
            if kinds[node] == player:
                for hand in hands:
                    reach[child, hand] = reach[node, hand] * strategy[child, hand]
            else:
                for hand in hands:
                    reach[child, hand] = reach[node, hand]


@kernel()
def settle(
    tree: Tree, matchups: Matchups, player: int, their_reach: np.ndarray, values: np.ndarray
) -> None:
    """Fill in `values` at folds and showdowns."""
    kinds, boards, stakes, _ = tree
    chances, edges = matchups
    hands = range(values.shape[1])
    for node in range(len(kinds)):
        kind, board = kinds[node], boards[node]
        if kind != FOLD and kind != SHOWDOWN:
            continue
        for hand in hands:
            value = 0.0
            for other in hands:
                weight = chances[board, hand, other] if kind == FOLD else edges[board, hand, other]
                value += weight * their_reach[node, other]
            values[node, hand] = value * (
                -stakes[node] if player and kind == FOLD else stakes[node]
            )


@kernel()
def back_up(tree: Tree, strategy: np.ndarray, player: int, values: np.ndarray, best: bool) -> None:
    """Fill in `values` from the tree's ends. If `best`, the player ignores `strategy`."""
    kinds, _, _, offspring = tree
    hands = range(values.shape[1])
    for node in range(len(kinds) - 1, -1, -1):
        first, end, acts = offspring[node], offspring[node + 1], kinds[node] == player
        if first < end:
            for hand in hands:
                values[node, hand] = -np.inf if acts and best else 0
        for child in range(first, end):
            if not acts:
                for hand in hands:
                    values[node, hand] += values[child, hand]
            elif best:
                for hand in hands:
                    values[node, hand] = max(values[node, hand], values[child, hand])
            else:
                for hand in hands:
                    values[node, hand] += strategy[child, hand] * values[child, hand]


def reach_of(tree: Tree, strategy: np.ndarray, player: int) -> np.ndarray:
    """Return a player's reach in a whole game, where every hand is in the range."""
    spread(tree, strategy, player, reach := np.ones_like(strategy))
    return reach


def values_of(
    tree: Tree, matchups: Matchups, strategy: np.ndarray, player: int, best: bool = False
) -> np.ndarray:
    """Return a player's values in a whole game. The root's row sums to its winnings a hand."""
    their_reach, values = reach_of(tree, strategy, 1 - player), np.zeros_like(strategy)
    settle(tree, matchups, player, their_reach, values)
    back_up(tree, strategy, player, values, best)
    return values


def winnings(tree: Tree, matchups: Matchups, strategy: np.ndarray, player: int) -> float:
    return float(values_of(tree, matchups, strategy, player)[0].sum())


def best_response(tree: Tree, matchups: Matchups, strategy: np.ndarray, player: int) -> np.ndarray:
    """`strategy`, with this player's part changed to what wins the most from the other's."""
    values, response = values_of(tree, matchups, strategy, player, best=True), strategy.copy()
    for children in map(tree.children, tree.turns(player)):
        response[children] = np.eye(len(values[children]))[:, values[children].argmax(axis=0)]
    return response


def exploitability(tree: Tree, matchups: Matchups, strategy: np.ndarray) -> float:
    """What a best response wins in a hand, as the mean of both seats: half of NashConv."""
    roots = [values_of(tree, matchups, strategy, player, best=True)[0] for player in range(2)]
    return float(np.sum(roots) / 2)
