"""Counterfactual regret minimisation over a public tree, with the players updated in turn.

`dcfr` is discounted CFR with the exponents 1.5, 0 and 2 (Brown and Sandholm, 2019). `cfr+` floors
regrets at zero and weights iterations linearly (Tammelin, 2014).
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from solvers.kernels import kernel
from solvers.regrets import SolverState, learn, share_of, start, strategy_of
from solvers.tree import LEAF, Matchups, Tree
from solvers.values import BEST, back_up, settle, spread

CHECK_EVERY = 20  # iterations between looks at the exploitability, each as costly as one

Method = Literal["dcfr", "cfr+"]

# In place of `Matchups`, for a game with too many hands for them: fills in a player's values
# [nodes, hands] at folds and showdowns, from the opponent's reach.
Settle = Callable[[int, np.ndarray, np.ndarray], None]

# From a player and both reaches [2, leaves, hands], to that player's values [leaves, hands]. They
# are added to whatever the game settles there.
LeafValues = Callable[[int, np.ndarray], np.ndarray]


class Solution(NamedTuple):
    """The average strategy of a solve, and its worth. `solvers.values` has the meanings."""

    strategy: np.ndarray  # [nodes, hands]
    reach: np.ndarray  # [players, nodes, hands]
    values: np.ndarray  # [players, nodes, hands], of a best response
    iterations: int
    exploitability: float  # given the root, and trusting any leaves


def solve(
    tree: Tree,
    game: Matchups | Settle,
    ranges: np.ndarray,
    iterations: int,
    *,
    target: float = 0.0,
    method: Method = "dcfr",
    leaves: LeafValues | np.ndarray | None = None,
    floors: Mapping[int, float | np.ndarray] | None = None,
) -> Solution:
    """Solve from ranges [2, hands], in their precision, stopping at an exploitability of `target`.

    `leaves` may be fixed values [2, leaves, hands]. `floors` has the least chance, by node, of the
    action that leads there.
    """
    state, plus = start(tree, np.ascontiguousarray(ranges)), method == "cfr+"
    at = np.flatnonzero(tree.kinds == LEAF)
    fixed = np.zeros_like(state.values[:, at])
    if isinstance(leaves, np.ndarray):
        fixed += leaves
    ends = _Ends(tree, game, state, at, fixed)
    if isinstance(game, Matchups) and not callable(leaves) and not floors:
        state.values[:, at] = fixed
        done = _iterate(tree, game, state, iterations, target * ends.dealt(), plus)
        return ends.judged(done)
    for done in range(1, iterations + 1):
        for player in range(2):
            values, added = ends.settled(player, state.reach), fixed[player]
            if callable(leaves):
                added = leaves(player, state.reach[:, at])
                fixed[player] += share_of(done, plus) * (added - fixed[player])
            values[at] += added
            learn(tree, state, player, done, plus)
            for node, floor in (floors or {}).items():
                if tree.kinds[parent := tree.parent(node)] == player:
                    state.strategy[tree.children(parent)] *= 1 - floor
                    state.strategy[node] += floor
            spread(tree, state.strategy, player, state.reach[player])
        if target and not done % CHECK_EVERY and ends.judged(done).exploitability <= target:
            break
    return ends.judged(done)


class _Ends(NamedTuple):
    tree: Tree
    game: Matchups | Settle
    state: SolverState
    leaves: np.ndarray
    mean_added: np.ndarray  # [2, leaves, hands]

    def settled(self, player: int, reach: np.ndarray) -> np.ndarray:
        values: np.ndarray = self.state.values[player]
        values[self.leaves] = 0
        if isinstance(self.game, Matchups):
            settle(self.tree, self.game, player, reach[1 - player], values)
        else:
            self.game(player, reach[1 - player], values)
        return values

    def dealt(self) -> float:
        """The chance of the root. A game that settles for itself scales its ranges to make it 1."""
        if not isinstance(self.game, Matchups):
            return 1.0
        ours, theirs = self.state.reach[:, 0]
        return float(ours @ self.game.chances[self.tree.boards[0]] @ theirs)

    def judged(self, iterations: int) -> Solution:
        tree, state = self.tree, self.state
        strategy, reach = strategy_of(tree, state.mean_reach), state.reach.copy()
        for player in range(2):
            spread(tree, strategy, player, reach[player])
        for player in range(2):
            values = self.settled(player, reach)
            values[self.leaves] += self.mean_added[player]
            back_up(tree, strategy, player, values, BEST)
        won, dealt = float(np.vdot(reach[:, 0], state.values[:, 0])), self.dealt()
        return Solution(strategy, reach, state.values, iterations, dealt and won / dealt / 2)


@kernel(nogil=True)
def root_values(
    tree: Tree, matchups: Matchups, ranges: np.ndarray, iterations: int, target: float
) -> np.ndarray:
    """Compute `solve(...).values[:, 0]` for many ranges [n, 2, hands], with no Python between."""
    values = np.empty_like(ranges)
    chances = matchups.chances[tree.boards[0]]
    for each in range(len(ranges)):
        state, dealt = start(tree, ranges[each]), 0.0
        for ours, theirs in np.ndindex(chances.shape):
            dealt += ranges[each, 0, ours] * chances[ours, theirs] * ranges[each, 1, theirs]
        _iterate(tree, matchups, state, iterations, target * dealt, np.False_)  # type: ignore[arg-type]
        _best_responses_win(tree, matchups, state)
        for player, hand in np.ndindex(ranges.shape[1:]):
            values[each, player, hand] = state.values[player, 0, hand]
    return values


@kernel()
def _iterate(
    tree: Tree, matchups: Matchups, state: SolverState, iterations: int, target: float, plus: bool
) -> int:
    """Run the loop of `solve` for a small game, where Python would take most of the time."""
    for done in range(1, iterations + 1):
        for player in range(2):
            settle(tree, matchups, player, state.reach[1 - player], state.values[player])
            learn(tree, state, player, done, plus)
            spread(tree, state.strategy, player, state.reach[player])
        if target and not done % CHECK_EVERY:  # noqa: SIM102
            if _best_responses_win(tree, matchups, state) <= target:
                return done
    return iterations


@kernel()
def _best_responses_win(tree: Tree, matchups: Matchups, state: SolverState) -> float:
    """Measure the average strategy's exploitability, leaving both players' values in `state`."""
    strategy, won = strategy_of(tree, state.mean_reach), 0.0
    for player in range(2):
        their_reach, values = state.reach[1 - player].copy(), state.values[player]
        spread(tree, strategy, 1 - player, their_reach)
        settle(tree, matchups, player, their_reach, values)
        back_up(tree, strategy, player, values, BEST)
        for hand in range(values.shape[1]):
            won += state.reach[player, 0, hand] * values[0, hand]
    return won / 2
