"""One player's update in counterfactual regret minimisation. `solvers.cfr` has the loop.

Every inner loop runs over hands, in the precision of the arrays, so that it is vectorised.
"""

from typing import NamedTuple

import numpy as np

from solvers.kernels import kernel
from solvers.tree import Tree
from solvers.values import PLAYED, back_up, spread

_NORMAL = 1e-20  # keeps a regret that is halved again and again from becoming a slow denormal


class SolverState(NamedTuple):
    """A solve's arrays. The first three are [nodes, hands], of the action leading to each node."""

    regrets: np.ndarray
    strategy: np.ndarray
    mean_reach: np.ndarray  # of the player who takes that action
    reach: np.ndarray  # [players, nodes, hands]
    values: np.ndarray  # likewise
    totals: np.ndarray  # [hands], to work in


@kernel()
def start(tree: Tree, ranges: np.ndarray) -> SolverState:
    """Begin a solve with even strategies, from ranges [2, hands] at the root."""
    nodes, hands, real = len(tree.kinds), ranges.shape[1], ranges.dtype
    regrets, reach = np.zeros((nodes, hands), real), np.zeros((2, nodes, hands), real)
    strategy = strategy_of(tree, regrets)
    for player in range(2):
        for hand in range(hands):
            reach[player, 0, hand] = ranges[player, hand]
        spread(tree, strategy, player, reach[player])
    values, totals = np.zeros((2, nodes, hands), real), np.zeros(hands, real)
    return SolverState(regrets, strategy, regrets.copy(), reach, values, totals)


@kernel()
def share_of(iteration: int, plus: bool) -> float:
    """Weigh an iteration in the mean so far: t over 1 + … + t, or t² over 1² + … + t²."""
    return 2 / (iteration + 1) if plus else 6 * iteration / ((iteration + 1) * (2 * iteration + 1))


@kernel(error_model="numpy")
def learn(tree: Tree, state: SolverState, player: int, iteration: int, plus: bool) -> None:
    """Update a player's regrets and strategy from its values at the tree's ends."""
    kinds, _, _, offspring = tree
    regrets, strategy, mean_reach, _, _, totals = state
    reach, values, real = state.reach[player], state.values[player], regrets.dtype.type
    back_up(tree, strategy, player, values, PLAYED)

    kept_if_positive = real(1 if plus else 1 / (1 + iteration**-1.5))
    kept_if_negative, share = real(0 if plus else 0.5), real(share_of(iteration, plus))
    hands = range(values.shape[1])
    for node in range(len(kinds)):
        if kinds[node] != player:
            continue
        for child in range(offspring[node], offspring[node + 1]):
            for hand in hands:
                mean_reach[child, hand] += share * (reach[child, hand] - mean_reach[child, hand])
            for hand in hands:
                regret = regrets[child, hand] + values[child, hand] - values[node, hand]
                if_negative = regret * kept_if_negative - real(_NORMAL)
                regrets[child, hand] = regret * kept_if_positive if regret > 0 else if_negative
        _share_out(regrets, offspring[node], offspring[node + 1], totals, strategy)


@kernel(error_model="numpy")
def strategy_of(tree: Tree, weights: np.ndarray) -> np.ndarray:
    """The strategy that takes each action in proportion to its weight [nodes, hands]."""
    kinds, _, _, offspring = tree
    strategy, totals = np.ones_like(weights), np.empty_like(weights[0])
    for node in range(len(kinds)):
        if kinds[node] < 2:
            _share_out(weights, offspring[node], offspring[node + 1], totals, strategy)
    return strategy


@kernel(inline="always")
def _share_out(
    weights: np.ndarray, first: int, end: int, totals: np.ndarray, strategy: np.ndarray
) -> None:
    """Set these nodes' chances in proportion to their positive `weights`, or else evenly."""
    hands, real = range(len(totals)), totals.dtype.type
    nothing, even = real(0), real(1 / (end - first))
    for hand in hands:
        totals[hand] = max(weights[first, hand], nothing)
    for child in range(first + 1, end):
        for hand in hands:
            totals[hand] += max(weights[child, hand], nothing)
    for child in range(first, end):
        for hand in hands:
            share = max(weights[child, hand], nothing) / totals[hand]
            strategy[child, hand] = share if totals[hand] else even
